"""Follows docs/tutorial.md from top to bottom in an empty folder, as its reader does."""

import re
import shlex
import signal
import subprocess
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

TUTORIAL = Path(__file__).resolve().parents[2] / "docs/tutorial.md"
SECONDS_ALLOWED = 300  # only so that a hang ends
STEP = re.compile(
    r"as `(?P<name>\w+\.pde)`:\n\n```\w*\n(?P<model>(?s:.*?))^```$"
    r"|^\$ courant (?P<arguments>.*)\n(?P<shown>(?:(?!\$ |```).*\n)*)"
    r'|<img src="(?P<picture>[^"]*)"',
    re.MULTILINE,
)


def as_pattern(shown):
    """`...` stands for any lines, or within a line for any text. A run of spaces is as good as one."""

    def of_line(line):
        words = (re.escape(word).replace(r"\.\.\.", ".*") for word in line.split())
        return r"(?:.*\n)*" if line == "..." else " *" + " +".join(words) + r"\n"

    return "".join(map(of_line, shown.splitlines()))


def watch(process):
    """Gives the line with the view's address, once the page there has answered."""
    try:
        line = process.stdout.readline()
        address = re.search(r"http://127\.0\.0\.1:\S+", line)
        assert address, line
        with build_opener(ProxyHandler({})).open(address[0], timeout=SECONDS_ALLOWED) as page:
            assert b"<html" in page.read()
        return line
    finally:
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=SECONDS_ALLOWED)


def follow_command(courant, arguments, shown):
    with subprocess.Popen(
        [courant.program, *shlex.split(arguments)],
        cwd=courant.folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ) as process:
        is_view = "--view" in arguments
        try:
            output = watch(process) if is_view else process.communicate(timeout=SECONDS_ALLOWED)[0]
        finally:
            process.kill()
    told = f"courant {arguments}\n{output}"
    assert re.fullmatch(as_pattern(shown), output), told
    shows_a_mistake = ": error: " in shown or ": warning: " in shown
    assert process.returncode in ((0, 130) if is_view else (1, 2) if shows_a_mistake else (0,)), told


def png_size(path):
    return path.read_bytes()[16:24]


def test_the_tutorial_does_what_it_shows(courant):
    text = TUTORIAL.read_text(encoding="utf-8")
    steps = list(STEP.finditer(text))
    assert sum(bool(step["arguments"]) for step in steps) == text.count("\n$ ") > 0
    for step in steps:
        if step["name"]:
            courant("fmt", "--check", courant.write(step["model"], step["name"]))
        elif step["arguments"]:
            follow_command(courant, step["arguments"], step["shown"])
        else:
            picture = TUTORIAL.parent / step["picture"]
            assert png_size(courant.folder / picture.name) == png_size(picture), picture.name

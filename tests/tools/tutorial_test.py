"""Follows docs/tutorial.md from top to bottom in an empty folder, as its reader does."""

import re
import shlex
import subprocess
from pathlib import Path

TUTORIAL = Path(__file__).resolve().parents[2] / "docs/tutorial.md"
STEP = re.compile(
    r"as `(?P<name>\w+\.pde)`:\n\n```\w*\n(?P<model>(?s:.*?))^```$"
    r"|^\$ courant (?P<arguments>.*)\n(?P<shown>(?:(?!\$ |```).*\n)*)"
    r'|<img src="(?P<picture>[^"]*)"',
    re.MULTILINE,
)


def as_pattern(shown):
    """A line of `...` stands for any lines."""
    return "".join(r"(?:.*\n)*" if line == "..." else re.escape(line) + r"\n" for line in shown.splitlines())


def follow_command(courant, arguments, shown):
    command = [courant.program, *shlex.split(arguments)]
    merged = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    result = subprocess.run(command, cwd=courant.folder, timeout=300, **merged)
    assert re.fullmatch(as_pattern(shown), result.stdout), f"courant {arguments}\n{result.stdout}"
    shows_a_mistake = "error:" in shown or "warning:" in shown
    assert result.returncode in ((1, 2) if shows_a_mistake else (0,)), f"courant {arguments}\n{result.stdout}"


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

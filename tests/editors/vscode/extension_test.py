"""The packed extension in a real VS Code. `make test-vscode` runs this. Pictures go to build/vscode."""

import json
import os
import shutil
import signal
import zipfile
from pathlib import Path

import pytest
from workbench import eventually, workbench

PROGRAM = Path(os.environ.get("COURANT", Path(__file__).parents[3] / "build/courant")).resolve()
BUILD = PROGRAM.parent
MODEL = """\
# Warm air rises.
import fluids
param lift = 0.1
grid x in 0..1 cells 64, y in 0..1 cells 64

field vel on faces = [0, 0]
field heat = inside(ball([0.5, 0.3], 0.15))
on boundary { vel = [0, 0]; dn(heat) = 0 }

step {
  heat, vel = maccormack(heat, vel), semi_lagrangian(vel, vel)
  vel += dt*buoyancy(heat, expansion = lift)
  project vel: div(vel) = 0
}
integrate to 1 step 0.05
every 0.25: print "at {t:.2f} it is at {integral(y*heat)/integral(haet)}"
"""
FILES = {
    "smoke.pde": MODEL,
    "wide.pde": 'param speed = 1\nprint "θ𝜃", sped\n',
    "untidy.pde": "param a=1\nprint   2 * a\n",
    "typing.pde": "param viscosity = 1\nprint ",
    "importer.pde": 'import "parts.pde"\nprint gain\n',
    "parts.pde": "param loss = 1\n",
    "empty.pde": "",
    "sketch.pde": "// A ball\nvoid setup() {\n  size(200, 200);\n}\n",
}
ERRORS = "[id='status.problems']"


def rival(folder):
    """Stands for an extension of Processing's, which claims the ending."""
    manifest = {
        "name": "sketches",
        "publisher": "tests",
        "version": "1.0.0",
        "engines": {"vscode": "^1.75.0"},
    }
    manifest["contributes"] = {
        "languages": [{"id": "pde", "aliases": ["Processing"], "extensions": [".pde"]}]
    }
    with zipfile.ZipFile(folder / "rival.vsix", "w") as package:
        package.writestr("extension/package.json", json.dumps(manifest))
    return folder / "rival.vsix"


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    folder, home = tmp_path_factory.mktemp("models"), tmp_path_factory.mktemp("home")
    for name, text in FILES.items():
        (folder / name).write_text(text, encoding="utf-8")
    shutil.rmtree(BUILD / "vscode", ignore_errors=True)
    (BUILD / "vscode").mkdir()
    with workbench(
        BUILD / "conda/code-server/bin", [BUILD / "courant.vsix", rival(home)], PROGRAM, home, folder
    ) as bench:
        yield bench


@pytest.fixture
def code(started, request):
    yield started
    (BUILD / f"vscode/{request.node.name.removeprefix('test_')}.png").write_bytes(
        started.browser.screenshot()
    )
    started.press("esc", "esc")
    started.command("Revert and Close Editor")


def open_model(code, name, place=""):
    code.open(name, place)
    eventually(lambda: code.language() == "Courant")


def error_count(code):
    return int(code.each(ERRORS)[0].split()[0])


def test_colours_and_a_hover(code):
    open_model(code, "smoke.pde", ":11:20")
    eventually(lambda: error_count(code) == 1)
    code.command("Show or Focus Hover")
    code.shows(".monaco-hover", "Selle, Fedkiw")
    pairs = code.each(
        ".view-line span span", "element.innerText.trim() + '|' + getComputedStyle(element).color"
    )
    colour = dict(pair.rsplit("|", 1) for pair in pairs)
    assert colour["cells"] == colour["integrate"]
    assert len({colour[word] for word in ["# Warm air rises.", "field", "cells", "64", "div", "heat"]}) == 6


def test_a_diagnostic_after_wide_characters(code):
    open_model(code, "wide.pde")
    eventually(lambda: error_count(code) == 1)
    code.command("Go to Next Problem (Error, Warning, Info)")
    code.shows(".marker-widget", "did you mean 'speed'")
    code.press("esc", "ctrl+d", *"speed")
    eventually(lambda: error_count(code) == 0)


def test_completion_and_a_signature(code):
    open_model(code, "typing.pde", ":2:7")
    code.press(*"visc", "ctrl+space")
    code.shows(".suggest-widget .focused", "viscosity")
    code.press("tab", *"*clamp(1,")
    code.shows(".view-line", "print viscosity*clamp(1,")
    code.shows(".parameter-hints-widget .parameter.active", "low")


def test_a_definition_in_the_library(code):
    open_model(code, "smoke.pde", ":12:16")
    code.press("f12")
    code.shows(".tab.active", "fluids.pde")
    code.shows(".view-line", "def buoyancy(")
    code.command("Revert and Close Editor")
    code.shows(".tab.active", "smoke.pde")


def test_references_and_the_outline(code):
    open_model(code, "smoke.pde")
    code.pick("@lif", "lift")
    code.shows("[id='status.editor.selection']", "Ln 3, Col 7")
    code.press("shift+f12")
    code.shows("[id='status.editor.selection']", "Ln 12, Col 40")


def test_formatting(code):
    open_model(code, "untidy.pde")
    code.command("Format Document")
    code.shows(".view-line", "print 2*a")
    code.shows(".view-line", "param a = 1")


def test_a_new_file_becomes_a_model_and_takes_a_snippet(code):
    code.open("empty.pde")
    assert code.language() == "Processing"
    code.press(*"# A rod", "enter", "ctrl+s")
    eventually(lambda: code.language() == "Courant")
    code.press(*"heat", "ctrl+space")
    code.shows(".suggest-widget .focused", "heat")
    code.press("tab", "tab", "tab", "T")
    code.shows(".view-line", "dt(T) = D*dxx(T)")


def test_an_import_that_changes_on_disk(code):
    open_model(code, "importer.pde")
    eventually(lambda: error_count(code) == 1)
    (code.folder / "parts.pde").write_text("param gain = 1\n")
    eventually(lambda: error_count(code) == 0)


def test_a_sketch_is_left_alone(code):
    code.open("sketch.pde")
    open_model(code, "wide.pde")
    eventually(lambda: error_count(code) == 1)
    code.command("Revert and Close Editor")
    code.shows(".tab.active", "sketch.pde")
    eventually(lambda: code.language() == "Processing" and error_count(code) == 0)
    code.configure({"files.associations": {"*.pde": "courant"}})
    eventually(lambda: code.language() == "Courant" and error_count(code) > 0)
    code.configure({})
    eventually(lambda: code.language() == "Processing")


def test_a_choice_of_language_stands(code):
    open_model(code, "wide.pde")
    eventually(lambda: error_count(code) == 1)
    code.command("Change Language Mode")
    code.shows(".quick-input-list", "Auto Detect")
    code.press(*"plaintext")
    code.shows(".quick-input-list .monaco-list-row.focused", "Plain Text")
    code.press("enter")
    eventually(lambda: code.language() == "Plain Text" and error_count(code) == 0)


def test_a_server_that_dies_is_started_again(code):
    noted, wrapper = code.folder / "process", code.folder / "wrapper"
    wrapper.write_text(f"#!/bin/sh\necho $$ >>'{noted}'\nexec '{PROGRAM}' \"$@\"\n")
    wrapper.chmod(0o755)
    noted.touch()
    open_model(code, "wide.pde")
    code.configure({"courant.command": str(wrapper)})
    (first,) = eventually(lambda: noted.read_text().split())
    code.press("ctrl+end", *"print lost")
    eventually(lambda: error_count(code) == 2)
    os.kill(int(first), signal.SIGKILL)
    eventually(lambda: len(noted.read_text().split()) == 2)
    code.press("enter", *"print astray")
    eventually(lambda: error_count(code) == 3)


def test_a_missing_program_is_named_and_the_setting_mends_it(code):
    open_model(code, "smoke.pde")
    code.configure({"courant.command": "absent"})
    code.shows(".notification-list-item", "'absent lsp' could not be started")
    eventually(lambda: error_count(code) == 0)
    code.configure({"courant.command": str(PROGRAM)})
    eventually(lambda: error_count(code) == 1)

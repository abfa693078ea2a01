"""The extension for VS Code, as far as it can be tested without VS Code."""

import json
import re
import zipfile

import pytest
from editing import BUILD, EDITOR

EXTENSION = EDITOR / "vscode"
MANIFEST = json.loads((EXTENSION / "package.json").read_text())
SNIPPETS = json.loads((EXTENSION / "snippets.json").read_text())

# The rest of a model, for a snippet that is only a part of one.
GRID = "grid x in 0..1 cells 8, y in 0..1 cells 8\n"
WALLS = "on boundary: u = 1\n"
REST = "field u = x\ndt(u) = dxx(u)\nintegrate to 1\n"


def expansions(snippet):
    """The snippet with its placeholders as they are offered, once for each choice of each list."""
    text = "\n".join(snippet["body"]).replace("\t", "  ") + "\n"
    for number, default in re.findall(r"\$\{(\d):([^}]*)\}", text):
        text = text.replace(f"${{{number}:{default}}}", default).replace(f"${number}", default)
    choice = re.search(r"\$\{\d\|(.*?)\|\}", text)
    return [text.replace(choice[0], each) for each in choice[1].split(",")] if choice else [text]


@pytest.mark.parametrize("name", SNIPPETS)
def test_a_snippet_is_sound_and_laid_out(courant, name):
    for text in expansions(SNIPPETS[name]):
        is_whole = SNIPPETS[name].get("isFileTemplate")
        before = ("" if text.startswith("grid") else GRID) + ("" if text.startswith("on boundary") else WALLS)
        model = text if is_whole else before + REST + text
        messages = courant("check", "-", stdin=model).stderr
        assert not (is_whole and messages)
        assert courant("fmt", "-", stdin=text).stdout == text


def test_the_package_holds_what_it_names():
    with zipfile.ZipFile(BUILD / "courant.vsix") as package:
        assert json.loads(package.read("extension/package.json")) == MANIFEST
        named = set(re.findall(r'"\./([\w.-]+)"', json.dumps(MANIFEST)))
        for script in EXTENSION.glob("*.js"):
            named |= {f"{module}.js" for module in re.findall(r'require\("\./(\w+)"\)', script.read_text())}
        assert {"extension.js", "client.js", "snippets.json"} <= named
        assert {f"extension/{name}" for name in named} <= set(package.namelist())


def test_the_versions_are_the_programs(courant):
    grammar = json.loads((EDITOR / "tree-sitter/tree-sitter.json").read_text())
    assert MANIFEST["version"] == grammar["metadata"]["version"] == courant("--version").stdout.split()[1]

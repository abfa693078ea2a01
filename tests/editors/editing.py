"""What the tests of editor/ share: the compiler's parser, the project's models, and headless editors.

`make test-editors` builds or fetches the programs that they need.
"""

import functools
import json
import os
import re
import subprocess
import tempfile
from pathlib import Path
from textwrap import dedent

ROOT = Path(__file__).resolve().parents[2]
EDITOR = ROOT / "editor"
BUILD = Path(os.environ.get("COURANT", ROOT / "build/courant")).resolve().parent
GRAMMAR = BUILD / "tree-sitter"
FETCHED = BUILD / "conda/tools/bin"
VIMS = {"vim": "vim", "old-nvim": "nvim", "new-nvim": FETCHED / "nvim"}
BLOCK = re.compile(r"^( *)```pde\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
REFUSED = "refused"


def output_of(*command, **options):
    result = subprocess.run(
        command, capture_output=True, encoding="utf-8", errors="replace", timeout=300, **options
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def write_all(folder, texts):
    paths = [Path(folder, f"{number}.pde") for number in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_bytes(text.encode(errors="surrogateescape"))
    return paths


def compilers_trees(texts):
    """For each text, an outline of all that the compiler's parser makes of it, or REFUSED."""
    with tempfile.TemporaryDirectory() as folder:
        return output_of(BUILD / "tests/editors/front_end", *write_all(folder, texts)).split("\0")[:-1]


def compilers_words(*kinds):
    rows = map(str.split, output_of(BUILD / "tests/editors/front_end").splitlines())
    return {word for kind, word in rows if kind in kinds}


def as_an_editor_reads(path):
    content = path.read_bytes()
    is_wide = content[:2] in (b"\xff\xfe", b"\xfe\xff")
    return content.decode("utf-16" if is_wide else "utf-8-sig", errors="surrogateescape")


@functools.cache
def project_models():
    """The text of every .pde file and every block in the documents that the compiler parses, by name."""
    folders = ["docs", "editor", "examples", "stdlib", "tests"]
    files = [path for folder in folders for path in sorted((ROOT / folder).rglob("*.pde"))]
    texts = {str(path.relative_to(ROOT)): as_an_editor_reads(path) for path in files}
    for document in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]:
        for number, block in enumerate(BLOCK.finditer(document.read_text(encoding="utf-8"))):
            texts[f"{document.relative_to(ROOT)}, block {number + 1}"] = block[2]
    trees = compilers_trees(list(texts.values()))
    parsed = {name: texts[name] for name, tree in zip(texts, trees, strict=True) if tree != REFUSED}
    assert len(parsed) > len(texts) / 2 > 100
    return parsed


def in_vim(name, folder, script, plugins=(EDITOR / "vim",)):
    """Runs Vim script in one of VIMS, without the user's files, and returns what it leaves in g:result."""
    (folder / "vimrc").write_text(
        "set nocompatible encoding=utf-8 noswapfile hidden nomore\n"
        + "".join(f"let &runtimepath = '{plugin},' . &runtimepath\n" for plugin in plugins)
        + "filetype plugin indent on\nsyntax on\n"
    )
    (folder / "script.vim").write_text(
        f"try\n{dedent(script)}\ncall writefile([json_encode(g:result)], 'result.json')\n"
        "catch\ncall writefile([v:exception, v:throwpoint], 'failure')\nendtry\nqall!\n",
        encoding="utf-8",
    )
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("XDG", "VIM"))}
    environment |= {"HOME": str(folder), "PATH": f"{BUILD}:{os.environ['PATH']}", "LC_ALL": "C.UTF-8"}
    environment |= {"XDG_DATA_DIRS": str(folder)}
    headless = ["--not-a-term", "-T", "dumb"] if name == "vim" else ["--headless"]
    command = [VIMS[name], *headless, "-i", "NONE", "-u", "vimrc", "-S", "script.vim"]
    output_of(*command, cwd=folder, env=environment, stdin=subprocess.DEVNULL)
    assert not (folder / "failure").exists(), (folder / "failure").read_text()
    return json.loads((folder / "result.json").read_text(encoding="utf-8"))

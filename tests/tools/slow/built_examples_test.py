"""Every example, built, prints and writes the same bits as under `courant run`."""

import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

EXAMPLES = sorted((Path(__file__).resolve().parents[3] / "examples").rglob("*.pde"))


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*")}


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_same_bits(courant, path):
    printed = courant("run", path, "--out", "run").stdout
    courant("build", path)
    program = replace(courant, program=courant.folder / path.stem)
    assert program("--out", "built").stdout == printed
    assert files_in(courant.folder / "built") == files_in(courant.folder / "run")
    assert printed or files_in(courant.folder / "run")
    assert (
        "LLVM"
        not in subprocess.run(["ldd", program.program], capture_output=True, text=True, check=True).stdout
    )

"""Examples, built, print and write the same bits as under `courant run`."""

import re
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

FOLDER = Path(__file__).resolve().parents[3] / "examples"
# Building takes seconds each. These read pictures, sample, project, and write meshes and shaded views.
CHOSEN = (
    "patterns/gray_scott",
    "patterns/poisson_editing",
    "waves/gerstner",
    "fluids/shock_tube",
    "fluids/smoke",
)
EXAMPLES = [
    *sorted(FOLDER.glob("classical/*.pde")),
    FOLDER / "embedding/plate.pde",
    *(FOLDER / f"{name}.pde" for name in CHOSEN),
]


def options_of(path):
    return " ".join(re.findall(r"^# test with: (.*)", path.read_text(), re.MULTILINE)).split()


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*")}


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_same_bits(courant, path):
    printed = courant("run", path, "--out", "run", *options_of(path)).stdout
    courant("build", path, *options_of(path))
    program = replace(courant, program=courant.folder / path.stem)
    assert program("--out", "built").stdout == printed
    assert files_in(courant.folder / "built") == files_in(courant.folder / "run")
    assert printed or files_in(courant.folder / "run")
    assert (
        "LLVM"
        not in subprocess.run(["ldd", program.program], capture_output=True, text=True, check=True).stdout
    )

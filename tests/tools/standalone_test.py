"""A model's object file, which the Makefile links to the runtime alone, is the same model."""

import subprocess
from pathlib import Path

import pytest

MODEL = Path(__file__).with_name("standalone.pde")


@pytest.fixture
def standalone(courant):
    return courant.program.parent / "tests/tools/standalone"


def output_of(*command, folder=None):
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout


def test_it_prints_and_saves_the_same_bits(courant, standalone):
    printed = courant("run", MODEL, "--out", "jit").stdout
    assert len(printed.splitlines()) == 3
    assert output_of(standalone, folder=courant.folder) == printed
    jit, linked = courant.folder / "jit", courant.folder
    assert (linked / "u.png").read_bytes() == (jit / "u.png").read_bytes()
    # The header may name the model, by a path that differs.
    linked_data, jit_data = (
        output_of("ncdump", "-p", "9,17", folder / "u.nc").split("data:")[1] for folder in [linked, jit]
    )
    assert linked_data == jit_data


def test_it_has_no_llvm(courant, standalone):
    assert "LLVM" in output_of("nm", courant.program)
    assert "LLVM" not in output_of("nm", standalone)
    assert "LLVM" not in output_of("ldd", standalone)

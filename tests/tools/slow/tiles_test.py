"""The acceptance models give the same bits with and without tiles, and fail in the same words."""

import re
from pathlib import Path

import pytest

MODELS = Path(__file__).resolve().parents[2] / "models"
FOLDERS = ("core", "grids", "solvers", "fluids")
WITH_FIELDS = [
    path
    for folder in FOLDERS
    for path in sorted((MODELS / folder).glob("*.pde"))
    if re.search(r"^field ", path.read_text(), re.MULTILINE) and "# exit: 2" not in path.read_text()
]


def outcome(courant, monkeypatch, text, tile, status=0):
    monkeypatch.setenv("COURANT_TILE", tile)
    result = courant.run(text, "--out", tile, "--threads", 2, status=status)
    files = {path.name: path.read_bytes() for path in (courant.folder / tile).glob("*")}
    return result.stdout, result.stderr, files


@pytest.mark.parametrize("path", WITH_FIELDS, ids=lambda path: path.stem)
def test_same_bits(courant, monkeypatch, path):
    text = path.read_text()
    status = int(next(iter(re.findall(r"^# exit: (\d+)", text, re.MULTILINE)), 0))
    fields = ", ".join(re.findall(r"^field (\w+)", text, re.MULTILINE))
    text += f'\nsave {fields} to "all_fields.nc"\n'
    plain = outcome(courant, monkeypatch, text, "off", status)
    assert status != 0 or "all_fields.nc" in plain[2]
    assert outcome(courant, monkeypatch, text, "24x5x3x6", status) == plain


def test_blow_up_is_placed_alike(courant, monkeypatch):
    model = """
        grid x in 0..1 cells 200, y in 0..1 cells 200 periodic
        field u = 1 + exp(-100*((x - 0.8)^2 + (y - 0.9)^2))
        dt(u) = 1e-4*laplacian(u) + u^2
        on boundary: dn(u) = 0
        integrate to 2 step 0.002 with euler
        """
    plain = outcome(courant, monkeypatch, model, "off", status=3)
    assert "became infinite" in plain[1]
    assert outcome(courant, monkeypatch, model, "32x4x1x16", status=3) == plain


def test_large_grids_are_tiled_unasked(courant):
    model = """
        grid x in 0..1 cells 600, y in 0..1 cells 600
        field u = x
        dt(u) = laplacian(u)
        on boundary: u = sin(t)
        integrate to 200*dx^2/8 step dx^2/8 with euler
        """
    said = courant.run(model, "--stats", "--threads", 2).stderr
    sweeps, passes = map(int, re.search(r"tiles: (\d+) sweeps in (\d+) passes", said).groups())
    assert sweeps > 190
    assert sweeps > 8 * passes

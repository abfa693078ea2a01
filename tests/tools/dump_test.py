"""`check --dump` shows the stages that docs/architecture.md walks through."""

import re
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"

HEAT = """
    grid x in 0..8 cells 8, y in 0..8 cells 8
    field u = x
    dt(u) = 0.2*laplacian(u)
    on boundary: u = 0
    integrate to 2 step 1 with euler
    """


@pytest.mark.parametrize(("stage", "sweeps", "buffers"), [("lower", 2, {"-1"}), ("buffers", 1, {"0", "1"})])
def test_a_step_of_heat(courant, stage, sweeps, buffers):
    dump = courant("check", courant.write(HEAT), "--dump", stage).stdout
    step = re.search(r"^integrate:\n((?: .*\n)+)", dump, re.MULTILINE)[1]
    assert re.findall(r"^  ([a-z]+) ", step, re.MULTILINE) == ["wall"] * 4 + ["sweep"] * sweeps + ["swap"]
    assert set(re.findall(r"@(-?\d+)", step)) == buffers


@pytest.mark.parametrize(
    ("model", "stage", "shows"),
    [
        ("classical/laplace", "lower", "solve from line"),
        ("meshes/spot_heat", "lower", "summed to a of set"),
        ("particles/dam_break", "lower", "near"),
        ("particles/dam_break", "pairs", "over turn"),
    ],
)
def test_other_kinds_of_statement(courant, model, stage, shows):
    assert shows in courant("check", EXAMPLES / f"{model}.pde", "--dump", stage).stdout

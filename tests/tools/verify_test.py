"""`courant verify`: its estimates against true errors, and what it says of runs that cannot be trusted."""

import cmath
import math
import re
import signal
import subprocess
from pathlib import Path

import pytest

# Each prints, for a field or a var, its name and the true error: the root mean square and the largest.
EXACT = Path(__file__).with_name("verify")

HEAT = """
    param n = 16
    grid x in 0..1 cells n periodic
    field u = sin(2*pi*x)
    dt(u) = 0.1*dxx(u)
    integrate to 0.5 step 0.01 with euler
"""


def verify(courant, model, *options, status=0):
    return courant("verify", courant.write(model), *options, status=status)


def table(output):
    """The rows by name, each with keys such as 'cells order', 'steps', 'total' and 'limit'."""
    groups, _, *rows = output.split("\n\n")[1].splitlines()
    keys = []
    for group in re.findall(r"[a-z]+", groups):
        keys += [f"{group} order", group] if group in ("cells", "steps") else [group]
    keys += ["largest", "relative", "limit"]
    return {row.split()[0]: dict(zip(keys, row.split()[1:], strict=True)) for row in rows}


def number(cell):
    return float(cell.lstrip("~"))


def true_errors(courant, model, *options):
    lines = courant("run", model, *options).stdout.splitlines()
    return {name: (float(rms), float(largest)) for name, rms, largest in map(str.split, lines)}


def check_estimates(courant, model, *options):
    rows = table(courant("verify", model, *options).stdout)
    errors = true_errors(courant, model)
    assert errors
    for name, (rms, largest) in errors.items():
        assert 0.5 < number(rows[name]["total"]) / rms < 2
        assert 0.5 < number(rows[name]["largest"]) / largest < 2


@pytest.mark.parametrize("model", sorted(EXACT.glob("*.pde")), ids=lambda path: path.stem)
def test_the_estimate_is_within_a_factor_of_2_of_the_true_error(courant, model):
    check_estimates(courant, model)


@pytest.mark.parametrize(
    ("name", "factor"),
    [("sound", 2), ("poisson_disc", 2), ("poisson_hole", 2), ("shock", 2), ("ball", 0.5), ("wave", 0.5)],
)
def test_the_estimate_holds_with_the_cheaper_grids_of_a_large_model(courant, name, factor):
    check_estimates(courant, EXACT / f"{name}.pde", "--refine", factor)


@pytest.mark.parametrize(("cells", "step", "limit"), [(16, 0.001, "cells"), (20, 0.01, "steps")])
def test_each_cause_gets_its_own_error_and_order(courant, cells, step, limit):
    row = table(verify(courant, HEAT, "--set", f"n={cells}", "--step", step).stdout)["u"]
    rate = 0.1 * (2 * cells * math.sin(math.pi / cells)) ** 2
    from_cells = math.exp(-rate / 2) - math.exp(-0.1 * (2 * math.pi) ** 2 / 2)
    from_steps = (1 - rate * step) ** round(0.5 / step) - math.exp(-rate / 2)
    for key, amplitude in ("cells", from_cells), ("steps", from_steps), ("total", from_cells + from_steps):
        assert number(row[key]) == pytest.approx(abs(amplitude) / math.sqrt(2), rel=0.06)
    assert number(row["cells order"]) == pytest.approx(2, abs=0.05)
    assert number(row["steps order"]) == pytest.approx(1, abs=0.05)
    assert row["limit"] == limit


def test_the_advice_gives_a_tenth_of_the_error(courant):
    model = EXACT / "heat_implicit.pde"
    output = courant("verify", model).stdout
    step = re.search(r"a step of at most (\S+)", output)[1]
    assert 8 < true_errors(courant, model)["u"][0] / true_errors(courant, model, "--step", step)["u"][0] < 13
    model = EXACT / "heat.pde"
    cells = re.search(r"about (\d+) cells", courant("verify", model).stdout)[1]
    finer = courant.write(model.read_text().replace("cells 32", f"cells {cells}"))
    assert 8 < true_errors(courant, model)["u"][0] / true_errors(courant, finer)["u"][0] < 13


def test_a_step_that_is_unstable_on_the_finest_grid_is_shortened_for_all_three(courant):
    """The run is too short to blow up, so only the check of the stability limit can tell."""
    model = """
        grid x in 0..1 cells 32 periodic
        field u = sin(2*pi*x)
        dt(u) = -dx(u) + 0.02*dxx(u)
        integrate to 1/32 step 0.5*dx
    """
    result = verify(courant, model)
    steps = [float(step) for step in re.findall(r"128 cells, step (\S+)", result.stderr)]
    assert steps[0] > 2.79 / (0.08 * 128**2) > steps[-1]
    rate = -32j * math.sin(math.pi / 16) - 0.02 * (64 * math.sin(math.pi / 32)) ** 2
    error = cmath.exp(rate / 32) - cmath.exp((-2j * math.pi - 0.08 * math.pi**2) / 32)
    assert number(table(result.stdout)["u"]["cells"]) == pytest.approx(abs(error) / math.sqrt(2), rel=0.06)


def test_a_run_of_less_than_one_step_is_still_refined(courant):
    output = verify(courant, "var y = 1; dt(y) = -y; integrate to 0.1 step 1 with euler").stdout
    assert number(table(output)["y"]["total"]) == pytest.approx(math.exp(-0.1) - 0.9, rel=0.06)


def test_an_exact_answer_gets_a_bound(courant):
    model = """
        grid x in 0..1 cells 8
        field u
        solve u: dxx(u) = 0
        on boundary: u = 3*x
    """
    total = table(verify(courant, model).stdout)["u"]["total"]
    assert total.startswith("<")
    assert float(total[1:]) < 1e-12


LORENZ = """
    var p = [1, 1, 20]
    dt(p) = [10*(p.y - p.x), p.x*(28 - p.z) - p.y, p.x*p.y - 8/3*p.z]
    integrate to 60
"""
LINE = "grid x in 0..1 cells 16 periodic; field u = sin(2*pi*x)\n"
UNTRUSTED = {
    "chaos": (LORENZ, "the runs do not converge"),
    "the peak at a point source": (
        """
        grid x in -1..1 cells 8, y in -1..1 cells 8
        field u
        solve u: -laplacian(u) = delta([0, 0])
        on boundary: u = 0
        var top
        at end: top = max(u)
        """,
        "top does not converge with finer cells",
    ),
    "backward diffusion": (LINE + "dt(u) = -dxx(u); integrate to 0.005 step 1e-3", "do not converge"),
    "a length in cells": (
        LINE + "dt(u) = sin(0.4*x/dx); integrate to 1 step 0.5",
        "u does not converge with finer cells",
    ),
    "a time in steps": (
        "var y; dt(y) = -y; every 2 steps: y += 1\nintegrate to 1 step 0.1",
        "The trigger on line 1 counts steps",
    ),
    "a lost phase": ("var q = 1; dtt(q) = -q; integrate to 300 step 0.3 with verlet", "far from where"),
    "a layer between the points": (
        "grid x in 0..1 cells 20; field u; solve u: 0.005*dxx(u) = dx(u)\non boundary: u = x",
        "far from where",
    ),
    "ripples behind a jump": (
        "grid x in 0..1 cells 100 periodic; field u = 0.3 < x < 0.6\ndt(u) = -dx(u)\n"
        "integrate to 1 step 0.5*dx with ssprk3",
        "or too slowly to tell",
    ),
    "a stencil without dt": (LINE + "step: u += 1e-3*dxx(u)\nintegrate to 20 step 1", "Write it as u += dt*"),
    "a blow-up that long steps miss": (
        "var y = 1; dt(y) = y^2; integrate to 2 step 0.25 with euler",
        "the run with step 0.0625 failed",
    ),
    "a stop that only the error reaches": (
        "var y = 1; dt(y) = -y; integrate to inf step 1.5 with euler\nwhen y < -0.1: stop",
        "the run with step 0.75 failed",
    ),
    "random first values": (
        "grid x in 0..1 cells 8 periodic\nfield u = random()\ndt(u) = dxx(u); integrate to 0.01",
        "cells is unknown: model.pde:2 draws other random numbers",
    ),
    "noise": ("var y\ndt(y) = noise(); integrate to 1 step 0.1", "steps is unknown: model.pde:2 draws"),
    "a map": ("var y = 1\nstep: y -= 0.1*y\nintegrate to 1 step 0.1", "model.pde:2 is in a step that reads"),
}


@pytest.mark.parametrize(("model", "reason"), UNTRUSTED.values(), ids=UNTRUSTED)
def test_an_answer_that_cannot_be_trusted_is_not_verified(courant, model, reason):
    output = verify(courant, model, status=1).stdout
    assert "Not verified" in output
    assert reason in output
    assert "The runs converge" not in output


def test_a_short_stretch_of_chaos_is_verified(courant):
    assert list(table(verify(courant, LORENZ, "--to", 2, "--only", "p[2]").stdout)) == ["p[2]"]


def test_a_value_that_ends_at_zero_is_verified(courant):
    model = "var q = 1; dtt(q) = -q; var miss; at end: miss = abs(q - 1)\nintegrate to 2*pi step 0.1"
    assert "miss is nearly all error" in verify(courant, model).stdout


def test_a_singular_field_gets_no_plain_verdict(courant):
    model = """
        grid x in -1..1 cells 16, y in -1..1 cells 16
        field u
        solve u: -laplacian(u) = delta([0, 0])
        on boundary: u = 0
    """
    output = verify(courant, model).stdout
    assert "its error is a guess" in output
    assert "- take about" not in output


def test_runs_that_all_damp_a_wave_away_get_a_caution(courant):
    model = LINE + "dt(u) = -dx(u); integrate to 200 step 1 with backward_euler"
    assert "damp a wave away" in verify(courant, model).stdout
    assert "Not verified" in verify(courant, model, "--to", 1, status=1).stdout


def test_an_order_far_above_the_methods_is_not_printed(courant):
    model = "grid x in 0..1 cells 32; field u = sin(pi*x); dt(u) = 0.1*dxx(u)\non boundary: u = 0\n"
    assert table(verify(courant, model + "integrate to 1").stdout)["u"]["steps order"] == ">5"


def test_a_grid_like_a_file_is_refined(courant):
    courant.write("\n".join(str(math.sin(i / 3)) for i in range(20)), "data.csv")
    model = """
        grid like "data.csv"
        field u = load("data.csv")
        dt(u) = dxx(u)
        on boundary: dn(u) = 0
        integrate to 3
    """
    output = verify(courant, model).stdout
    assert "cells: 20, 40, 80" in output
    assert "resampled the loaded data" in output


def test_the_model_prints_writes_and_expects_nothing(courant):
    model = (
        HEAT
        + """
    every 0.1 { print "hello"; save u to "u.csv"; if t > 0 { draw u to "u.png" } }
    expect u == 7
    """
    )
    result = courant("verify", "-", "--quiet", "--threads", 1, "--method", "rk4", stdin=model)
    assert "hello" not in result.stdout
    assert result.stderr == ""
    assert list(courant.folder.iterdir()) == []
    assert number(table(result.stdout)["u"]["steps order"]) == pytest.approx(4, abs=0.1)


@pytest.mark.parametrize(
    ("model", "options", "status", "message"),
    [
        (HEAT, ["--refine", "1"], 2, "--refine needs a factor"),
        (HEAT, ["--refine", "0.5", "--set", "n=2"], 2, "too few cells"),
        (HEAT, ["--only", "u,v"], 2, "no field or var 'v'"),
        (HEAT, ["--out=results"], 2, "'--out' is an option of 'run' alone"),
        (HEAT, ["--to", "inf"], 2, "never ends"),
        (HEAT, ["--to", "500", "--step", "1"], 3, "became"),
        ("var a = 1", [], 2, "nothing to refine"),
        ("grid x in 0..1 cells 4; field k = x", [], 2, "nothing to verify"),
    ],
)
def test_a_wrong_call_or_model_gets_an_error(courant, model, options, status, message):
    result = verify(courant, model, *options, status=status)
    assert message in result.stderr
    assert result.stdout == ""


def test_ctrl_c_ends_it_without_a_verdict(courant):
    command = [courant.program, "verify", courant.write(HEAT), "--to", "1e9"]
    with subprocess.Popen(
        command, cwd=courant.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        assert "run 1" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        output, errors = process.communicate(timeout=60)
    assert (process.returncode, output) == (130, "")
    assert "interrupted" in errors

"""Solves and chosen steps on several ranks meet closed forms, and agree with a single process."""

import re
from math import prod

import pytest

# Each wave is an eigenvector of the discrete Laplacian, so the answers are exact but for the tolerance.
NAMED = """
    grid x in 0..1 cells 48 periodic, y in 0..1 cells 30
    let wave = sin(2*pi*x)*sin(pi*y)
    let rate = (2*sin(pi*dx)/dx)^2 + (2*sin(pi*dy/2)/dy)^2
    field a = x*y
    field b = x*y
    field c = x*y
    field d = x*y
    field e = x*y
    field f = x*y
    solve a with cg: -laplacian(a) = rate*wave
    solve b with gmres: -laplacian(b) = rate*wave
    solve c with jacobi: (1e4 + 1e4*x*y)*c - laplacian(c) = (1e4 + 1e4*x*y + rate)*wave
    solve d with direct: -laplacian(d) = rate*wave
    solve e with fft: -laplacian(e) = rate*wave
    solve f with gsl_gmres: -laplacian(f) + f^3 = rate*wave + wave^3
    on boundary { a = 0; b = 0; c = 0; d = 0; e = 0; f = 0 }
    expect [a, b, c, d, e, f] == wave*[1, 1, 1, 1, 1, 1] within 1e-6
    """
# Two walls leave three parts. Two float, one of them across both cuts, and the third is held.
PARTS = """
    grid x in 0..3 cells 120, y in 0..1 cells 40
    exclude wall where abs(x - 2) < 0.1 or abs(x - 2.5) < 0.1
    field u = x
    solve u with SOLVER: laplacian(u) = cos(pi*y)*(if x < 2.5 then 1 else 0)
    on boundary: dn(u) = 0
    on x.max: u = -1
    let wave = -cos(pi*y)/(2*sin(pi*dy/2)/dy)^2
    expect u == (if x < 2 then 0.95 + wave else if x < 2.5 then 2.25 + wave else -1) within 1e-6
    """
BORDERED = """
    grid x in 0..1 cells 64, y in 0..1 cells 24
    field u
    var c = 0
    solve u, c with gmres { laplacian(u) + c = 3 + cos(pi*y); mean(u) = 2 }
    on boundary: dn(u) = 0
    expect c == 3 within 1e-7
    expect u == 2 - cos(pi*y)/(2*sin(pi*dy/2)/dy)^2 within 1e-7
    """
LARGE = """
    grid x in 0..1 cells 160, y in 0..1 cells 160
    let wave = sin(pi*x)*sin(pi*y)
    field u
    field v
    solve u: -laplacian(u) = 2*(2*sin(pi*dx/2)/dx)^2*wave
    step { solve v with fft: -laplacian(v) = -t*laplacian(u) }
    on boundary { u = 0; v = 0 }
    integrate to 3 step 1
    expect u == wave within 1e-7
    """
IMPLICIT = """
    grid x in 0..1 cells 64, y in 0..1 cells 20
    let wave = sin(pi*x)*sin(pi*y)
    let rate = (2*sin(pi*dx/2)/dx)^2 + (2*sin(pi*dy/2)/dy)^2
    field u = wave
    dt(u) = laplacian(u)
    on boundary: u = 0
    integrate to 0.05 with METHOD(tolerance = 1e-7)
    expect u == exp(-0.05*rate)*wave within 1e-5
    """
STEADY = """
    grid x in 0..1 cells 64, y in 0..1 cells 12
    field u
    dt(u) = 1e-3*laplacian(u) + x + 2*y - u
    on boundary: u = x + 2*y
    integrate to steady with dopri5
    expect u == x + 2*y within 1e-4
    """

# The stiffest spot lies near a cut, and the states grow from one window to the next.
CHOSEN_STEPS = {
    "nonlinear": """
        grid x in 0..1 cells 96, y in 0..1 cells 130 periodic
        field k = 1 + 3*exp(-300*((x - 0.52)^2 + (y - 0.98)^2))
        field u = (1 + y)*(1 + x*sin(2*pi*y)^2)
        field v on faces = [x*y, y]
        dt(u) = 1e-2*div(k*u*grad(u)) - div(v) + u*mean(u)
        dt(v) = -grad(u)
        on boundary { u = 1; v.x = 0; dn(v.y) = 0 }
        integrate to 0.02 with rk4
        """,
    "solid": """
        grid x in 0..1 cells 40 periodic, y in 0..1 cells 30, z in 0..1 cells 24
        field u = 1 + x*(1 - x)*y*z
        dt(u) = 1e-2*(1 + z + y)*laplacian(u^2)
        on boundary: dn(u) = 0
        integrate to 0.01 with heun
        """,
    "distant": """
        grid x in 0..1 cells 64, y in 0..1 cells 70
        field u = 1 + x*y
        dt(u) = 1e-2*u(0.9, 0.1)*laplacian(u) + u(y, x)
        on boundary: dn(u) = 0
        integrate to 0.02 with rk4
        """,
    "adaptive": """
        grid x in 0..1 cells 64, y in 0..1 cells 40
        field u = sin(pi*x)*sin(pi*y)
        dt(u) = 1e-2*laplacian(u) + u*(2 - u)
        on boundary: u = 0
        when max(u) > 1.1 { print "{t:.17g}" }
        integrate to 0.15 with dopri5(tolerance = 1e-13)
        """,
}


def split_as(courant, monkeypatch, split):
    monkeypatch.setenv("COURANT_SPLIT", split)
    return courant.on_ranks(prod(map(int, split.split("x"))))


@pytest.mark.parametrize(
    ("model", "split"),
    [
        pytest.param(NAMED, "2x2", id="named"),
        pytest.param(PARTS.replace("SOLVER", "cg"), "2x2", id="parts by cg"),
        pytest.param(PARTS.replace("SOLVER", "direct"), "3x1", id="parts by direct"),
        pytest.param(BORDERED, "1x3", id="bordered"),
        pytest.param(IMPLICIT.replace("METHOD", "esdirk4"), "2x2", id="implicit"),
        pytest.param(IMPLICIT.replace("METHOD", "gsl_rkf45").replace("0.05", "0.005"), "1x2", id="gsl"),
        pytest.param(STEADY, "2x1", id="steady"),
    ],
)
def test_closed_forms(courant, monkeypatch, model, split):
    assert "split among ranks" not in split_as(courant, monkeypatch, split).run(model).stderr


def test_large_grid_is_gathered_only_on_request(courant):
    said = courant.on_ranks(2).run(LARGE, "--stats").stderr
    assert re.findall(r"solves by (\w+)", said) == ["multigrid", "fft"]
    assert said.count("the solver 'fft' is not split among ranks") == 1


def test_imbalance_is_placed_as_by_a_single_process(courant):
    text = PARTS.replace("SOLVER", "cg").replace("cos(pi*y)*(if", "(if")
    said = courant.run(text, status=3).stderr
    assert "in one part of the domain" in said
    assert courant.on_ranks(3).run(text, status=3).stderr == said


@pytest.mark.parametrize(
    ("equation", "says"),
    [
        (
            "laplacian(u) + 3*t*exp(u) = 0",
            "did not converge for 'u' at t = 3",
        ),  # Bratu's has none beyond 6.81
        ("laplacian(u) = sqrt(2.9 - t*y)", "NaN or infinite"),  # and only on the last rank
    ],
)
def test_a_failed_solve_ends_all_as_it_does_one_process(courant, equation, says):
    text = f"""
        grid x in 0..1 cells 30, y in 0..1 cells 96
        field u
        step {{
          solve u: {equation}
          print "solved at {{t}}"
        }}
        on boundary: u = 0
        integrate to 5 step 1
        """
    result = courant.on_ranks(3).run(text, status=3)
    assert result.stdout == "solved at 1\nsolved at 2\n"
    assert (result.stderr.count("error"), result.stderr.count(says)) == (1, 1)


def test_a_stiff_run_turns_implicit_when_a_single_process_does(courant):
    text = STEADY.replace("1e-3*", "").replace("to steady with dopri5", "to 2").replace("1e-4", "1e-6")
    said = courant.on_ranks(3).run(text).stderr
    assert said.count("esdirk4 takes over") == 1
    assert said == courant.run(text).stderr


@pytest.mark.parametrize(
    ("name", "split"),
    [("nonlinear", "1x3"), ("nonlinear", "2x2"), ("solid", "1x2x2"), ("distant", "1x2"), ("adaptive", "1x3")],
)
def test_chosen_steps_have_the_bits_of_a_single_process(courant, monkeypatch, name, split):
    text = CHOSEN_STEPS[name] + 'print "{dt:.17g}"\n        save u to "u.npy"\n'
    alone = courant.run(text, "--out", "alone")
    shared = split_as(courant, monkeypatch, split).run(text, "--out", "shared")
    assert (shared.stdout, shared.stderr) == (alone.stdout, alone.stderr)
    assert (courant.folder / "shared/u.npy").read_bytes() == (courant.folder / "alone/u.npy").read_bytes()

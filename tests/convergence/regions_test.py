"""Excluded regions: values to second order, and fluxes to first."""

from dataclasses import replace

import pytest
from geometries import named, x, y
from manufactured import KNOWN_LIMIT, Filler, Problem, assert_orders, errors_of, measure, preamble
from stability_test import ROUNDING, growth_rates, linear_problems

MIXED = "dt(u) = laplacian(u) + dxy(u)"
PIERCED_TORUS = replace(
    *named("pierced box"),
    text="x in 0..1 cells n periodic, y in 0..1 cells n periodic",
    level=0.0531 - (x - 0.513) ** 2 - (y - 0.478) ** 2,
)


def problem(condition, order, place="cells", equation="dt(u) = laplacian(u)"):
    text = f"""
        field u on {place} = number
        let J = -k*grad(u)
        {equation} + ...
        on walls: u = ...
        on hole: {condition} = ...
        """
    return Problem(f"{equation}, {condition} on {place}", text, order)


@pytest.mark.parametrize("geometry", named("pierced box, cut-out disc, pierced sector"), ids=str)
def test_values(courant, geometry):
    problems = [
        problem("u", 2),
        problem("u", 2, "nodes"),
        problem("u + u^3/10", 2),
        problem("u", 2, equation="dtt(u) = 100*laplacian(u)"),
    ]
    measure(courant, geometry, 2, problems, "0.02 with rk4", refinement=3)


@pytest.mark.parametrize("geometry", named("pierced box, cut-out disc, pierced sector"), ids=str)
def test_fluxes(courant, geometry):
    problems = [problem(condition, 1) for condition in ("dn(u)", "dn(u) + 2*u", "dn(u) + u^4/20")]
    problems.append(problem("dot(J, normal)", 1, equation="dt(u) = -div(J)"))
    measure(courant, geometry, 2, problems, "0.04 with rk4", refinement=3)


def test_three_dimensions(courant):
    problems = [problem("u", 2), problem("dn(u) + 2*u", 1)]
    measure(courant, *named("pierced cube"), 2, problems, "0.02 with rk4", refinement=3)


@pytest.mark.parametrize("geometry", named("pierced box, cut-out disc"), ids=str)
def test_mixed_derivatives_beside_a_value(courant, geometry):
    problems = [problem("u", 2, equation=rate) for rate in (MIXED, "dt(u) = laplacian(u) + dx(k*dy(u))/2")]
    measure(courant, geometry, 2, problems, "0.02 with rk4", refinement=3)


@KNOWN_LIMIT
def test_mixed_derivatives_beside_a_slope(courant):
    problems = [problem("dn(u)", 1, equation=MIXED)]
    measure(
        courant, *named("cut-out disc"), 2, problems, "0.02 with rk4", refinement=3, warning="do not mend"
    )


@pytest.mark.parametrize(("name", "order"), [("pierced box", 4), ("pierced sector", 4), ("cut-out disc", 8)])
def test_higher_orders_narrow(courant, name, order):
    problems = [
        problem("u", 2),
        problem("dn(u)", 1),
        problem("u", 2, equation="dt(u) = div(k*grad(u))"),
        problem("dot(J, normal)", 1, equation="dt(u) = -div(J)"),
    ]
    geometry = replace(*named(name), cells=32)
    measure(courant, geometry, order, problems, "0.002 with rk4", warning="have order 2")


@pytest.mark.parametrize("order", [4, 8])
def test_no_mode_grows_where_stencils_narrow(courant, order):
    rates = growth_rates(courant, PIERCED_TORUS, order, 13, linear_problems(PIERCED_TORUS))
    assert {label: rate for label, rate in rates.items() if rate > ROUNDING} == {}


def test_flux_from_a_value(courant):
    """The steady heat that flows to a cold circle, whose temperature field is log(r/a)."""
    model = """
        param n = 30
        grid x in -1..1 cells n, y in -1..1 cells n
        let radius = sqrt((x - 0.013)^2 + (y + 0.022)^2)
        exclude hole where (x - 0.013)^2 + (y + 0.022)^2 < 0.25
        field u = log(radius/0.5)
        dt(u) = laplacian(u)
        on boundary: u = log(radius/0.5)
        integrate to 0.5 with rk4
        print "flux | {abs(integral(dn(u), over = hole) + 2*pi):.6e}"
        """
    assert_orders(*errors_of(courant, model, ["n=30", "n=90"]), lambda _: 2, 3)


# ---- Sound, as a pressure on cells and a velocity on faces ----


@pytest.mark.parametrize("geometry", named("pierced box, cut-out disc"), ids=str)
@pytest.mark.parametrize(
    ("given", "checks"),
    [
        ("v", "p v"),
        ("p", "p"),
        ("dn(p)", "p"),
        pytest.param("p", "v", marks=KNOWN_LIMIT),
        pytest.param("dn(p)", "v", marks=KNOWN_LIMIT),
    ],
)
def test_sound(courant, geometry, given, checks):
    """The error jumps about as the staircase changes, so only a wide range of grids shows its order."""
    model = f"""
        field p = number
        field v on faces = vector
        dt(p) = -div(v) + ...
        dt(v) = -grad(p) + ...
        on walls: dot(v, normal) = ...
        on hole: {given} = ...
        """
    text = preamble(geometry, 2) + Filler(geometry, Problem(given, model), 0).text
    warning = "may not converge" if given == "dn(p)" else None
    errors = errors_of(courant, text + "\nintegrate to 0.3 with rk4\n", ["n=16", "n=128"], warning)
    checked = [{name: run[f"{given}: {name}"] for name in checks.split()} for run in errors]
    assert_orders(*checked, lambda _: 1, 8)

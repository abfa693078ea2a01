"""Excluded regions: values to second order, and fluxes to first."""

import pytest
from geometries import named
from manufactured import Problem, measure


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

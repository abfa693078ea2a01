"""Fourth-order equations, which take two conditions on a wall."""

from itertools import product

import pytest
from geometries import cases, in_the_plane
from manufactured import Problem, measure

ORDERS = (2, 4, 6, 8)
ENDS = {
    "clamped": "u = ...; dn(u)",
    "hinged": "u = ...; laplacian(u)",
    "sliding": "dn(u) = ...; dn(laplacian(u))",
    "free": "laplacian(u) = ...; dn(laplacian(u))",
}


def bent(equation, label, place, solution="number"):
    text = f"field u on {place} = {solution}\n{equation} + ...\non boundary: {ENDS[label]} = ..."
    return Problem(f"{label} on {place}", text, is_undamped=equation.startswith("dtt"))


def split(conditions):
    text = f"""
        field u = number
        let mu = u^2/10 - laplacian(u)
        dt(u) = laplacian(mu)/1000 + ...
        on boundary: {conditions} = ...
        """
    return Problem(f"on a let, {conditions}", text)


@pytest.mark.parametrize(
    ("geometry", "order"),
    cases(dict.fromkeys(ORDERS, "line, graded line, annulus, stretched annulus")),
    ids=str,
)
def test_along_one_axis(courant, geometry, order):
    equation = "dt(u) = -laplacian(laplacian(u))/1000"
    # A clamped node needs shorter waves than the rest, for the reason given with the plates.
    solutions = {("clamped", "nodes"): f"2 + sin(9*{geometry.axes[0]} + 2/7 + t)"}
    problems = [
        bent(equation, *kind, solutions.get(kind, "number")) for kind in product(ENDS, ("cells", "nodes"))
    ]
    problems += [split("dn(u) = ...; dn(mu)"), split("u = ...; mu")]
    measure(courant, geometry.rippled(2, cells=24), order, problems, "0.1 with rk4", finest=192)


@pytest.mark.parametrize(("geometry", "order"), in_the_plane("box, stretched box, sector"), ids=str)
def test_plates(courant, geometry, order):
    """With two axes, the Laplacian and its slope do not determine a solution, so no wall is free."""
    equation = "dtt(u) = -laplacian(laplacian(u))/100"
    problems = [
        bent(equation, label, place) for label in ENDS if label != "free" for place in ("cells", "nodes")
    ]
    # On long waves the leading error of a clamped node is so small that the next hides it until n is 100.
    measure(courant, geometry.rippled(5, cells=16), order, problems, "0.2 step 0.3/n^2 with rk4", finest=64)


@pytest.mark.parametrize(
    ("geometry", "order"), cases({2: "line, stretched line", 4: "line, stretched line"}), ids=str
)
def test_one_condition_on_a_second_derivative(courant, geometry, order):
    text = "field u on {} = number\ndt(u) = dxx(u) + ...\non boundary: dxx(u) + dn(u) = ..."
    measure(
        courant,
        geometry,
        order,
        [Problem(place, text.format(place)) for place in ("cells", "nodes")],
        "0.05 with rk4",
    )

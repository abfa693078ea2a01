"""Diffusion under each kind of condition, in each geometry."""

from dataclasses import replace

import pytest
from geometries import cases, in_the_plane
from manufactured import Problem, measure

UNTIL = "0.05 with rk4"
ORDERS = (2, 4, 6, 8)
FINER = {("box", 4): 32, ("cylinder", 4): 32, ("ball", 8): 14}

CONDITIONS = {"value": "u", "slope": "dn(u)", "Robin": "dn(u) + 2*u", "nonlinear": "k*dn(u) + u^4/20"}


def diffusion(label, condition, place="cells", rate="laplacian(u)"):
    text = f"field u on {place} = number\ndt(u) = {rate} + ...\non boundary: {condition} = ..."
    return Problem(f"{label} on {place}", text)


def given_flux(place):
    text = f"""
        field u on {place} = number
        let J = -k*grad(u)
        dt(u) = -div(J) + ...
        on boundary: dot(J, normal) = ...
        """
    return Problem(f"flux on {place}", text)


def resolved(geometry, order):
    """In a few cases an error of the next order hides the leading one until the grid is finer."""
    return replace(geometry, cells=FINER.get((geometry.name, order), geometry.cells))


@pytest.mark.parametrize(
    ("geometry", "order"),
    [
        *cases(dict.fromkeys(ORDERS, "line, stretched line, rod, stretched rod, bead")),
        *cases({2: "squeezed line"}),
    ],
    ids=str,
)
def test_diffusion(courant, geometry, order):
    problems = []
    for place in geometry.places("cells", "nodes"):
        for label, condition in CONDITIONS.items():
            problems += [
                diffusion(label, condition, place),
                diffusion(f"varying, {label}", condition, place, "div(k*grad(u))"),
            ]
        problems += [given_flux(place)]
    measure(
        courant, resolved(geometry, order), order, problems, UNTIL, in_mean=False, finest=4 * geometry.cells
    )


TO_A_VAR = Problem(
    "to a var",
    """
    field u = number
    var q = 2 + sin(3*t)
    dt(u) = laplacian(u) + ...
    dt(q) = -q + ...
    on boundary: dn(u) + 3*(u - q) = ...
    check u
    """,
)

COUPLINGS = {
    "to another field": "a - b^2/8 = ...; dn(b) + a",
    "by two slopes": "dn(a) + 3*(a - b) = ...; dn(b) + 3*(b - a)",
    "by value and flux": "a - b = ...; 2*dn(b) + dn(a)",
    "by values, in a circle": "a - 2*b = ...; b - 2*a",
    "by slopes, in a circle": "dn(a) - 2*dn(b) = ...; dn(b) - 2*dn(a)",
    "in a nonlinear circle": "a - b^2 = ...; b - 2*a",
}


def coupled(label, conditions, place):
    text = f"""
        field a on {place} = number
        field b on {place} = number
        dt(a) = laplacian(a) + ...
        dt(b) = 2*laplacian(b) + ...
        on boundary: {conditions} = ...
        """
    return Problem(f"{label} on {place}", text)


def reservoir(geometry, place, label, condition):
    """A var takes up the heat that leaves through a wall, and sets the condition there."""
    across, *along = geometry.axes
    text = f"""
        field u on {place} = 2 + sin(2*{across} + t)*cos({sum(along)} - 1)
        var q = 2 + sin(3*t)
        dt(u) = laplacian(u) + ...
        dt(q) = integral(u/4 - dn(u), over = {across}.max)/10 - q + ...
        on {", ".join(wall for wall in geometry.walls if wall != f"{across}.max")}: u = ...
        on {across}.max: {condition} = ...
        """
    return Problem(f"{label} on {place}", text)


IN_A_BOX = [
    Problem(
        "partial",
        """
        field u = number
        dt(u) = laplacian(u) + ...
        on boundary: dn(u) = ...
        on x.min where y < 0.75: u = ...
        on y.max where x > 0.5: dn(u) + u^2 = ...
        """,
    ),
    diffusion("oblique", "dn(u) + (dx(u) + dy(u))/4"),
    diffusion("mixed derivative", "u", rate="laplacian(u) + dxy(u) + dx(u)"),
    diffusion("mixed derivative, slope", "dn(u)", rate="laplacian(u) + dxy(u)/2"),
    diffusion("square of the gradient", "u", rate="laplacian(u) + dot(grad(u), grad(u))"),
    diffusion("harmonic mean", "u", rate="div(harmonic(k)*grad(u))"),
]


@pytest.mark.parametrize(
    ("geometry", "order"),
    [*cases(dict.fromkeys(ORDERS, "line, stretched line, annulus")), *cases({2: "box", 4: "box"})],
    ids=str,
)
def test_coupled_conditions(courant, geometry, order):
    problems = [coupled(*coupling, place) for coupling in COUPLINGS.items() for place in ("cells", "nodes")]
    measure(
        courant,
        geometry.rippled(2, geometry.cells),
        order,
        [TO_A_VAR, *problems],
        "0.02 step 0.02/n^2 with rk4",
        finest=256 if len(geometry.axes) == 1 else 64,
    )


# The var's error, a thousandth of the field's, falls with order 1.05 and then 3.10 between 16 and 64 cells.
UNSETTLED = pytest.mark.xfail(reason="order 4 is not yet shown", raises=AssertionError, strict=True)


@pytest.mark.parametrize(
    ("geometry", "order"),
    [
        pytest.param(geometry, order, marks=[UNSETTLED] * ((geometry.name, order) == ("stretched box", 4)))
        for geometry, order in in_the_plane("box, stretched box, sector, tube")
    ],
    ids=str,
)
def test_a_var_driven_by_a_boundary_integral(courant, geometry, order):
    conditions = {"value": "u - q", "Robin": "dn(u) + 3*(u - q)"}
    problems = [
        reservoir(geometry, place, *kind) for kind in conditions.items() for place in ("cells", "nodes")
    ]
    measure(courant, geometry, order, problems, "0.02 with rk4", finest=8 * geometry.cells)


@pytest.mark.parametrize(("geometry", "order"), cases(dict.fromkeys((2, 4), "box")), ids=str)
def test_corners_and_parts_of_walls(courant, geometry, order):
    measure(courant, geometry, order, IN_A_BOX, "0.03 with rk4", finest=64)


@pytest.mark.parametrize(
    ("geometry", "order"),
    [
        *cases(dict.fromkeys(ORDERS, "box, stretched box, sector, cylinder, disc, ball")),
        *cases(dict.fromkeys((2, 4), "cube, pipe, piece of a shell")),
    ],
    ids=str,
)
def test_several_axes(courant, geometry, order):
    problems = [diffusion(label, condition) for label, condition in CONDITIONS.items()]
    grid = resolved(geometry, order)
    measure(courant, grid, order, [*problems, given_flux("cells")], "0.02 with rk4", finest=8 * grid.cells)

"""Diffusion under each kind of condition, in each geometry."""

from dataclasses import replace

import pytest
from geometries import cases, named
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
    measure(courant, resolved(geometry, order), order, problems, UNTIL)


@pytest.mark.parametrize(("geometry", "order"), cases({2: "line", 4: "line"}), ids=str)
def test_two_conditions_on_a_wall(courant, geometry, order):
    ends = {
        "clamped": "u = ...; dn(u)",
        "hinged": "u = ...; dxx(u)",
        "sliding": "dn(u) = ...; dxxx(u)",
        "free": "dxx(u) = ...; dxxx(u)",
    }
    problems = [
        diffusion(label, end, place, "-dxxxx(u)/1000")
        for label, end in ends.items()
        for place in ("cells", "nodes")
    ]
    problems += [
        Problem(
            f"on a let, {value}",
            f"""
            field u = number
            let mu = u^2/10 - dxx(u)
            dt(u) = dxx(mu)/1000 + ...
            on boundary: {value} = ...
            """,
        )
        for value in ("dn(u) = ...; dn(mu)", "u = ...; mu")
    ]
    measure(courant, replace(geometry, cells=16), order, problems, "1 with rk4")


COUPLED = [
    Problem(
        "to a var",
        """
        field u = number
        var q = 2 + sin(3*t)
        dt(u) = laplacian(u) + ...
        dt(q) = -q + ...
        on boundary: dn(u) + 3*(u - q) = ...
        check u
        """,
    ),
    Problem(
        "to another field",
        """
        field a = number
        field b = number
        dt(a) = laplacian(a) + ...
        dt(b) = laplacian(b) + ...
        on boundary: a - b^2/8 = ...; dn(b) + a = ...
        """,
    ),
    Problem(
        "by two slopes",
        """
        field a = number
        field b = number
        dt(a) = laplacian(a) + ...
        dt(b) = laplacian(b) + ...
        on boundary: dn(a) + 3*(a - b) = ...; dn(b) + 3*(b - a) = ...
        """,
    ),
]

IN_CONTACT = Problem(
    "by value and flux",
    """
        field a = number
        field b = number
        dt(a) = laplacian(a) + ...
        dt(b) = 2*laplacian(b) + ...
        on boundary: a - b = ...; 2*dn(b) + dn(a) = ...
        """,
)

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


@pytest.mark.parametrize(("geometry", "order"), cases(dict.fromkeys((2, 4), "line")), ids=str)
def test_coupled_conditions(courant, geometry, order):
    measure(courant, geometry, order, COUPLED, UNTIL)


@pytest.mark.parametrize(("geometry", "order"), cases(dict.fromkeys((2, 4), "box")), ids=str)
def test_corners_and_parts_of_walls(courant, geometry, order):
    measure(courant, geometry, order, IN_A_BOX, "0.03 with rk4")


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
    measure(courant, resolved(geometry, order), order, [*problems, given_flux("cells")], "0.02 with rk4")


@pytest.mark.parametrize("order", [2, 4])
def test_two_fields_in_contact(courant, order):
    measure(courant, *named("line"), order, [IN_CONTACT], UNTIL)

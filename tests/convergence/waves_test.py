"""Waves, in second-order form and on staggered points, under each kind of condition."""

import pytest
from geometries import cases, in_the_plane
from manufactured import Problem, measure

ORDERS = (2, 4, 6, 8)
GRIDS = [
    *cases(dict.fromkeys(ORDERS, "line, stretched line, annulus")),
    *in_the_plane("box, stretched box, sector, tube"),
]
# Values on a wall that change in time lower a Runge-Kutta method's order there, so the steps are short.
UNTIL = "0.5 step 0.05/n with rk4"

OF_STRINGS = {"value": "u", "slope": "dn(u)", "Robin": "dn(u) + 2*u", "absorbing": "dn(u) + dt(u)"}
OF_SOUND = {"rigid": "dot(v, normal)", "open": "p", "impedance": "p - dot(v, normal)/2"}


def wave(place, label, condition):
    text = f"field u on {place} = number\ndtt(u) = laplacian(u) + ...\non boundary: {condition} = ..."
    return Problem(f"{label} on {place}", text, is_undamped=True)


def sound(label, condition):
    text = f"""
        field p = number
        field v on faces = vector
        dt(p) = -div(v) + ...
        dt(v) = -grad(p) + ...
        on boundary: {condition} = ...
        """
    return Problem(label, text, is_undamped=True)


def light(geometry, label, given):
    """The components of the given field along each wall have conditions."""
    lines = [
        "field E on edges = vector",
        "field B on faces = vector",
        "dt(E) = curl(B) + ...",
        "dt(B) = -curl(E) + ...",
    ]
    for index, axis in enumerate(geometry.axes):
        conditions = "; ".join(f"{given}[{other}] = ..." for other in range(3) if other != index)
        if f"{axis}.min" in geometry.walls:
            lines.append(f"on {axis}.min, {axis}.max: {conditions}")
    return Problem(label, "\n".join(lines), is_undamped=True)


@pytest.mark.parametrize(("geometry", "order"), GRIDS, ids=str)
def test_second_order_form(courant, geometry, order):
    problems = [wave(place, *kind) for place in ("cells", "nodes") for kind in OF_STRINGS.items()]
    measure(courant, geometry, order, problems, UNTIL)


@pytest.mark.parametrize(("geometry", "order"), GRIDS, ids=str)
def test_sound(courant, geometry, order):
    measure(courant, geometry, order, [sound(*kind) for kind in OF_SOUND.items()], UNTIL)


@pytest.mark.parametrize(
    ("geometry", "order"),
    cases({2: "cube, stretched cube, pipe", 4: "cube, stretched cube, pipe"}),
    ids=str,
)
def test_light(courant, geometry, order):
    problems = [light(geometry, "electric walls", "E"), light(geometry, "magnetic walls", "B")]
    measure(courant, geometry.rippled(5, cells=10), order, problems, "0.3 step 0.1/n with rk4", finest=40)

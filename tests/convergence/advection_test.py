"""Transport by each scheme, with each kind of condition where the flow leaves.

A scheme has its own order whatever the model's, but no more than that with walls or stretching.
"""

from dataclasses import replace

import pytest
from geometries import cases, in_the_plane
from manufactured import Problem, measure

SCHEMES = {"upwind1": 1, "centered": None, "upwind3": 3, "weno5": 5}
OUTLETS = {"value": "u", "slope": "dn(u)", "Robin": "dn(u) + 2*u"}
ORDERS = (2, 4, 6, 8)
UNTIL = "0.2 step 0.5/n^2 with rk4"


def carried(geometry, form, scheme, outlet, place="cells", *, diffusivity=0):
    """The wind blows toward the high end of each axis. Without an outlet it is constant, to show that."""
    speed = "k" if outlet else "1"
    rate = {
        "advect": f"advect(u, drift, scheme = {scheme})",
        "upwind": f"div(upwind(u, drift, scheme = {scheme}))",
        "flux": f"d{geometry.axes[0]}(flux(u^2/2, u, u, scheme = {scheme}))",
    }[form]
    lines = [
        f"field u on {place} = number",
        f"let drift = [{', '.join(f'{speed}/{i + 1}' for i in range(len(geometry.axes)))}]",
        f"dt(u) = -{rate}{f' + {diffusivity}*laplacian(u)' if diffusivity else ''} + ...",
    ]
    for wall in geometry.walls:
        if wall.endswith("min") or outlet:
            lines.append(f"on {wall}: {'u' if wall.endswith('min') else OUTLETS[outlet]} = ...")
    label = f"{form}, {scheme}, {outlet or 'free'} on {place}, diffusivity {diffusivity}"
    # The flux of a centred scheme is the mean of two cells.
    order = 2 if (form, scheme) == ("flux", "centered") else SCHEMES[scheme]
    return Problem(label, "\n".join(lines), order, is_undamped=scheme == "centered" and not diffusivity)


def needs_damping(order, scheme, outlet, place):
    """The cases that docs/numerics.md lists among the limits, and of which the compiler warns."""
    if (order, outlet, place) == (2, "Robin", "nodes"):
        return True
    return scheme == "centered" and (place == "nodes" if order > 2 else outlet != "slope")


def to_outlets(geometry, order, form, places):
    return [
        carried(
            geometry,
            form,
            scheme,
            outlet,
            place,
            diffusivity=0.05 * needs_damping(order, scheme, outlet, place),
        )
        for scheme in SCHEMES
        for outlet in OUTLETS
        for place in places
    ]


@pytest.mark.parametrize(
    ("geometry", "order"), cases(dict.fromkeys(ORDERS, "line, stretched line, annulus")), ids=str
)
def test_along_one_axis(courant, geometry, order):
    problems = to_outlets(geometry, order, "advect", ("cells", "nodes"))
    problems += to_outlets(geometry, order, "flux", ("cells",))
    problems += [carried(geometry, "advect", scheme, None) for scheme in SCHEMES]
    if order == 2:  # above that, a varying wind leaves this form with order 2, and the compiler says so
        problems += to_outlets(geometry, order, "upwind", ("cells",))
    measure(courant, geometry.monotone(), order, problems, UNTIL, finest=512)


@pytest.mark.parametrize(("geometry", "order"), in_the_plane("box, stretched box, sector"), ids=str)
def test_across_two_axes(courant, geometry, order):
    forms = ["advect", "upwind"] if order == 2 else ["advect"]
    problems = [problem for form in forms for problem in to_outlets(geometry, order, form, ("cells",))]
    measure(courant, geometry, order, problems, "0.2 step min(0.1/n, 2/n^2) with rk4", finest=128)


@pytest.mark.parametrize(("geometry", "order"), cases({4: "line, stretched line, annulus"}), ids=str)
def test_with_little_diffusion(courant, geometry, order):
    """The outlets' cell Péclet numbers lie below, within and above the range in which a condition yields."""
    problems = [
        carried(geometry, "advect", scheme, outlet, place, diffusivity=diffusivity)
        for scheme in ("upwind3", "weno5")
        for outlet, place in (("value", "cells"), ("slope", "nodes"))
        for diffusivity in (0.05, 0.004, 0.0001)
    ]
    measure(courant, geometry, order, problems, UNTIL)


@pytest.mark.parametrize(("geometry", "order"), cases({6: "ring, stretched ring"}), ids=str)
def test_periodic(courant, geometry, order):
    problems = [carried(geometry, form, scheme, "value") for form in ("advect", "flux") for scheme in SCHEMES]
    measure(courant, replace(geometry, cells=96), order, problems, "0.2 step 0.03/n with rk4")

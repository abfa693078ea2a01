"""The upwind schemes, which have their own orders whatever the model's."""

from dataclasses import replace

import pytest
from geometries import cases
from manufactured import Problem, measure

SCHEMES = {"upwind1": 1, "centered": 2, "upwind3": 3, "weno5": 5}


def carried(form, scheme, walls):
    rate = {
        "advect": f"advect(u, drift, scheme = {scheme})",
        "upwind": f"div(upwind(u, drift, scheme = {scheme}))",
        "flux": f"dx(flux(u^2/2, u, u, scheme = {scheme}))",
    }[form]
    # With nothing to damp it, a centred scheme cannot take a value where the flow leaves.
    damping = " + laplacian(u)/20" if scheme == "centered" else ""
    text = f"field u = number\nlet drift = wind/2\ndt(u) = -{rate}{damping} + ...\n{walls}"
    return Problem(f"{form}, {scheme}", text, SCHEMES[scheme])


@pytest.mark.parametrize(
    ("geometry", "order"),
    cases({2: "stretched line, box", 4: "stretched line", 6: "ring, stretched ring"}),
    ids=str,
)
def test_transport(courant, geometry, order):
    forms = ["advect", "upwind"] + ["flux"] * (len(geometry.axes) == 1)
    if order > 2:
        forms.remove("upwind")  # in a varying wind it has order 2, and warns of that
    # Above order 2, a value where the flow leaves is a known limit, which stability_test.py shows.
    has_outlet = geometry.walls and order > 2
    walls = "on x.min: u = ...\non x.max: dn(u) = ..." if has_outlet else "on boundary: u = ..."
    problems = [carried(form, scheme, walls) for form in forms for scheme in SCHEMES]
    measure(
        courant,
        geometry if geometry.walls else replace(geometry, cells=96),
        order,
        problems,
        "0.2 step 0.03/n with rk4",
        warning="where the flow leaves"
        if has_outlet
        else None,  # the compiler cannot tell a varying wind's way
    )

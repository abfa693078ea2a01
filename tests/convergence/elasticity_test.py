"""Elastic waves between walls that are held, loaded, or free to slide."""

import pytest
from geometries import in_the_plane
from manufactured import Problem, measure

STRAIN = "(grad(v) + transpose(grad(v)))"


def solid(geometry, place, kind):
    """The walls across the first axis are of the given kind, and the others are held."""
    axis = geometry.axes[0]
    if geometry.is_cartesian:
        lines = [f"let stress = {STRAIN}", "dtt(v) = div(stress)/2 + ..."]
        shear, traction = "stress[1, 0]", "stress*normal"
    else:  # the divergence of a matrix is that of its rows, without the terms for their turning
        lines = ["dtt(v) = (laplacian(v) + grad(div(v)))/2 + ..."]
        shear, traction = f"{STRAIN}[1, 0]", f"{STRAIN}*normal"
    conditions = {"held": "v", "loaded": traction, "sliding": f"v[0] = ...; {shear}"}[kind]
    other = geometry.axes[1]
    lines += [f"on {other}.min, {other}.max: v = ...", f"on {axis}.min, {axis}.max: {conditions} = ..."]
    return Problem(
        f"{kind} on {place}", "\n".join([f"field v on {place} = vector", *lines]), is_undamped=True
    )


@pytest.mark.parametrize(("geometry", "order"), in_the_plane("box, stretched box, sector, tube"), ids=str)
def test_elastic_waves(courant, geometry, order):
    # On a curved grid, only a staggered vector is known to have a direction.
    places = ("faces", "cells") if geometry.is_cartesian else ("faces",)
    problems = [solid(geometry, place, kind) for place in places for kind in ("held", "loaded", "sliding")]
    measure(courant, geometry.monotone(), order, problems, "0.3 step 0.1/n with rk4", finest=64)

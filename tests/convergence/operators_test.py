"""Each operator at every point of a field that has no conditions, and so is extrapolated at walls."""

from dataclasses import replace

import pytest
from geometries import cases
from manufactured import Problem, measure

PLAIN = ["dx(u)", "dxx(u)", "dxxx(u)", "dxxxx(u)", "dx(k*dx(u))", "dx(u^2)"]
OF_NUMBERS = [
    "grad(u)",
    "laplacian(u)",
    "div(k*grad(u))",
    "div(harmonic(k)*grad(u))",
    "dot(grad(u), grad(u))",
]
OF_VECTORS = ["div(v)", "curl(v)", "grad(v)", "laplacian(v)", "advect(v, v, scheme = centered)"]


def pointwise(place, field, checks):
    return Problem(f"on {place}", f"field {field}\n".format(place) + "\n".join(f"check {c}" for c in checks))


@pytest.mark.parametrize(
    ("geometry", "order"),
    cases(dict.fromkeys((2, 4, 6, 8), "line, stretched line, ring, stretched ring")),
    ids=str,
)
def test_derivatives(courant, geometry, order):
    problems = [pointwise(place, "u on {} = number", PLAIN) for place in ("cells", "nodes")]
    # At higher orders, a fourth derivative on so fine a grid would show only rounding.
    measure(courant, replace(geometry, cells=128) if order == 2 else geometry, order, problems)


@pytest.mark.parametrize(
    ("geometry", "order"),
    cases(dict.fromkeys((2, 4, 6, 8), "box, stretched box, sector, torus")),
    ids=str,
)
def test_vector_calculus(courant, geometry, order):
    of_numbers = OF_NUMBERS + ["curl(u)"] * (len(geometry.axes) == 2)
    problems = [
        pointwise(place, "u on {} = number", of_numbers) for place in geometry.places("cells", "nodes")
    ]
    problems += [
        pointwise(place, "v on {} = vector", OF_VECTORS) for place in geometry.places("faces", "edges")
    ]
    measure(courant, replace(geometry, cells=40 if geometry.walls else 24), order, problems)

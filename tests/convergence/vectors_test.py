"""Vectors on faces and edges: viscosity, elasticity, sound and light between walls."""

import pytest
import sympy as sp
from geometries import cases
from manufactured import Problem, assert_orders, errors_of, measure, preamble, written


def viscous(place, condition):
    text = f"field v on {place} = vector\ndt(v) = laplacian(v) + ...\non boundary: {condition} = ..."
    return Problem(f"{condition} on {place}", text)


def elastic(place, condition):
    text = f"""
        field v on {place} = vector
        let stress = grad(v) + transpose(grad(v))
        dt(v) = div(stress)/2 + ...
        on x.min, y.max: v = ...
        on {condition}: stress*normal = ...
        """
    return Problem(f"traction on {condition}, {place}", text)


def sound(condition):
    text = f"""
        field p = number
        field v on faces = vector
        dt(p) = -div(v) + ...
        dt(v) = -grad(p) + ...
        on boundary: {condition} = ...
        """
    return Problem(f"sound, {condition}", text)


def wave(place, condition):
    text = f"field u on {place} = number\ndtt(u) = laplacian(u) + ...\non boundary: {condition} = ..."
    return Problem(f"wave, {condition} on {place}", text)


LIGHT = Problem(
    "light",
    """
    field E on edges = vector
    field B = number
    dt(E) = curl(B) + ...
    dt(B) = -curl(E) + ...
    on x.min, x.max: E[1] = ...
    on y.min, y.max: E[0] = ...
    """,
)


@pytest.mark.parametrize(
    ("geometry", "order"),
    cases({2: "box, bead, sector, cylinder, disc", 4: "box, rod, bead, disc"}),
    ids=str,
)
def test_viscosity(courant, geometry, order):
    problems = [viscous(place, "v") for place in geometry.places("faces", "edges")]
    if geometry.name == "box":
        problems += [viscous("faces", "dn(v)"), viscous("cells", "v")]
    measure(courant, geometry, order, problems, "0.02 with rk4")


@pytest.mark.parametrize(("geometry", "order"), cases({2: "box", 4: "box"}), ids=str)
def test_traction(courant, geometry, order):
    problems = [elastic(place, "x.max, y.min") for place in ("faces", "cells")]
    measure(courant, geometry, order, problems, "0.02 with rk4")


@pytest.mark.parametrize(
    ("geometry", "order"), cases({2: "box, bead, ball", 4: "box, rod", 8: "line"}), ids=str
)
def test_waves(courant, geometry, order):
    problems = [sound("dot(v, normal)"), sound("p")]
    problems += [wave(place, c) for place in geometry.places("cells", "nodes") for c in ("u", "dn(u)")]
    if "box" in geometry.name:
        problems.append(LIGHT)
    measure(
        courant,
        geometry,
        order,
        problems,
        "0.3 with rk4" if geometry.name == "ball" else "0.5 step 0.1/n with rk4",
        in_mean=True,
    )


@pytest.mark.parametrize(
    ("geometry", "order"), cases(dict.fromkeys((2, 4), "sector, piece of a shell")), ids=str
)
def test_divergence_of_a_matrix_on_a_curved_grid(courant, geometry, order):
    """Against identities that hold in any coordinates, whose right sides need no such divergence."""
    v = sp.Matrix([sp.exp((sum(geometry.axes) + axis) / 4) for axis in geometry.axes])
    exact = {
        "div(grad(v))": geometry.laplacian(v),
        "div(transpose(grad(v)))": geometry.grad(geometry.div(v)),
        "div(outer(v, v))": geometry.along(v, v) + v * geometry.div(v),
    }
    model = preamble(geometry, order) + f"field v on faces = {written(v)}\n"
    for i, (name, value) in enumerate(exact.items()):
        model += f"field d{i} on faces = {name} - {written(value)}\n"
        model += f'print "{name} | {{max(max(abs(part)) for part in d{i}):.6e}}"\n'
    cells = 32
    assert_orders(*errors_of(courant, model, [f"n={cells}", f"n={2 * cells}"]), lambda _: order)

"""No mode may grow, however slowly.

A run shows a weak instability only after a very long time, and its integrator may hide one by damping. So the
matrix of each linear problem is recovered from its rates at random states, and its eigenvalues are examined.
"""

import netCDF4
import numpy as np
import pytest
from geometries import cases, named
from manufactured import KNOWN_LIMIT, preamble

DRAWS = 360
ROUNDING = 1e-6  # a repeated eigenvalue is found only to the square root of the precision


def growth_rates(courant, geometry, order, cells, problems):
    """Gives each problem's largest growth rate, as a fraction of the rate of its fastest mode."""
    model = preamble(geometry, order)
    draws, items = [], {}
    for index, (label, (states, text)) in enumerate(problems.items()):
        model += text.replace("$", str(index)) + "\n"
        items[label] = [state.replace("$", str(index)) for state in states]
        draws += items[label]
    saved = ", ".join(f"value{i} = {state}, rate{i} = dt({state})" for i, state in enumerate(draws))
    assigned = "; ".join(f"{state} = gaussian()" for state in draws)
    model += f'at start {{ repeat {DRAWS} {{ {assigned}; save {saved} to "rates.nc" }} }}\n'
    courant.run(model, "--threads", 1, "--set", f"n={cells}")
    with netCDF4.Dataset(courant.folder / "rates.nc") as file:
        file.set_auto_mask(False)

        def columns(kind, states):
            return np.hstack([file[f"{kind}{draws.index(s)}"][:].reshape(DRAWS, -1) for s in states])

        return {
            label: growth(columns("value", states), columns("rate", states))
            for label, states in items.items()
        }


def growth(values, rates):
    is_free = np.nan_to_num(rates).any(axis=0)
    count = is_free.sum() + 20
    assert 20 < count <= DRAWS
    matrix = np.linalg.lstsq(values[:count, is_free], rates[:count, is_free])[0]
    eigenvalues = np.linalg.eigvals(matrix)
    return eigenvalues.real.max() / abs(eigenvalues).max()


def diffusion(place, rate, condition):
    return ["u$"], f"field u$ on {place}\ndt(u$) = {rate}\non boundary: {condition} = 0"


def wave(place, operator, conditions):
    return ["u$", "dt(u$)"], f"field u$ on {place}\ndtt(u$) = {operator}\non boundary {{ {conditions} }}"


def sound(geometry, condition):
    parts = [f"v$[{i}]" for i in range(len(geometry.axes))]
    fields = f"field p$\nfield v$ on faces = {[0] * len(parts)}"
    return ["p$", *parts], f"{fields}\ndt(p$) = -div(v$)\ndt(v$) = -grad(p$)\non boundary: {condition} = 0"


def transport(scheme, outflow):
    text = (
        f"field u$\ndt(u$) = -advect(u$, [1], scheme = {scheme})\non x.min: u$ = 0\non x.max: {outflow} = 0"
    )
    return ["u$"], text


def linear_problems(geometry):
    flux = "field u$\nlet J$ = -grad(u$)\ndt(u$) = -div(J$)\non boundary: dot(J$, normal) = 0"
    problems = {"flux": (["u$"], flux)}
    for condition in ("u$", "dn(u$)"):
        problems[f"wave, {condition}"] = wave("cells", "laplacian(u$)", f"{condition} = 0")
        for place in geometry.places("cells", "nodes"):
            rate = f"div((1 + {geometry.axes[0]}^2)*grad(u$))"
            problems[f"heat, {condition} on {place}"] = diffusion(place, rate, condition)
    if geometry.level is None:
        problems["sound"] = sound(geometry, "dot(v$, normal)")
    if geometry.name == "line":
        problems |= {scheme: transport(scheme, "dn(u$)") for scheme in ("centered", "upwind1", "upwind3")}
        for ends in ("u$ = 0; dn(u$) = 0", "u$ = 0; dxx(u$) = 0", "dn(u$) = 0; dxxx(u$) = 0"):
            problems[f"beam, {ends}"] = wave("cells", "-dxxxx(u$) - u$", ends)
    return problems


def assert_no_growth(courant, geometry, order, problems):
    cells = 24 if len(geometry.axes) == 1 else 10
    rates = growth_rates(courant, geometry, order, cells, problems)
    assert {label: rate for label, rate in rates.items() if rate > ROUNDING} == {}


@pytest.mark.parametrize(
    ("geometry", "order"),
    cases(
        {
            2: "line, squeezed line, bead, ball, pierced box",
            4: "line, stretched line, rod, stretched rod, bead, ball, disc",
            8: "line, rod",
        }
    ),
    ids=str,
)
def test_no_mode_grows(courant, geometry, order):
    assert_no_growth(courant, geometry, order, linear_problems(geometry))


ABOVE_ORDER_TWO = [2, pytest.param(4, marks=KNOWN_LIMIT)]


@pytest.mark.parametrize("order", ABOVE_ORDER_TWO)
def test_sound_with_a_given_pressure(courant, order):
    (line,) = named("line")
    assert_no_growth(courant, line, order, {"sound": sound(line, "p$")})


@pytest.mark.parametrize("order", ABOVE_ORDER_TWO)
def test_a_value_where_the_flow_leaves(courant, order):
    (line,) = named("line")
    assert_no_growth(courant, line, order, {"upwind3": transport("upwind3", "u$")})

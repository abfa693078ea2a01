"""No mode may grow, however slowly.

A run shows a weak instability only after a very long time, and its integrator may hide one by damping. So the
matrix of each linear problem is recovered from its rates at random states, and its eigenvalues are examined.
"""

from itertools import product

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


def transport(scheme, outflow, place="cells", wind="1", peclet=None):
    damping = f" + dxx(u$)/n/{peclet}" if peclet else ""
    text = (
        f"field u$ on {place}\ndt(u$) = -advect(u$, [{wind}], scheme = {scheme}){damping}\non x.min: u$ = 0"
    )
    return ["u$"], text + (f"\non x.max: {outflow} = 0" if outflow else "")


def pair(place, conditions):
    fields = f"field a$ on {place}\nfield b$ on {place}"
    return ["a$", "b$"], f"{fields}\ndt(a$) = dxx(a$)\ndt(b$) = 2*dxx(b$)\non boundary {{ {conditions} }}"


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


@pytest.mark.parametrize(
    ("geometry", "order"),
    [
        *cases({2: "line, bead, ball", 4: "line, stretched line, rod, box, sector, tube", 8: "line, rod"}),
        *(pytest.param(geometry, 4, marks=KNOWN_LIMIT) for geometry in named("bead, ball, disc")),
    ],
    ids=str,
)
def test_sound_with_a_given_pressure(courant, geometry, order):
    problems = {condition: sound(geometry, condition) for condition in ("p$", "p$ - dot(v$, normal)/10")}
    assert_no_growth(courant, geometry, order, problems)


LINES = cases(dict.fromkeys((2, 4, 6, 8), "line, graded line, narrowing line"))
OUTFLOWS = ("u$", "dn(u$)", "dn(u$) + 100*u$")


@pytest.mark.parametrize(("geometry", "order"), LINES, ids=str)
def test_transport(courant, geometry, order):
    problems = {}
    for scheme, outflow, wind in product(
        ("centered", "upwind1", "upwind3"), OUTFLOWS, ("1", "1 + x", "2 - x")
    ):
        if order > 2 or scheme != "centered" or outflow == "dn(u$)":  # the rest draw a warning
            problems[f"{scheme}, {outflow}, in {wind}"] = transport(scheme, outflow, wind=wind)
    problems |= {scheme: transport(scheme, None) for scheme in ("centered", "upwind3")}
    problems |= {
        f"{outflow} on nodes": transport("upwind3", outflow, "nodes")
        for outflow in OUTFLOWS[: 3 if order > 2 else 2]
    }
    assert_no_growth(courant, geometry, order, problems)


@pytest.mark.parametrize(("geometry", "order"), LINES, ids=str)
def test_transport_with_little_diffusion(courant, geometry, order):
    kinds = [
        kind
        for kind in product(OUTFLOWS, ("cells", "nodes"), (3, 6, 12, 100))
        if kind[:2] != (OUTFLOWS[2], "nodes")  # the next test has these
    ]
    problems = {str(kind): transport("upwind3", *kind[:2], peclet=kind[2]) for kind in kinds}
    assert_no_growth(courant, geometry, order, problems)


@KNOWN_LIMIT
@pytest.mark.parametrize("order", [2, 4])
def test_a_strong_robin_condition_on_an_outlet_node(courant, order):
    problems = {
        peclet: transport("upwind3", OUTFLOWS[2], "nodes", peclet=peclet) for peclet in (3, 6, 12, 100)
    }
    assert_no_growth(courant, *named("line"), order, problems)


@pytest.mark.parametrize(("geometry", "order"), LINES, ids=str)
def test_beams_and_coupled_conditions(courant, geometry, order):
    ends = [("u$", "dn(u$)"), ("u$", "dxx(u$)"), ("dn(u$)", "dxxx(u$)"), ("dxx(u$)", "dxxx(u$)")]
    couplings = [
        "a$ = 2*b$; b$ = 2*a$",
        "a$ = b$; 2*dn(b$) = -dn(a$)",
        "dn(a$) = 1000*(b$ - a$); 2*dn(b$) = 1000*(a$ - b$)",
    ]
    problems = {}
    for place in ("cells", "nodes"):
        problems |= {
            f"{a}, {b} on {place}": wave(place, "-dxxxx(u$) - u$", f"{a} = 0; {b} = 0") for a, b in ends
        }
        problems |= {f"{coupling} on {place}": pair(place, coupling) for coupling in couplings}
    assert_no_growth(courant, geometry, order, problems)


@pytest.mark.parametrize(
    ("geometry", "order"), cases({2: "box, stretched box", 4: "box, stretched box"}), ids=str
)
def test_plates(courant, geometry, order):
    """The second condition of each has differences along the wall."""
    edges = ("u$ = 0; laplacian(u$) = 0", "dn(u$) = 0; dn(laplacian(u$)) = 0")
    problems = {
        f"{edge} on {place}": wave(place, "-laplacian(laplacian(u$)) - u$", edge)
        for edge, place in product(edges, ("cells", "nodes"))
    }
    assert_no_growth(courant, geometry, order, problems)

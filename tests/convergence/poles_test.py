"""Grids that close on themselves: a disc, a cylinder with its axis, and a ball.

Every error here is the largest at any point. An operator that divides a difference along an angle by the
distance from a pole divides its error too, so that is weighed by the distance. A solution needs no weight.
"""

from dataclasses import replace

import pytest
import sympy as sp
from geometries import POLAR, SPHERICAL, Geometry, cases, named, phi, r, theta, z
from manufactured import KNOWN_LIMIT, Problem, assert_orders, errors_of, measure, preamble
from stability_test import ROUNDING, growth_rates

_plane = (r * sp.cos(theta), r * sp.sin(theta))
_turn = "0..2*pi cells 2*n periodic"
STRETCHED_DISC = Geometry(
    "stretched disc",
    f"polar r in 0..1 cells n/2 mapped (2*r + r^2)/3, theta in {_turn}",
    POLAR,
    _plane,
    ("r.max",),
)
DRUM = Geometry(
    "drum",
    f"cylindrical r in 0..1 cells n/2, theta in {_turn}, z in 0..1 cells n/2",
    POLAR,
    (_plane[0] / 2, _plane[1] / 2, z / 2),
    ("r.max", "z.min", "z.max"),
)
SHELL = Geometry(
    "shell",
    f"spherical r in 1..1.5 cells n/2, theta in 0..pi cells n, phi in {_turn}",
    SPHERICAL,
    (r * sp.sin(theta) * sp.cos(phi) / 2, r * sp.cos(theta) / 2),
    ("r.min", "r.max"),
)
DISC, CYLINDER, BALL = named("disc, cylinder, ball")

# For each operator, the weight of its error on each grid.
GRIDS = ("disc", "cylinder", "ball", "shell")
WEIGHTS = {
    "grad(u)": ("1", "1", "1", "1"),
    "dot(grad(u), grad(u))": ("1", "1", "1", "1"),
    "advect(u, wind, scheme = centered)": ("1", "1", "1", "1"),
    "laplacian(u)": ("r", "1", "r^2", "sin(theta)"),
    "div(k*grad(u))": ("r", "1", "r^2", "sin(theta)"),
    "div(v)": ("r", "1", "r^2", "sin(theta)"),
    "curl(v)": ("r", "1", "r", "sin(theta)"),
    "grad(v)": ("r", "1", "r", "sin(theta)"),
    "advect(v, v, scheme = centered)": ("r", "1", "r", "sin(theta)"),
    "laplacian(v)": ("r^2", "r", "r^2*sin(theta)", "sin(theta)^2"),
}


def operators_on(grid):
    checks = [f"check {weights[GRIDS.index(grid)]}*{operator}" for operator, weights in WEIGHTS.items()]
    return Problem("operator", "\n".join(["field u = number", "field v on faces = k*wind", *checks]))


@pytest.mark.parametrize(
    ("geometry", "order"),
    [
        *((geometry, order) for geometry in (DISC, CYLINDER, BALL) for order in (2, 4, 6, 8)),
        *((geometry, order) for geometry in (STRETCHED_DISC, DRUM, SHELL) for order in (2, 4)),
    ],
    ids=str,
)
def test_operators(courant, geometry, order):
    like = "disc" if geometry.frame is POLAR else geometry.name
    cells = 80 if len(geometry.axes) == 2 else 24
    measure(courant, replace(geometry, cells=cells), order, [operators_on(like)])


@KNOWN_LIMIT
def test_a_radial_part_taken_at_cells_beside_a_stretched_wall(courant):
    """At order 2 the cells are reflected in the wall, and a wide difference straddles that kink."""
    text = "field v on faces = vector\ncheck r^2*laplacian(v)"
    measure(courant, replace(STRETCHED_DISC, cells=128), 2, [Problem("operator", text)])


HEAT = Problem("heat", "field u = number\ndt(u) = div(k*grad(u)) + ...\non boundary: u = ...\ncheck u")
VISCOSITY = "field v on faces = vector\ndt(v) = laplacian(v) + ...\non boundary: v = ..."


@pytest.mark.parametrize(
    ("geometry", "order"),
    [*cases(dict.fromkeys((2, 4), "disc, cylinder, ball")), (CYLINDER, 8), (STRETCHED_DISC, 2)],
    ids=str,
)
def test_solutions(courant, geometry, order):
    # At the very centre of a ball a vector's error has a factor log(n), so its mean square is measured.
    viscosity = Problem("viscosity", VISCOSITY + "\ncheck v" * (geometry is not BALL))
    if geometry.frame is POLAR:  # wide cells around the pole allow long steps
        geometry = replace(geometry, text=geometry.text.replace("2*n", "n"))
    cells = {"cylinder": 40, "ball": 12}.get(geometry.name, 16)
    until = 0.05 if geometry.frame is POLAR else 0.02
    measure(courant, replace(geometry, cells=cells), order, [HEAT, viscosity], f"{until} with rk4")


@pytest.mark.parametrize("order", [2, 4, 6, 8])
@pytest.mark.parametrize("geometry", [DISC, STRETCHED_DISC, CYLINDER, BALL], ids=str)
def test_no_mode_of_a_vector_grows(courant, geometry, order):
    if geometry.frame is POLAR:
        geometry = replace(geometry, text=geometry.text.replace("n/2", "n").replace("2*n", "n"))
    model = "field v$ on faces\ndt(v$) = laplacian(v$)\non boundary: v$ = [0, 0]"
    rates = growth_rates(courant, geometry, order, 12, {"viscosity": (["v$[0]", "v$[1]"], model)})
    assert rates["viscosity"] < ROUNDING


# ---- Numbers that are odd about an axis of symmetry ----

SWIRLS = {
    "cylinder": ("r*exp(z + r^2/2 + t)", "laplacian(w) - w/r^2", "dr(dr(r*w)/r)"),
    "ball": (
        "r*sin(theta)*exp(r*cos(theta)/2 + t)",
        "laplacian(w) - w/(r*sin(theta))^2",
        "laplacian(w) - w/r^2/sin(theta)^2",
    ),
}


@pytest.mark.parametrize(
    ("geometry", "order"), cases({2: "cylinder", 4: "cylinder, ball", 8: "cylinder"}), ids=str
)
def test_swirl(courant, geometry, order):
    swirl, *rates = SWIRLS[geometry.name]
    problems = [
        Problem(f"form {i}", f"field w = {swirl}\ndt(w) = {rate} + ...\non boundary: w = ...\ncheck w")
        for i, rate in enumerate(rates)
    ]
    problems.append(Problem("still", f"field w = {swirl.replace(' + t', '')}\ncheck grad(w)"))
    measure(
        courant, replace(geometry, cells=12 if geometry is BALL else 40), order, problems, "0.01 with rk4"
    )


# ---- A blob that a uniform wind carries over the pole ----

SCHEMES = {"upwind1": 1, "upwind3": 3, "weno5": 5}


@pytest.mark.parametrize("order", [2, 4, 6])
def test_transport_over_the_pole(courant, order):
    model = preamble(DISC, order)
    model += "let east = [cos(theta), -sin(theta)]\nlet north = [sin(theta), cos(theta)]\n"
    model += "let blob = exp(-4*((r*cos(theta) - t + 0.2)^2 + (r*sin(theta) - 0.2)^2))\n"
    model += "let arrow = blob*(east + 2*north)\n"
    for scheme in SCHEMES:
        forms = {"u": ("blob", "", f"advect($, east, scheme = {scheme})")}
        forms["v"] = ("arrow", "on faces", f"advect($, east, scheme = {scheme})")
        if order == 2:
            forms["q"] = ("blob", "", f"div(upwind($, east, scheme = {scheme}))")
        for name, (exact, place, rate) in forms.items():
            error = "abs($ - blob)" if exact == "blob" else "max(abs($[0] - arrow[0]), 0)"
            text = f"field $ {place} = {exact}\ndt($) = -{rate}\non boundary: $ = {exact}\n"
            text += f'print "{scheme} $ | {{max({error}*(r < 0.5)):.6e}}"\n'
            model += text.replace("$", f"{name}_{scheme}")
    model += "integrate to 0.4 with rk4\n"
    errors = errors_of(courant, model, ["n=32", "n=64"])
    assert_orders(*errors, lambda label: min(SCHEMES[label.split()[0]], order, 4))

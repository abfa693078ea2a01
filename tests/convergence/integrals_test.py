"""Integrals, samples and point sources against closed forms; what is conserved; and very small grids."""

import pytest
import sympy as sp
from geometries import cases, r, theta, x, y, z
from manufactured import assert_orders, errors_of, preamble, written

# For each geometry: a function, its domain and the volume element.
INTEGRANDS = {
    "box": (sp.exp(x + y / 2), [(x, 0, 1), (y, 0, 1.5)], 1),
    "stretched box": (sp.exp(x + y / 2), [(x, 0, sp.sinh(1)), (y, 0, 1.25)], 1),
    "cylinder": (sp.exp(r**2 / 2 + z), [(r, 0, 1), (z, 0, 1)], 2 * sp.pi * r),
    "sector": (sp.exp(r + theta), [(r, 1, 2), (theta, 0, 0.7)], r),
}


@pytest.mark.parametrize(("geometry", "order"), cases(dict.fromkeys((2, 4), ", ".join(INTEGRANDS))), ids=str)
def test_integrals_and_samples(courant, geometry, order):
    f, limits, element = INTEGRANDS[geometry.name]
    (first, low, high), (second, _, top) = limits
    total = sp.integrate(sp.expand(f * element), *limits)
    exact = {
        "integral(u)": total,
        "mean(u)": total / sp.integrate(element, *limits),
        f"integral(u, over = {first}.max)": sp.integrate((f * element).subs(first, high), limits[1]),
        f"integral(dn(u), over = {first}.max)": sp.integrate(
            (f.diff(first) * element).subs(first, high), limits[1]
        ),
    }
    model = preamble(geometry, order) + f"field u = {written(f)}\n"
    model += "".join(
        f'print "{name} | {{abs({name} - {float(value)!r})}}"\n' for name, value in exact.items()
    )
    # Each cell samples at some other point, so that the worst offset from the grid is always among them.
    point = {
        first: low + (high - low) * sp.sin(97 * first + 31 * second) ** 2,
        second: top * sp.cos(53 * first + 71 * second) ** 2,
    }
    there = written(f.subs(point, simultaneous=True))
    model += (
        f'print "sample | {{mean(abs(u({written(point[first])}, {written(point[second])}) - {there}))}}"\n'
    )
    assert_orders(*errors_of(courant, model, ["n=32", "n=64"]), lambda _: order)


@pytest.mark.parametrize(
    ("geometry", "order"), cases({2: "stretched box, ball, pierced box", 4: "torus"}), ids=str
)
def test_conservation(courant, geometry, order):
    first, second = geometry.axes
    walls = "on boundary: dn(u) = 0" if geometry.walls else ""
    model = f"""
        field u = 2 + sin(3*{first} + {second}) + delta([0.1, 0.3])/10
        dt(u) = div((1 + sin({first})^2)*grad(u))
        {walls}
        var total = integral(u)
        var peak = max(u)
        integrate to 0.01 with rk4
        expect integral(u) == total within 1e-11
        expect max(u) < peak
        """
    courant.run(preamble(geometry, order) + "\n".join(map(str.strip, model.splitlines())), "--threads", 1)


@pytest.mark.parametrize(("cells", "order"), [(1, 2), (2, 2), (3, 2), (1, 4), (2, 4), (3, 4)])
def test_small_grids_work_or_are_refused(courant, cells, order):
    model = f"""
        option order = {order}
        grid x in 0..1 cells {cells}, y in 0..1 cells {cells} periodic
        field u
        dt(u) = laplacian(u)
        on boundary: u = 1 + x
        integrate to 5 with rk4
        expect u == 1 + x within 1e-6
        """
    is_enough = order == 2 or cells == 3
    result = courant.run(model, "--threads", 1, status=0 if is_enough else 2)
    assert is_enough or "use more cells" in result.stderr

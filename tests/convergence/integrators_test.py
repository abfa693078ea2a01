"""Each integrator, on forced nonlinear equations whose solutions are chosen beforehand."""

import pytest
import sympy as sp
from geometries import t
from manufactured import assert_orders, errors_of, written

RUNGE_KUTTA = {"euler": 1, "midpoint": 2, "heun": 2, "ssprk3": 3, "bs3": 3, "rk4": 4, "dopri5": 5}
IMPLICIT = {"backward_euler": 1, "crank_nicolson": 2, "trbdf2": 2, "esdirk4": 4}
IMEX = {"imex_euler": 1, "imex2": 2, "imex4": 4}
SYMPLECTIC = {"symplectic_euler": 1, "verlet": 2, "leapfrog": 2, "yoshida4": 4}
EXACT = 1 + sp.sin(2 * t + 1)


def measure(courant, method, order, damping):
    force = EXACT.diff(t, 2) + damping * EXACT.diff(t) + sp.sin(EXACT)
    friction = f" - {damping}*dt(q)" if damping else ""
    model = f"""
        param n = 1
        var q = {written(EXACT)}
        at start: dt(q) = {written(EXACT.diff(t))}
        dtt(q) = implicit(-sin(q)){friction} + {written(force)}
        integrate to 2 step 1/n with {method}
        print "{method} | {{abs(q - ({written(EXACT)})) + abs(dt(q) - ({written(EXACT.diff(t))}))}}"
        """
    assert_orders(*errors_of(courant, model, ["n=20", "n=40"]), lambda _: order)


@pytest.mark.parametrize(("method", "order"), (RUNGE_KUTTA | IMPLICIT | IMEX).items())
def test_runge_kutta(courant, method, order):
    measure(courant, method, order, damping=1)


@pytest.mark.parametrize("damping", [0, 1])
@pytest.mark.parametrize(("method", "order"), SYMPLECTIC.items())
def test_symplectic(courant, method, order, damping):
    measure(courant, method, order, damping)


@pytest.mark.parametrize(
    ("method", "order"), [("gsl_rkf45", 5), ("gsl_rkck", 5), ("gsl_rk8pd", 8), ("gsl_rk4imp", 4)]
)
def test_gsl(courant, method, order):
    """These take no given step, so a cap sets it, under a tolerance that is too loose to matter."""
    # The implicit one ends Newton's method at that tolerance too, which is exact only for a linear equation.
    pull, exact_pull = ("q", EXACT) if method == "gsl_rk4imp" else ("sin(q)", sp.sin(EXACT))
    force = EXACT.diff(t) + exact_pull
    model = f"""
        param n = 1
        var q = {written(EXACT)}
        dt(q) = -{pull} + {written(force)}
        var worst = 0
        every 2: worst = max(worst, abs(q - ({written(EXACT)})))
        integrate to 20 with {method}(tolerance = 0.1, absolute = 0.1, max_step = 1/n)
        print "{method} | {{worst:.6e}}"
        """
    coarse = 2 if order > 5 else 16
    assert_orders(*errors_of(courant, model, [f"n={coarse}", f"n={2 * coarse}"]), lambda _: order)


@pytest.mark.parametrize(("method", "order"), (RUNGE_KUTTA | IMPLICIT | IMEX).items())
def test_with_a_multiplier(courant, method, order):
    """A point is kept on a circle that swells, by a force whose direction turns with it."""
    radius, angle, push = 1 + sp.sin(t) / 4, t + sp.sin(2 * t) / 3, sp.cos(t)
    path = [radius * sp.cos(angle), radius * sp.sin(angle)]
    forces = [path[0].diff(t) + push * path[0] + path[1] ** 2, path[1].diff(t) + push * path[1] - path[0]]
    model = f"""
        param n = 1
        let exact = [{written(path[0])}, {written(path[1])}]
        var q = exact
        var p
        dt(q) = -p*q + implicit([-q.y^2, q.x]) + [{written(forces[0])}, {written(forces[1])}]
        solve p with direct(tolerance = 1e-14): norm(q) = {written(radius)}
        integrate to 2 step 1/n with {method}
        print "state | {{norm(q - exact):.6e}}"
        print "multiplier | {{abs(p - ({written(push)})):.6e}}"
        """
    assert_orders(*errors_of(courant, model, ["n=16", "n=32"]), lambda _: order)

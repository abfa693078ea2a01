"""The workloads in py-pde, compiled by Numba, with threads. peer.py gives the usage.

It has no Laplacian of order 8 and no staggered fields, so it sits out the 3D models. Compiling takes far
longer than stepping, and only one core, so the benchmark starts these processes side by side beforehand:
each prints an empty line when it has compiled, and waits for one before it steps.
"""

import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pde
from peer import Array, Simulation, mean_product, serve
from schemes import SCHEMES, Scheme


@dataclass(frozen=True)
class Problem:
    equation: Any
    fields: str  # a letter for each
    solver: Any
    dt: float = 1


class GrayScott(pde.PDEBase):  # type: ignore[misc]
    """A class with its own rates, which the manual gives as faster than an equation in text."""

    def make_evolution_rate(self, state: Any, backend: Any) -> Callable[[Array, float], Array]:
        laplace = state.grid.make_operator("laplace", bc="periodic", backend=backend)

        def rates(data: Array, t: float) -> Array:
            u, v = data[0], data[1]
            result = np.empty_like(data)
            result[0] = 0.16 * laplace(u) - u * v * v + 0.035 * (1 - u)
            result[1] = 0.08 * laplace(v) + u * v * v - 0.095 * v
            return result

        return rates

    def evolution_rate(self, state: Any, t: float = 0) -> Any:
        u, v = state
        result = state.copy()
        reaction = u.data * v.data * v.data
        result[0].data = 0.16 * u.laplace("periodic").data - reaction + 0.035 * (1 - u.data)
        result[1].data = 0.08 * v.laplace("periodic").data + reaction - 0.095 * v.data
        return result


def problems() -> dict[str, Problem]:
    return {
        "heat": Problem(pde.DiffusionPDE(0.2, bc={"value": 0}), "u", pde.EulerSolver),
        "gray_scott": Problem(GrayScott(), "uv", pde.EulerSolver),
        "gray_scott_rk4": Problem(GrayScott(), "uv", pde.RungeKuttaSolver),
        # Its built-in equation has a mobility of 1, so the step stands in for the model's.
        "cahn_hilliard": Problem(pde.CahnHilliardPDE(), "c", pde.EulerSolver, dt=0.02),
    }


class PyPdeSimulation:
    def __init__(self, problem: Problem, scheme: Scheme, n: int) -> None:
        grid = pde.UnitGrid([n, n], periodic=scheme.wall_sign is None)
        self.fields = {name: pde.ScalarField(grid, label=name) for name in problem.fields}
        for name, field in self.fields.items():
            scheme.starts[name].fill(field.data)
        first, *others = self.fields.values()
        self.state = pde.FieldCollection([first, *others]) if others else first
        self.stepper = problem.solver(problem.equation, backend="numba").make_stepper(self.state, problem.dt)
        self.dt = problem.dt

    def take_first_step(self) -> None:
        self.advance(1)

    def advance(self, steps: int) -> float:
        start = time.perf_counter()
        self.stepper(self.state, 0.0, float(steps * self.dt))
        return time.perf_counter() - start

    def answer(self) -> float:
        fields = list(self.fields.values())
        return mean_product(fields[0].data, fields[-1].data)


def simulations(name: str, n: int) -> Iterator[tuple[str, Simulation]]:
    pde.config["backend.numba.multithreading"] = "always"
    simulation = PyPdeSimulation(problems()[name], SCHEMES[name][0], n)
    print(flush=True)
    if sys.stdin.readline():
        yield "Numba", simulation


if __name__ == "__main__":
    serve(simulations)

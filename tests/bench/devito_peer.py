"""The workloads in Devito.

devito_peer.py WORKLOAD N COUNT TUNING    prints the seconds that the steps took, and the model's answer
"""

import sys
from dataclasses import dataclass
from typing import Any

import devito
import numpy as np

# Devito does not block a 2D loop unless asked to, and which way is faster depends on the machine.
TUNINGS: dict[str, dict[str, int]] = {
    "plain": {},
    "blocked": {"blockinner": True},
    "blocked-static": {"blockinner": True, "par-dynamic-work": 10**6},
}


@dataclass(frozen=True)
class Problem:
    updates: list[Any]
    periodic: bool  # or else zero on the walls
    starts: dict[Any, tuple[float, float]]  # each field's base value, and the amplitude of its noise
    answer: tuple[Any, Any]  # the mean of the product of these two fields


def new_field(name: str, grid: Any) -> Any:
    return devito.TimeFunction(name=name, grid=grid, space_order=2, time_order=1)


def heat(grid: Any) -> Problem:
    u = new_field("u", grid)
    updates = [devito.Eq(u.forward, u + 0.2 * u.laplace)]
    return Problem(updates, periodic=False, starts={u: (0, 1)}, answer=(u, u))


def gray_scott(grid: Any) -> Problem:
    u, v = new_field("u", grid), new_field("v", grid)
    updates = [
        devito.Eq(u.forward, u + 0.16 * u.laplace - u * v**2 + 0.035 * (1 - u)),
        devito.Eq(v.forward, v + 0.08 * v.laplace + u * v**2 - 0.095 * v),
    ]
    return Problem(updates, periodic=True, starts={u: (0.5, 0.1), v: (0.25, 0.1)}, answer=(u, v))


def ghosts(problem: Problem, grid: Any, time: Any) -> list[Any]:
    """Fills the halo at one time level. Placed after the updates, it lets Devito fuse them in one loop."""
    (x, y), n = grid.dimensions, grid.shape[0]
    sign, sides = (1, [(-1, n - 1), (n, 0)]) if problem.periodic else (-1, [(-1, 0), (n, n - 1)])
    lines = [(field, ghost, source) for field in problem.starts for ghost, source in sides]
    return [
        *(devito.Eq(field[time, x, ghost], sign * field[time, x, source]) for field, ghost, source in lines),
        *(devito.Eq(field[time, ghost, y], sign * field[time, source, y]) for field, ghost, source in lines),
    ]


def start(problem: Problem, grid: Any) -> None:
    j, i = np.ogrid[: grid.shape[0], : grid.shape[1]]
    noise = (7 * i * i + 13 * j * j + 3 * i * j) % 101 / 101  # the same as workloads.NOISE
    for field, (base, amplitude) in problem.starts.items():
        field.data[0] = base + amplitude * noise
    devito.Operator(ghosts(problem, grid, 0)).apply()


def main(name: str, n: int, count: int, tuning: str) -> None:
    devito.configuration["language"] = "openmp"
    devito.configuration["log-level"] = "ERROR"
    devito.configuration["first-touch"] = True
    grid = devito.Grid(shape=(n, n), extent=(n - 1, n - 1), dtype=np.float64)
    problem = {"heat": heat, "gray_scott": gray_scott}[name](grid)
    equations = problem.updates + ghosts(problem, grid, grid.stepping_dim + 1)
    operator = devito.Operator(equations, subs=grid.spacing_map, opt=("advanced", TUNINGS[tuning]))

    # The first call compiles, and touches all the memory.
    operator.apply(time_M=1)
    start(problem, grid)
    # Tuning runs on a copy of the fields, and is left out of the times that the operator reports.
    sections = operator.apply(time_M=count - 1, autotune=("aggressive", "preemptive"))
    a, b = (field.data[count % 2] for field in problem.answer)
    print(sum(section.time for section in sections.values()), float(np.mean(a * b)))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), sys.argv[4])

"""The workloads in Devito: one operator with OpenMP holds the whole time loop. peer.py gives the usage."""

import math
import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import devito
import numpy as np
from peer import Array, Simulation, serve
from schemes import SCHEMES, Expression, Offset, Scheme, start_from_rest


@dataclass(frozen=True)
class Tuning:
    name: str
    block: tuple[int, ...] = ()
    is_autotuned: bool = False

    @property
    def is_blocked(self) -> bool:
        return self.is_autotuned or bool(self.block)

    @property
    def options(self) -> dict[str, int]:
        """Devito blocks a 2D loop only if asked to. A static schedule keeps a block on one core's cache."""
        return {} if self.is_autotuned else {"blockinner": self.is_blocked, "par-dynamic-work": 10**6}


class DevitoSimulation:
    def __init__(self, scheme: Scheme, n: int, tuning: Tuning) -> None:
        self.scheme, self.n, self.tuning = scheme, n, tuning
        self.grid = devito.Grid(shape=(n,) * scheme.axes, dtype=scheme.dtype)
        self.fields = {name: self.new_field(name) for name in scheme.starts}
        self.written: set[str] = set()  # by the sweeps so far in the step
        self.ghost_axes = self.axes_for_ghosts()
        self.operator = devito.Operator(self.step_equations(), opt=("advanced", tuning.options))
        self.blocks: dict[str, int] = {}
        self.steps = 0

    def new_field(self, name: str) -> Any:
        copies = devito.Buffer(2 if name in self.scheme.doubled else 1)
        return devito.TimeFunction(name=name, grid=self.grid, space_order=self.scheme.reach, save=copies)

    def axes_for_ghosts(self) -> list[Any]:
        """Devito merges loops over the same axes, which suits whole rows, but it cannot then block them."""
        if not self.tuning.is_blocked:
            return list(self.grid.dimensions)
        return [devito.SubDimension.middle(f"along_{axis}", axis, 0, 0) for axis in self.grid.dimensions]

    def access(self, name: str, step: int, indices: list[Any]) -> Expression:
        return self.fields[name][(self.grid.stepping_dim + step, *indices)]

    def at(self, name: str, offset: Offset) -> Expression:
        indices = [axis + shift for axis, shift in zip(self.grid.dimensions, offset, strict=True)]
        return self.access(name, int(name in self.written), indices)

    def before(self, name: str) -> Expression:
        return self.access(name, 1, self.grid.dimensions)

    def ghost_equations(self, name: str) -> list[Any]:
        def layer(axis: int, index: int) -> Expression:
            return self.access(name, 1, [index if a == axis else d for a, d in enumerate(self.ghost_axes)])

        def corner(indices: Offset) -> Any:
            source = [self.scheme.source(index, self.n) for index in indices]
            return devito.Eq(self.access(name, 1, list(indices)), self.access(name, 1, source))

        sign = self.scheme.wall_sign or 1
        return [
            devito.Eq(layer(ghost.axis, ghost.index), sign * layer(ghost.axis, ghost.source))
            for ghost in reversed(self.scheme.ghosts(name, self.n))
        ] + [corner(indices) for indices in self.scheme.corners(name, self.n)]

    def step_equations(self) -> list[Any]:
        """Ghosts come after the updates of a sweep, which lets Devito fuse those in one loop."""
        equations = []
        for sweep in self.scheme.sweeps:
            updates = sweep(self)
            equations += [devito.Eq(self.fields[name].forward, value) for name, value in updates.items()]
            equations += [equation for name in updates for equation in self.ghost_equations(name)]
            self.written |= set(updates)
        return equations

    def choose_blocks(self) -> dict[str, int]:
        names = [p.name for p in self.operator.parameters if "_blk" in p.name]
        if self.tuning.is_autotuned:
            tuned = self.operator.arguments(time_M=10**6, autotune=("aggressive", "destructive"))
            return {name: tuned[name] for name in names}
        return {name: self.tuning.block["xyz".index(name[0])] for name in names}

    def fill(self) -> None:
        for name, field in self.fields.items():
            self.scheme.fill(name, list(np.asarray(field.data_with_halo)))

    def take_first_step(self) -> None:
        if self.tuning.is_autotuned:
            self.fill()  # so that the tuner's trials run on real numbers
        self.blocks = self.choose_blocks()
        self.fill()
        self.advance(1)
        if self.scheme.is_leapfrog:
            old, new = np.asarray(self.fields[self.scheme.doubled[0]].data_with_halo)
            start_from_rest(new, old)

    def advance(self, steps: int) -> float:
        sections = self.operator.apply(time_m=self.steps, time_M=self.steps + steps - 1, **self.blocks)
        self.steps += steps
        return float(sum(section.time for section in sections.values()))

    def cells(self, name: str) -> Array:
        copies = np.asarray(self.fields[name].data)
        return np.asarray(copies[self.steps % len(copies)])

    def answer(self) -> float:
        return self.scheme.answer_from(self.cells)


def tunings_for(scheme: Scheme, n: int) -> list[Tuning]:
    if scheme.axes == 3:
        return [Tuning("autotuned blocks", is_autotuned=True)]
    # In 2D the tuner tries blocks that are nearly square, but long rows suit the prefetcher better.
    band = math.ceil(n / int(os.environ.get("OMP_NUM_THREADS", 1)))
    return [Tuning("rows in turn"), Tuning("a band for each thread", block=(band, n))]


def simulations(name: str, n: int) -> Iterator[tuple[str, Simulation]]:
    devito.configuration["language"] = "openmp"
    devito.configuration["log-level"] = "ERROR"
    for scheme in SCHEMES[name]:
        for tuning in tunings_for(scheme, n):
            yield f"{scheme.name}, {tuning.name}", DevitoSimulation(scheme, n, tuning)


if __name__ == "__main__":
    serve(simulations)

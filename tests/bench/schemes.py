"""The models as sweeps of stencils, for Devito and pystencils. Both take SymPy, so they share these.

Each is arranged to move as little memory as whole sweeps allow. Axes are in memory's order, with x last.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Protocol

import numpy as np
from peer import Array, Start, mean_product

Expression = Any
Offset = tuple[int, ...]
Stencil = Callable[[Offset], Expression]


class Reader(Protocol):
    def at(self, name: str, offset: Offset) -> Expression:
        """The newest values of a field."""

    def before(self, name: str) -> Expression:
        """What a field with two copies was a step ago: the value that this sweep overwrites."""


Sweep = Callable[[Reader], dict[str, Expression]]


@dataclass(frozen=True)
class Ghost:
    """A layer of cells beyond the grid, and the layer that it copies."""

    axis: int
    index: int
    source: int


@dataclass
class OffsetRecorder:
    offsets: dict[str, set[Offset]] = field(default_factory=dict)

    def at(self, name: str, offset: Offset) -> Expression:
        self.offsets.setdefault(name, set()).add(offset)
        return 0

    def before(self, name: str) -> Expression:
        return 0


@dataclass(frozen=True)
class Scheme:
    name: str
    axes: int
    starts: dict[str, Start]
    sweeps: list[Sweep]
    answer: list[tuple[str, str]]  # the sum of the means of these products
    doubled: tuple[str, ...] = ()  # fields with two copies that swap; the others are updated in place
    wall_sign: int | None = None  # by which a ghost mirrors its cell; None if the grid is periodic
    is_leapfrog: bool = False
    dtype: type = np.float64

    def offsets(self, name: str) -> set[Offset]:
        recorder = OffsetRecorder()
        for sweep in self.sweeps:
            sweep(recorder)
        return recorder.offsets[name]

    @property
    def reach(self) -> int:
        return max(abs(shift) for name in self.starts for offset in self.offsets(name) for shift in offset)

    def source(self, index: int, n: int) -> int:
        if self.wall_sign is None:
            return index % n
        return -1 - index if index < 0 else 2 * n - 1 - index

    def ghosts(self, name: str, n: int) -> list[Ghost]:
        """Only those that some sweep reads."""
        layers = {
            (axis, outside(shift, n))
            for offset in self.offsets(name)
            for axis, shift in enumerate(offset)
            if shift
        }
        return [Ghost(axis, index, self.source(index, n)) for axis, index in sorted(layers)]

    def corners(self, name: str, n: int) -> list[Offset]:
        return [tuple(outside(s, n) for s in offset) for offset in sorted(self.offsets(name)) if all(offset)]

    def layers(self, ghost: Ghost, padded: Array) -> tuple[Array, Array]:
        """Views of a ghost layer and its source. They span the other axes' ghosts, so corners follow."""
        layers = np.moveaxis(padded, ghost.axis, 0)
        return layers[self.reach + ghost.index], layers[self.reach + ghost.source]

    def fill(self, name: str, copies: list[Array]) -> None:
        """Gives the start to each copy of a field, with its ghosts."""
        first, *others = copies
        cells = self.inside(first)
        self.starts[name].fill(cells)
        for ghost in self.ghosts(name, len(cells)):
            target, source = self.layers(ghost, first)
            target[:] = (self.wall_sign or 1) * source
        for other in others:
            other[:] = first

    def inside(self, padded: Array) -> Array:
        return padded[(slice(self.reach, -self.reach),) * self.axes]

    def answer_from(self, cells: Callable[[str], Array]) -> float:
        return sum(mean_product(cells(a), cells(b)) for a, b in self.answer)


def outside(shift: int, n: int) -> int:
    return shift if shift < 0 else n - 1 + shift


def start_from_rest(new: Array, old: Array) -> None:
    """Leapfrog's first step has half a kick. Both copies began equal, so `new` has had a whole one."""
    new += old
    new /= 2


def moved(offset: Offset, axis: int, shift: int) -> Offset:
    return (*offset[:axis], offset[axis] + shift, *offset[axis + 1 :])


def neighbours(f: Stencil, centre: Offset, distance: int) -> Expression:
    return sum(f(moved(centre, axis, way * distance)) for axis in range(len(centre)) for way in (-1, 1))


HERE, HERE_3D = (0, 0), (0, 0, 0)
EIGHTH_ORDER = (-205 / 72, 8 / 5, -1 / 5, 8 / 315, -1 / 560)


def laplacian(f: Stencil, centre: Offset = HERE) -> Expression:
    return neighbours(f, centre, 1) - 4.0 * f(centre)


def heat(read: Reader) -> dict[str, Expression]:
    u = partial(read.at, "u")
    return {"u": u(HERE) + 0.2 * laplacian(u)}


def gray_scott_rates(read: Reader, stage: str) -> dict[str, Expression]:
    u, v = partial(read.at, "u" + stage), partial(read.at, "v" + stage)
    reaction = u(HERE) * v(HERE) ** 2
    return {
        "u": 0.16 * laplacian(u) - reaction + 0.035 * (1 - u(HERE)),
        "v": 0.08 * laplacian(v) + reaction - 0.095 * v(HERE),
    }


def gray_scott_stage(source: str, target: str, fraction: float, read: Reader) -> dict[str, Expression]:
    rates = gray_scott_rates(read, source)
    return {name + target: read.at(name, HERE) + fraction * rate for name, rate in rates.items()}


def gray_scott_last_stage(read: Reader) -> dict[str, Expression]:
    """The earlier rates are recovered from the stages, which moves less memory than summing them does."""

    def combined(name: str, rate: Expression) -> Expression:
        start, first, second, third = (read.at(name + stage, HERE) for stage in ("", "a", "b", "c"))
        return (1 / 3) * (first + 2 * second + third - start) + (1 / 6) * rate

    return {name: combined(name, rate) for name, rate in gray_scott_rates(read, "c").items()}


def acoustic(read: Reader) -> dict[str, Expression]:
    u = partial(read.at, "u")
    around = sum(EIGHTH_ORDER[distance] * neighbours(u, HERE_3D, distance) for distance in range(1, 5))
    curvature = 3 * EIGHTH_ORDER[0] * u(HERE_3D) + around
    return {"u": 2 * u(HERE_3D) - read.before("u") + read.at("c2", HERE_3D) * curvature}


def potential(read: Reader, centre: Offset) -> Expression:
    c = partial(read.at, "c")
    return c(centre) ** 3 - c(centre) - laplacian(c, centre)


def separate(read: Reader, mu: Stencil) -> dict[str, Expression]:
    return {"c": read.at("c", HERE) + 0.02 * laplacian(mu)}


def yee_half_step(target: str, source: str, way: int, read: Reader) -> dict[str, Expression]:
    """Faces lie half a cell ahead of edges, so B looks forward (way 1) and E looks back (way -1)."""

    def change(component: str, along: str) -> Expression:
        name = source + component
        return read.at(name, moved(HERE_3D, "zyx".index(along), way)) - read.at(name, HERE_3D)

    return {
        target + a: read.at(target + a, HERE_3D) - 0.5 * (change(c, b) - change(b, c))
        for a, b, c in ("xyz", "yzx", "zxy")
    }


ZERO = Start(0)
GRAY_SCOTT_START = {"u": Start(0.5, 0.1), "v": Start(0.25, 0.1)}
CAHN_HILLIARD_START = {"c": Start(-0.5, 1)}

# A model with several schemes is timed with each.
SCHEMES: dict[str, list[Scheme]] = {
    "heat": [Scheme("one sweep", 2, {"u": Start(0, 1)}, [heat], [("u", "u")], doubled=("u",), wall_sign=-1)],
    "gray_scott": [
        Scheme(
            "one sweep",
            axes=2,
            starts=GRAY_SCOTT_START,
            sweeps=[partial(gray_scott_stage, "", "", 1)],
            answer=[("u", "v")],
            doubled=("u", "v"),
        )
    ],
    "gray_scott_rk4": [
        Scheme(
            "four sweeps",
            axes=2,
            starts=GRAY_SCOTT_START | {name + stage: ZERO for stage in "abc" for name in "uv"},
            sweeps=[
                partial(gray_scott_stage, "", "a", 0.5),
                partial(gray_scott_stage, "a", "b", 0.5),
                partial(gray_scott_stage, "b", "c", 1),
                gray_scott_last_stage,
            ],
            answer=[("u", "v")],
        )
    ],
    "acoustic": [
        Scheme(
            "two levels",
            axes=3,
            starts={"c2": Start(0.08, 0.02), "u": Start(0, 1, draw=1)},
            sweeps=[acoustic],
            answer=[("u", "u")],
            doubled=("u",),
            is_leapfrog=True,
            dtype=np.float32,
        )
    ],
    "cahn_hilliard": [
        Scheme(
            "one sweep",
            axes=2,
            starts=CAHN_HILLIARD_START,
            sweeps=[lambda read: separate(read, partial(potential, read))],
            answer=[("c", "c")],
            doubled=("c",),
            wall_sign=1,
        ),
        Scheme(
            "two sweeps",
            axes=2,
            starts=CAHN_HILLIARD_START | {"mu": ZERO},
            sweeps=[
                lambda read: {"mu": potential(read, HERE)},
                lambda read: separate(read, partial(read.at, "mu")),
            ],
            answer=[("c", "c")],
            wall_sign=1,
        ),
    ],
    "maxwell": [
        Scheme(
            "two sweeps",
            axes=3,
            starts={"E" + a: Start(0, 1, draw) for draw, a in enumerate("xyz")}
            | {"B" + a: ZERO for a in "xyz"},
            sweeps=[partial(yee_half_step, "B", "E", 1), partial(yee_half_step, "E", "B", -1)],
            answer=[("E" + a, "E" + a) for a in "xyz"],
        )
    ],
}

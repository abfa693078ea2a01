"""What the peers in Python share: their start, and how they are checked and timed.

A peer is run as PEER.py MODEL N CHECKED_STEPS REPEATS SECONDS. For each of its tunings it prints a line of
JSON, with its answer after the checked steps and the seconds that a step took in each repeat.
"""

import json
import math
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from workloads import I_PER_DRAW, I_PER_PLANE, J_PER_PLANE, NOISE_PERIOD

Array = NDArray[Any]


@dataclass(frozen=True)
class Start:
    base: float
    amplitude: float = 0
    draw: int = 0  # which of a 3D model's calls of random() this is

    def fill(self, cells: Array) -> None:
        """With the same noise as workloads.NOISE. The last index runs along x."""
        n = len(cells)
        j, i = np.ogrid[:NOISE_PERIOD, :NOISE_PERIOD]
        noise = (7 * i * i + 13 * j * j + 3 * i * j) % NOISE_PERIOD / NOISE_PERIOD
        pattern = np.pad(self.base + self.amplitude * noise, (0, n), mode="wrap")
        for z, plane in enumerate(cells if cells.ndim == 3 else [cells]):
            first_i = (I_PER_PLANE * z + I_PER_DRAW * self.draw) % NOISE_PERIOD
            first_j = J_PER_PLANE * z % NOISE_PERIOD
            plane[:] = pattern[first_j : first_j + n, first_i : first_i + n]


def mean_product(a: Array, b: Array) -> float:
    return math.fsum(np.sum(p * q, dtype=np.float64) for p, q in zip(a, b, strict=True)) / a.size


class Simulation(Protocol):
    def take_first_step(self) -> None:
        """It is not timed, since it may compile, tune, or touch memory for the first time."""

    def advance(self, steps: int) -> float:
        """Gives the seconds that the steps took."""

    def answer(self) -> float: ...


def check_and_time(simulation: Simulation, checked: int, repeats: int, seconds: float) -> dict[str, Any]:
    simulation.take_first_step()
    checking = simulation.advance(checked - 1)
    answer = simulation.answer()
    step = checking / (checked - 1)
    # A slow peer's check lasts long enough to count as one of its repeats.
    step_seconds = [step] if checking >= seconds else []
    while len(step_seconds) < repeats:
        steps = math.ceil(seconds / step)
        taken = simulation.advance(steps)
        step = taken / steps
        if taken >= seconds / 2:
            step_seconds.append(step)
    return {"answer": answer, "step_seconds": step_seconds}


def serve(tunings: Callable[[str, int], Iterator[tuple[str, Simulation]]]) -> None:
    name, n, checked, repeats, seconds = sys.argv[1:]
    for tuning, simulation in tunings(name, int(n)):
        figures = check_and_time(simulation, int(checked), int(repeats), float(seconds))
        print(json.dumps({"tuning": tuning, **figures}), flush=True)

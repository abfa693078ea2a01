"""Stiff cloth in one implicit step a frame, with its stages solved fully and loosely."""

import sys
from pathlib import Path
from statistics import median

from contestants import Courant
from solves import statistic
from tables import print_table, verdict
from workloads import FOLDER

SIDE = 100
FRAMES = 180
GOAL = 100  # in ms a frame
TOLERANCES = (1e-10, 1e-2)
AGREEMENT = 1e-2  # of the mean height at the end, for a sheet of side 1


def measure(courant: Courant, n: int, tolerance: float, repeats: int) -> dict[str, str]:
    model = FOLDER / "implicit_cloth.pde"
    runs = [courant.run(model, "", Path(), n=n, frames=FRAMES, accuracy=tolerance) for _ in range(repeats)]
    if statistic(runs[0], r"(\d+) rejected"):
        sys.exit("bench: implicit cloth took some steps in pieces")
    frame = 1000 / FRAMES * median(statistic(run, r"running: (\S+) s") for run in runs)
    steps, set_ups = (statistic(runs[0], rf"(\d+) {what}") / FRAMES for what in ("iterations", "set-ups"))
    return {
        "vertices": f"{n}^2",
        "tolerance": f"{tolerance:g}",
        "Courant": f"{frame:.1f}",
        "goal": f"{GOAL}: {verdict(frame < GOAL)}",
        "iterations": f"{steps:.1f}",
        "factorisations": f"{set_ups:.1f}",
        "mean height": f"{float(runs[0].printed):.5f}",
    }


def bench_implicit_cloth(courant: Courant, repeats: int, shrink: int) -> list[dict[str, str]]:
    rows = [measure(courant, max(8, SIDE // shrink), tolerance, repeats) for tolerance in TOLERANCES]
    print_table("Implicit cloth, in ms a frame", rows)
    heights = [float(row["mean height"]) for row in rows]
    if not max(heights) - min(heights) <= AGREEMENT:
        sys.exit("bench: implicit cloth ends at heights that differ with the tolerance")
    return rows

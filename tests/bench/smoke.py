"""Stable fluids, beside the same scheme in Numba and SciPy."""

import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from contestants import HUGE_PAGES, Courant, run_process
from solves import statistic
from tables import print_table, verdict
from workloads import FOLDER

AGREEMENT = 1e-9
FIRST_STEPS = 2  # which hold the solver's set-up and the first touch of memory
EXTRAS = {"with vorticity confinement": {"swirl": 2.0}, "with an obstacle, by multigrid": {"post": 0.06}}


@dataclass(frozen=True)
class Case:
    model: str
    axes: int
    n: int
    steps: int
    goal: float  # in ms a step


CASES = (Case("smoke.pde", 2, 512, 100, 17), Case("smoke_3d.pde", 3, 128, 30, 150))


def run_courant(courant: Courant, case: Case, n: int, settings: dict[str, float]) -> tuple[float, float]:
    """The seconds that a step takes, and the answer."""
    short, long = (
        courant.run(FOLDER / case.model, "", Path(), n=n, count=count, **settings)
        for count in (FIRST_STEPS, case.steps)
    )
    seconds = statistic(long, r"running: (\S+) s") - statistic(short, r"running: (\S+) s")
    return seconds / (case.steps - FIRST_STEPS), float(long.printed)


def run_peer(case: Case, n: int, threads: int) -> tuple[float, float]:
    command = [sys.executable, str(FOLDER / "smoke_peer.py"), *map(str, (case.axes, n, case.steps, threads))]
    # Bound, SciPy's threads would all inherit the first core; and OpenMP's would spin while they work.
    settings = HUGE_PAGES | {"OMP_PROC_BIND": "false", "OMP_WAIT_POLICY": "passive"}
    seconds, answer = run_process(command, settings=settings).printed.split()
    return float(seconds), float(answer)


def race(courant: Courant, case: Case, repeats: int, n: int) -> dict[str, str]:
    ours = [run_courant(courant, case, n, {}) for _ in range(repeats)]
    theirs = [run_peer(case, n, courant.threads) for _ in range(repeats)]
    if not abs(ours[0][1] / theirs[0][1] - 1) <= AGREEMENT:
        sys.exit(f"bench: on {case.model}, Courant gives {ours[0][1]} and its peer {theirs[0][1]}")
    own, other = (1000 * median(seconds for seconds, _ in runs) for runs in (ours, theirs))
    row = {
        "cells": f"{n}^{case.axes}",
        "Courant": f"{own:.1f}",
        "goal": f"{case.goal:g}: {verdict(own < case.goal)}",
    }
    row |= {"Numba and SciPy": f"{other:.1f}", "ratio": f"{other / own:.2f}"}
    for name, setting in EXTRAS.items():
        row[name] = f"{1000 * median(run_courant(courant, case, n, setting)[0] for _ in range(repeats)):.1f}"
    return row


def bench_smoke(courant: Courant, repeats: int, shrink: int) -> list[dict[str, str]]:
    rows = [race(courant, case, repeats, max(16, case.n // shrink)) for case in CASES]
    print_table("Smoke, in ms a step", rows)
    return rows

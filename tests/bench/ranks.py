"""A model on ranks of one thread each, beside one process with as many threads; and a model of far more."""

import math
import os
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median
from unittest.mock import patch

from contestants import Courant, Process
from solves import statistic
from tables import print_table, verdict
from workloads import FOLDER

SHARE_MARGIN, MEMORY_MARGIN = 1.2, 64e6
FEW_STEPS = 8


@dataclass(frozen=True)
class Case:
    model: str
    n: int
    steps: int  # or 0 for a solve
    goal: float


CASES = (Case("heat", 4096, 1000, 0.9), Case("acoustic", 384, 60, 0.9), Case("poisson", 2048, 0, 0.75))

# Of the model: a cube in so many columns along y and z, and what a rank is taken to get of the network.
CUBE, COLUMNS = 1000, ((10, 10), (20, 20), (25, 40))
LATENCY, BANDWIDTH = 2e-6, 0.4e9
COUNTED_STEPS, AROUND = 48, 3


@dataclass(frozen=True)
class Timing:
    whole: float  # seconds in the solve, or in a long run
    start: float  # in a run of a few steps
    process: Process


def time_once(courant: Courant, case: Case) -> Timing:
    model = FOLDER / f"{case.model}.pde"
    if not case.steps:
        solve = courant.run(model, n=case.n)
        return Timing(statistic(solve, r"([\d.]+) s in solves"), 0, solve)
    short, long = (courant.run(model, n=case.n, count=FEW_STEPS + more) for more in (0, case.steps))
    return Timing(statistic(long, r"running: (\S+) s"), statistic(short, r"running: (\S+) s"), long)


def net_seconds(timings: tuple[Timing, ...]) -> float:
    """A short run may be the first to touch the machine's pages, which can take ten times its own work."""
    return median(each.whole for each in timings) - min(each.start for each in timings)


def race(threaded: Courant, case: Case, repeats: int) -> dict[str, str]:
    split = replace(threaded, threads=1, ranks=threaded.threads)
    alone, together = zip(
        *((time_once(threaded, case), time_once(split, case)) for _ in range(repeats)), strict=True
    )
    one, many = alone[0].process, together[0].process
    if not math.isclose(float(one.printed), float(many.printed), rel_tol=0 if case.steps else 1e-6):
        sys.exit(f"bench: on {case.model}, one process gives {one.printed} and the ranks {many.printed}")
    seconds = [net_seconds(alone), net_seconds(together)]
    ratio = seconds[0] / seconds[1]
    allowed = SHARE_MARGIN * one.peak_bytes / split.ranks + MEMORY_MARGIN
    return {
        "workload": f"{case.model} {case.n}",
        "threads, s": f"{seconds[0]:.3f}",
        "ranks, s": f"{seconds[1]:.3f}",
        "ratio": f"{ratio:.2f}",
        "goal": f"{case.goal:g}: {verdict(ratio >= case.goal)}",
        "one process, MB": f"{one.peak_bytes / 1e6:.0f}",
        "largest rank, MB": f"{many.peak_bytes / 1e6:.0f}",
        "allowed": f"{allowed / 1e6:.0f}: {verdict(many.peak_bytes <= allowed)}",
    }


def bench_ranks(courant: Courant, repeats: int, shrink: int) -> list[dict[str, str]]:
    rows = [race(courant, replace(case, n=case.n // shrink), repeats) for case in CASES]
    print_table(f"{courant.threads} ranks of one thread, beside {courant.threads} threads", rows)
    return rows


def per_step(courant: Courant, patterns: tuple[str, ...], **sides: int) -> list[float]:
    model = FOLDER / "heat_3d.pde"
    short, long = (
        courant.run(model, count=FEW_STEPS + more, out=Path(), stdin="", **sides)
        for more in (0, COUNTED_STEPS)
    )
    return [(statistic(long, each) - statistic(short, each)) / COUNTED_STEPS for each in patterns]


def predict(courant: Courant, along_y: int, along_z: int, side: int) -> dict[str, str]:
    """A part in the middle of nine sends what it would among any number, but for the agreements."""
    ranks, ny, nz = along_y * along_z, side // along_y, side // along_z
    (computing,) = per_step(replace(courant, threads=1), (r"running: (\S+) s",), nx=side, ny=ny, nz=nz)
    with patch.dict(os.environ, COURANT_SPLIT=f"1x{AROUND}x{AROUND}"):
        messages, size, agreements = per_step(
            replace(courant, threads=1, ranks=AROUND**2),
            (r"sent up to (\d+)", r"of (\d+) bytes", r"(\d+) agreements"),
            nx=side,
            ny=AROUND * ny,
            nz=AROUND * nz,
        )
    messages += agreements * (math.ceil(math.log2(ranks)) - math.ceil(math.log2(AROUND**2)))
    size += agreements * 8 * (ranks - AROUND**2)
    step = computing + messages * LATENCY + size / BANDWIDTH
    return {
        "ranks": str(ranks),
        "part": f"{side}x{ny}x{nz}",
        "messages": f"{messages:.1f}",
        "MB": f"{size / 1e6:.2f}",
        "computing, ms": f"{1e3 * computing:.2f}",
        "step, ms": f"{1e3 * step:.2f}",
        "efficiency": f"{computing / step:.2f}",
    }


def bench_scaling(courant: Courant) -> list[dict[str, str]]:
    rows = [predict(courant, *columns, CUBE) for columns in COLUMNS]
    print_table(f"A model, not a measurement: a step of heat on {CUBE} cubed cells", rows)
    return rows

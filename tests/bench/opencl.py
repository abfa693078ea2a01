"""The OpenCL back end on this machine's cores, beside the plain C loop."""

import re
import sys
from dataclasses import dataclass, replace
from statistics import median

from contestants import Courant, PlainLoop
from tables import print_table, verdict
from workloads import GRAY_SCOTT, HEAT, WORKLOADS, Workload

GOAL = 0.6
TIMED_STEPS = 200


@dataclass(frozen=True)
class DeviceRace:
    """Rates are in cell updates a second."""

    workload: str
    rate: float
    plain_rate: float
    moved_bytes: int  # of fields, while stepping


def moved_while_stepping(courant: Courant, workload: Workload) -> int:
    """The step is judged before the first is taken, and these models write no file."""
    said = courant.long_run(workload).said
    files, solves, _, other, _ = map(int, re.findall(r"\d+", re.findall(r"transfers: (.*)", said)[0]))
    return files + solves + other


def race(courant: Courant, plain_loop: PlainLoop, workload: Workload) -> DeviceRace:
    (trial,) = plain_loop.trials(workload)
    if not abs(courant.answer(workload) / trial.answer - 1) <= workload.model.agreement:
        sys.exit(f"bench: OpenCL and the plain loop disagree on {workload.label}")
    moved = moved_while_stepping(courant, workload)  # which also has the driver compile the kernels
    rate = workload.cells / courant.stepping(workload, plain_loop.repeats).step_seconds
    return DeviceRace(workload.label, rate, workload.cells / median(trial.step_seconds), moved)


def bench_opencl(courant: Courant, plain_loop: PlainLoop, shrink: int) -> list[DeviceRace]:
    races = [
        race(
            replace(courant, device="portable"),
            plain_loop,
            replace(each, timed_steps=TIMED_STEPS).shrunk(shrink),
        )
        for each in WORKLOADS
        if each.model in (HEAT, GRAY_SCOTT) and each.n == 4096
    ]
    rows = [
        {
            "workload": each.workload,
            "PoCL": f"{each.rate / 1e9:.3f}",
            "plain C": f"{each.plain_rate / 1e9:.3f}",
            "ratio": f"{each.rate / each.plain_rate:.2f}",
            "goal": f"{GOAL}: {verdict(each.rate >= GOAL * each.plain_rate)}",
            "bytes of fields moved": str(each.moved_bytes),
        }
        for each in races
    ]
    print_table("OpenCL, in 10^9 cell updates a second", rows)
    return races

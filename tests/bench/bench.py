"""Times Courant beside its peers, on the same cores and in one run. docs/testing.md gives the method."""

import argparse
import math
import os
import re
import sys
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median

from contestants import Courant, Peer, Process, peers
from solves import bench_solves
from tables import print_table, verdict
from workloads import FOLDER, WORKLOADS, Workload

MEGABYTE = 1e6
CHECKED_STEPS = 21  # few enough that the answer still depends on the start and on every term
AGREEMENT = 1e-9
FIRST_RESULT_RUNS = 21
FIRST_RESULT_GOAL = 0.1  # seconds
COMPILED_SIZES = (16, 1024)
COMPILE_GOAL = 2  # seconds


@dataclass(frozen=True)
class Figures:
    workload: Workload
    rate: float  # Courant's cell updates a second
    peer_rates: dict[str, float]
    whole_seconds: float
    peak_bytes: int


def check_answers(workload: Workload, courant: Courant, rivals: list[Peer]) -> None:
    ours = courant.answer(workload, CHECKED_STEPS)
    for peer in rivals:
        for tuning in peer.tunings:
            _, theirs = peer.run(workload, CHECKED_STEPS, tuning)
            if not math.isclose(ours, theirs, rel_tol=AGREEMENT):
                sys.exit(f"bench: on {workload.label}, Courant gets {ours} but {peer.name} gets {theirs}")


def measure(workload: Workload, courant: Courant, rivals: list[Peer], repeats: int) -> Figures:
    """Courant's steps cost the difference between a long run and a short one, which share all else."""
    few = workload.count // 10
    short: list[Process] = []
    long: list[Process] = []
    peer_seconds: dict[tuple[str, tuple[str, ...]], list[float]] = defaultdict(list)
    for _ in range(repeats):  # in turns, so that a busy spell slows everyone alike
        short.append(courant.run(workload.model, n=workload.n, count=few))
        long.append(courant.run(workload.model, n=workload.n, count=workload.count))
        for peer in rivals:
            for tuning in peer.tunings:
                peer_seconds[peer.name, tuning].append(peer.run(workload, workload.count, tuning)[0])

    def peer_rate(peer: Peer) -> float:
        seconds = min(median(peer_seconds[peer.name, tuning]) for tuning in peer.tunings)
        return workload.cells * workload.count / seconds

    whole_seconds = median(run.seconds for run in long)
    step_seconds = (whole_seconds - median(run.seconds for run in short)) / (workload.count - few)
    return Figures(
        workload,
        rate=workload.cells / step_seconds,
        peer_rates={peer.name: peer_rate(peer) for peer in rivals},
        whole_seconds=whole_seconds,
        peak_bytes=max(run.peak_bytes for run in long),
    )


def speed_row(figures: Figures) -> dict[str, str]:
    return {
        "workload": figures.workload.label,
        "Courant": f"{figures.rate / 1e9:.2f}",
        **{name: f"{rate / 1e9:.2f}" for name, rate in figures.peer_rates.items()},
        **{f"ratio to {name}": f"{figures.rate / rate:.2f}" for name, rate in figures.peer_rates.items()},
    }


def process_row(figures: Figures) -> dict[str, str]:
    allowed = 1.2 * 2 * figures.workload.state_bytes + 64 * MEGABYTE
    return {
        "workload": figures.workload.label,
        "steps": str(figures.workload.count),
        "seconds": f"{figures.whole_seconds:.2f}",
        "peak MB": f"{figures.peak_bytes / MEGABYTE:.0f}",
        "allowed MB": f"{allowed / MEGABYTE:.0f}",
        "memory goal": verdict(figures.peak_bytes <= allowed),
    }


def print_first_result(courant: Courant) -> None:
    seconds = median(courant.run(FOLDER / "first_result.pde").seconds for _ in range(FIRST_RESULT_RUNS))
    print(
        f"\nfirst_result.pde as a whole process: {1000 * seconds:.0f} ms, "
        f"against a goal of {1000 * FIRST_RESULT_GOAL:.0f} ms: {verdict(seconds <= FIRST_RESULT_GOAL)}"
    )


def print_compile_times(courant: Courant, repeats: int) -> None:
    for n in COMPILED_SIZES:
        seconds = median(courant.compile(FOLDER / "euler_3d.pde", n).seconds for _ in range(repeats))
        print(
            f"compiling euler_3d.pde for {n}^3 cells: {seconds:.2f} s, "
            f"against a goal of {COMPILE_GOAL:.0f} s: {verdict(seconds <= COMPILE_GOAL)}"
        )


def bench_steps(workloads: list[Workload], courant: Courant, rivals: list[Peer], repeats: int) -> None:
    results = []
    for workload in workloads:
        check_answers(workload, courant, rivals)
        print(f"{workload.label}: the answers agree to {AGREEMENT:g}", flush=True)
        results.append(measure(workload, courant, rivals, repeats))
    print_table("10^9 cell updates a second", [speed_row(figures) for figures in results])
    print_table("Courant as a whole process", [process_row(figures) for figures in results])
    print_first_result(courant)
    print_compile_times(courant, repeats)


def processor_name() -> str:
    name = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return name[1] if name else os.uname().machine


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument(
        "--only", default="", metavar="TEXT", help="just the workloads with this in their label; or solves"
    )
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of steps")
    return parser.parse_args()


def main() -> None:
    options = read_options()
    # The same cores for everyone: children inherit the affinity.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: options.threads])
    os.environ.update(OMP_NUM_THREADS=str(options.threads), OMP_PROC_BIND="close")
    courant, rivals = Courant(options.build / "courant", options.threads), peers(options.build)
    workloads = [
        replace(workload, count=max(10, round(workload.count * options.scale)))
        for workload in WORKLOADS
        if options.only in workload.label
    ]
    has_solves = options.only in ("", "solves")
    if not workloads and not has_solves:
        sys.exit(f"bench: the workloads are {', '.join(workload.label for workload in WORKLOADS)} and solves")

    print(f"{processor_name()}, {options.threads} threads, the median of {options.repeats} runs")
    if workloads:
        bench_steps(workloads, courant, rivals, options.repeats)
    if has_solves:
        bench_solves(courant, options.repeats)


if __name__ == "__main__":
    main()

"""Times Courant beside its peers, on the same cores and in one run. docs/benchmark.md gives the method."""

import argparse
import json
import os
import re
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

import alone
from cloth import bench_cloth
from contestants import Courant, PlainLoop, run_process, tools
from growth import growth
from implicit_cloth import bench_implicit_cloth
from mpm import bench_mpm
from opencl import bench_opencl
from ranks import bench_ranks, bench_scaling
from smoke import bench_smoke
from solves import bench_solves
from stepping import Race, Track, measure_ceilings, print_races
from view import bench_view
from workloads import FOLDER, WORKLOADS, Workload

SECTIONS = {**alone.SECTIONS, "growth": growth}
PARTS = [
    *(workload.label for workload in WORKLOADS),
    *SECTIONS,
    "opencl",
    "smoke",
    "cloth",
    "implicit_cloth",
    "mpm",
    "view",
    "ranks",
    "scaling",
    "solves",
]


class Record:
    """The figures so far. They are written as they come, so that a run that is cut short keeps them."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.figures: dict[str, Any] = {}

    def add(self, **figures: Any) -> None:
        self.figures.update(figures)
        self.path.write_text(json.dumps(self.figures, default=asdict, indent=2) + "\n")


def processor_name() -> str:
    name = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return name[1] if name else os.uname().machine


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"The parts are {', '.join(PARTS)}.")
    add = parser.add_argument
    add("--build", type=Path, default=Path("build"), help="the build folder, which gets bench.json")
    add("--threads", type=positive, default=len(os.sched_getaffinity(0)))
    add("--repeats", type=positive, default=3)
    add("--only", action="append", metavar="TEXT", help="just the parts with this in their names; repeatable")
    add("--skip", action="append", metavar="TEXT", help="not the parts with this in their names; repeatable")
    add("--seconds", type=float, default=1, help="how long a peer steps in each repeat")
    add("--shrink", type=positive, default=1, metavar="N", help="divides each side, to try the benchmark out")
    add("--plot", type=Path, metavar="FILE", help="draws the rates, as .svg or .png")
    return parser.parse_args()


def chosen_parts(options: argparse.Namespace) -> list[str]:
    only, skip = options.only or [""], options.skip or []
    for text in only + skip:
        if not any(text in part for part in PARTS):
            sys.exit(f"bench: no part has '{text}' in its name; the parts are {', '.join(PARTS)}")
    return [part for part in PARTS if any(t in part for t in only) and not any(t in part for t in skip)]


def share_cores(threads: int) -> None:
    """The same cores for everyone: children inherit the affinity."""
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:threads])
    os.environ.update(OMP_NUM_THREADS=str(threads), NUMBA_NUM_THREADS=str(threads), OMP_PROC_BIND="close")


def bench_steps(
    workloads: list[Workload], courant: Courant, options: argparse.Namespace, record: Record
) -> None:
    programs = options.build / "tests/bench"
    ceilings = measure_ceilings(programs / "ceilings", options.shrink)
    rivals = tools(workloads, options.repeats, options.seconds)
    track = Track(
        courant, rivals, PlainLoop(programs / "plain_loop", options.repeats), ceilings, options.repeats
    )
    races: list[Race] = []
    for workload in workloads:
        races.append(track.race(workload))
        record.add(ceilings=ceilings, races=races)
    print_races(races)
    if options.plot:
        # Apart, since a child's peak memory is at least its parent's, and Matplotlib outweighs Courant.
        run_process([sys.executable, str(FOLDER / "plot.py"), str(record.path), str(options.plot)])


def main() -> None:
    options = read_options()
    parts = chosen_parts(options)
    share_cores(options.threads)
    courant, record = (
        Courant(options.build / "courant", options.threads),
        Record(options.build / "bench.json"),
    )
    record.add(
        processor=processor_name(), threads=options.threads, repeats=options.repeats, shrink=options.shrink
    )
    print(f"{processor_name()}, {options.threads} threads, the median of {options.repeats} runs")

    if workloads := [each.shrunk(options.shrink) for each in WORKLOADS if each.label in parts]:
        bench_steps(workloads, courant, options, record)
    for name, section in SECTIONS.items():
        if name in parts:
            record.add(**{name: section(courant, options.repeats, options.shrink)})
    if "opencl" in parts:
        plain_loop = PlainLoop(options.build / "tests/bench/plain_loop", options.repeats)
        record.add(opencl=bench_opencl(courant, plain_loop, options.shrink))
    if "smoke" in parts:
        record.add(smoke=bench_smoke(courant, options.repeats, options.shrink))
    if "cloth" in parts:
        record.add(cloth=bench_cloth(courant, options.repeats, options.shrink))
    if "mpm" in parts:
        record.add(mpm=bench_mpm(courant, options.repeats, options.shrink))
    if "implicit_cloth" in parts:
        record.add(implicit_cloth=bench_implicit_cloth(courant, options.repeats, options.shrink))
    if "view" in parts:
        record.add(view=bench_view(courant, options.repeats, options.shrink))
    if "ranks" in parts:
        record.add(ranks=bench_ranks(courant, options.repeats, options.shrink))
    if "scaling" in parts:
        record.add(scaling=bench_scaling(courant))
    if "solves" in parts:
        bench_solves(courant, options.repeats)
    if wrong := [race.workload for race in record.figures.get("races", []) if not race.agrees]:
        sys.exit(f"bench: the answers disagree on {', '.join(wrong)}")


if __name__ == "__main__":
    main()

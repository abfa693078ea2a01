"""The parts of the benchmark that have no peer. Each prints a table, and gives its figures."""

import re
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median

from contestants import Courant, Process, run_process
from tables import print_table, verdict
from workloads import FOLDER, LARGE_HEAT, SMALL_HEAT, Workload

FIRST_RESULT_RUNS = 21
COLD_GOAL, CACHED_GOAL = 50, 20  # ms
COMPILED_SIZES = (16, 1024)
COMPILE_GOAL = 2  # seconds
SIDES_AND_STEPS = ((4096, 640), (8192, 256), (13_000, 128))
FLAT = 1.25  # the most that a cell may cost on a larger grid, over its cost on the first
SHARING_GOAL = 2.5
BUILT_GOAL, BUILT_START_GOAL = 1 / 0.95, 15  # the second in ms
BUILT_SECONDS, SHORTEST_TIMED = 3, 0.05


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    at_most: float | None = None


def shown(title: str, figures: list[Figure]) -> list[Figure]:
    def row(figure: Figure) -> dict[str, str]:
        limit = figure.at_most
        goal = "-" if limit is None else f"{limit:.3g}: {verdict(figure.value <= limit)}"
        return {"figure": figure.name, "measured": f"{figure.value:.3g}", "at most": goal}

    print_table(title, [row(figure) for figure in figures])
    return figures


def first_result(courant: Courant, repeats: int, shrink: int) -> list[Figure]:
    def milliseconds(program: Courant) -> float:
        runs = [program.run(FOLDER / "first_result.pde") for _ in range(1 + FIRST_RESULT_RUNS)]
        return 1000 * median(run.seconds for run in runs[1:])  # the first fills the cache, if there is one

    with tempfile.TemporaryDirectory() as folder:
        figures = [
            Figure("cold, ms", milliseconds(courant), COLD_GOAL),
            Figure("from the cache, ms", milliseconds(replace(courant, cache=folder)), CACHED_GOAL),
        ]
    return shown("first_result.pde as a whole process", figures)


def compile_time(courant: Courant, repeats: int, shrink: int) -> list[Figure]:
    def seconds(n: int) -> float:
        return median(courant.compile(FOLDER / "euler_3d.pde", n).seconds for _ in range(repeats))

    figures = [Figure(f"for {n}^3 cells, s", seconds(n), COMPILE_GOAL) for n in COMPILED_SIZES]
    return shown("Compiling euler_3d.pde", figures)


def against_the_first(figures: list[Figure]) -> list[Figure]:
    first, *others = figures
    return [first, *(replace(figure, at_most=FLAT * first.value) for figure in others)]


def sizes(courant: Courant, repeats: int, shrink: int) -> list[Figure]:
    times, memories = [], []
    for n, steps in SIDES_AND_STEPS:
        workload = replace(LARGE_HEAT, n=n, timed_steps=steps).shrunk(shrink)
        cost = courant.stepping(workload, repeats)
        times.append(Figure(f"{workload.label}, ns a step", 1e9 * cost.step_seconds / workload.cells))
        memories.append(Figure(f"{workload.label}, peak bytes", cost.peak_bytes / workload.cells))
    return shown("The cost of a cell", against_the_first(times) + against_the_first(memories))


def slowdown(courant: Courant, workload: Workload) -> float:
    alone = courant.long_run(workload).seconds
    with ThreadPoolExecutor(2) as pool:
        return max(run.seconds for run in pool.map(courant.long_run, [workload] * 2)) / alone


def two_at_once(courant: Courant, repeats: int, shrink: int) -> list[Figure]:
    figures = [
        Figure(workload.label, median(slowdown(courant, workload) for _ in range(repeats)), SHARING_GOAL)
        for workload in (LARGE_HEAT.shrunk(shrink), SMALL_HEAT.shrunk(shrink))
    ]
    return shown("Two runs at once on the same cores, over the time of one", figures)


def seconds_running(process: Process) -> float:
    return float(re.findall(r"running: ([0-9.]+) s", process.said)[-1])


def built_slowdown(courant: Courant, model: Path, folder: Path, repeats: int) -> float | None:
    """The two take turns, and the best of each counts. None if a run is too short to time."""
    courant.call(["build", str(model), "-o", str(folder / "program")])
    command = [str(folder / "program"), "--stats", f"--threads={courant.threads}", f"--out={folder}"]
    compiled: list[float] = []
    built: list[float] = []
    while len(built) < repeats or sum(built) < BUILT_SECONDS:
        compiled.append(seconds_running(courant.run(model, out=folder)))
        built.append(seconds_running(run_process(command)))
        if compiled[0] < SHORTEST_TIMED:
            return None
    return min(built) / min(compiled)


def built(courant: Courant, repeats: int, shrink: int) -> list[Figure]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        slowdowns = {
            model.stem: built_slowdown(courant, model, folder, repeats)
            for model in sorted(FOLDER.parents[1].glob("examples/classical/*.pde"))
        }
        courant.call(["build", str(FOLDER / "first_result.pde"), "-o", str(folder / "program")])
        start = median(run_process([str(folder / "program")]).seconds for _ in range(FIRST_RESULT_RUNS))
    figures = [
        Figure(f"{name}, time over run's", ratio, BUILT_GOAL) for name, ratio in slowdowns.items() if ratio
    ]
    return shown("Built programs", [*figures, Figure("first_result, ms", 1000 * start, BUILT_START_GOAL)])


SECTIONS = {
    "first_result": first_result,
    "compile": compile_time,
    "sizes": sizes,
    "two_at_once": two_at_once,
    "built": built,
}

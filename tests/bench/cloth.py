"""Explicit cloth, beside the same model in Taichi; and its time for a vertex as the mesh grows."""

import sys
from pathlib import Path
from statistics import median

from contestants import HUGE_PAGES, Courant, run_process
from solves import statistic
from tables import print_table, verdict
from workloads import FOLDER

AGREEMENT = 1e-9
GOAL = 1.5  # at the first of the sides
SIDES = (256, 512, 1024)
VERTEX_STEPS = 2**27  # in each run
FIRST_STEPS = 2  # which hold the building of the mesh and the look at stability


def run_courant(courant: Courant, n: int, steps: int) -> tuple[float, float, float, float]:
    """The seconds for a step, with and without the later looks at stability; for one look; and the answer."""
    short, long = (
        courant.run(FOLDER / "cloth.pde", "", Path(), n=n, count=count) for count in (FIRST_STEPS, steps)
    )
    look, looks = (statistic(run, r"stability: (\S+) s") for run in (short, long))
    seconds = statistic(long, r"running: (\S+) s") - statistic(short, r"running: (\S+) s")
    later = steps - FIRST_STEPS
    return seconds / later, (seconds - (looks - look)) / later, look, float(long.printed)


def run_peer(n: int, steps: int, threads: int, answer: float) -> dict[str, float]:
    """The seconds that a step takes, for each tuning."""
    command = [sys.executable, str(FOLDER / "cloth_peer.py"), *map(str, (n, steps, threads))]
    printed = run_process(command, settings=HUGE_PAGES).printed
    trials = [line.split()[1:] for line in printed.splitlines() if line.startswith("tuning")]
    for name, _, own in trials:
        if not abs(float(own) / answer - 1) <= AGREEMENT:
            sys.exit(f"bench: on cloth.pde, Courant gives {answer} and Taichi's {name} {own}")
    return {name: float(seconds) for name, seconds, _ in trials}


def race(courant: Courant, n: int, repeats: int) -> dict[str, str]:
    steps = min(2000, VERTEX_STEPS // n**2)
    runs = [run_courant(courant, n, steps) for _ in range(repeats)]
    own, stepping, look, answer = (median(column) for column in zip(*runs, strict=True))
    theirs = [run_peer(n, steps, courant.threads, answer) for _ in range(repeats)]
    others = {name: median(run[name] for run in theirs) for name in theirs[0]}
    ratio = min(others.values()) / own
    times = {"Courant": own, "its steps alone": stepping} | {
        f"Taichi, {name}": t for name, t in others.items()
    }
    row = {"vertices": f"{n}^2", "steps": str(steps), "a look at stability, s": f"{look:.2f}"}
    row |= {name: f"{1e9 / n**2 * seconds:.2f}" for name, seconds in times.items()}
    goal = f"{GOAL:g}: {verdict(ratio >= GOAL)}" if n <= SIDES[0] else ""
    return row | {"ratio to the best": f"{ratio:.2f}", "goal": goal}


def bench_cloth(courant: Courant, repeats: int, shrink: int) -> list[dict[str, str]]:
    rows = [race(courant, max(16, side // shrink), repeats) for side in SIDES]
    print_table("Explicit cloth, in ns for a vertex and a step", rows)
    return rows

"""Times the solvers and an implicit method beside PyAMG and SciPy, and counts multigrid's iterations."""

import math
import re
import sys
import tempfile
from pathlib import Path
from statistics import median

import numpy as np
from contestants import Courant, Process, run_process
from numpy.typing import NDArray
from tables import print_table, verdict
from workloads import FOLDER, NOISE

SIDE = 2048
AGREEMENT = 1e-7
MOST_BYTES_A_CELL = 150
MOST_GROWTH = 3  # in iterations, over the sizes
SIZES = {
    "poisson": (128, 300, 1024, 4096),
    "poisson_jump": (128, 300, 1024, 4096),
    "poisson_3d": (32, 75, 128, 256),
}
STIFF_SIDE = 128
TOLERANCES = (1e-3, 3e-4, 1e-4, 3e-5, 1e-5, 3e-6, 1e-6, 3e-7, 1e-7)  # Courant gets the loosest that is enough
REFERENCE_TOLERANCE = 1e-9


def run_peer(name: str, n: int, argument: str) -> tuple[float, float]:
    command = [sys.executable, str(FOLDER / "solver_peers.py"), name, str(n), argument]
    seconds, answer = run_process(command).printed.split()
    return float(seconds), float(answer)


def statistic(process: Process, pattern: str) -> float:
    found = re.search(pattern, process.said)
    if not found:
        sys.exit(f"bench: --stats does not say {pattern}")
    return float(found[1])


def ratio_row(label: str, peer: str, ours: float, theirs: float, goal: float) -> dict[str, str]:
    return {
        "workload": label,
        "peer": peer,
        "Courant, s": f"{ours:.3f}",
        "peer, s": f"{theirs:.3f}",
        "ratio": f"{theirs / ours:.2f}",
        "goal": f"{goal:g}: {verdict(theirs >= goal * ours)}",
    }


def race_poisson(
    courant: Courant, name: str, tunings: tuple[str, ...], repeats: int
) -> tuple[list[Process], float]:
    """Gives Courant's runs, and the peer's seconds with its best tuning."""
    model = FOLDER / f"{name}.pde"
    text = model.read_text().replace("random()", NOISE.format(i="floor(n*x)", j="floor(n*y)"))
    answer = float(courant.run("-", text, n=SIDE).printed)
    ours: list[Process] = []
    theirs: dict[str, list[float]] = {tuning: [] for tuning in tunings}
    for _ in range(repeats):
        ours.append(courant.run(model, n=SIDE))
        for tuning in tunings:
            seconds, peers_answer = run_peer(name, SIDE, tuning)
            if not math.isclose(answer, peers_answer, rel_tol=AGREEMENT):
                sys.exit(f"bench: on {name}, Courant gets {answer} but the peer gets {peers_answer}")
            theirs[tuning].append(seconds)
    return ours, min(median(seconds) for seconds in theirs.values())


def solving_seconds(runs: list[Process]) -> float:
    return median(statistic(run, r"([\d.]+) s in solves") for run in runs)


def time_poisson(courant: Courant, repeats: int) -> list[dict[str, str]]:
    runs, seconds = race_poisson(courant, "poisson", ("classical", "aggregation"), repeats)
    per_cell = max(run.peak_bytes for run in runs) / SIDE**2
    print(
        f"\npoisson {SIDE} takes {per_cell:.0f} bytes a cell as a whole process, "
        f"against a goal of {MOST_BYTES_A_CELL}: {verdict(per_cell < MOST_BYTES_A_CELL)}"
    )
    plain_runs, plain_seconds = race_poisson(courant, "poisson_plain", (str(courant.threads),), 3 * repeats)
    whole = median(run.seconds for run in runs)
    return [
        ratio_row(f"poisson {SIDE}, solve", "PyAMG", solving_seconds(runs), seconds, 20),
        ratio_row(f"poisson {SIDE}, whole process", "PyAMG", whole, seconds, 20),
        ratio_row(f"constant k {SIDE}, solve", "SciPy dstn", solving_seconds(plain_runs), plain_seconds, 1),
    ]


def run_brusselator(courant: Courant, folder: Path, tolerance: float) -> tuple[float, NDArray[np.float64]]:
    process = courant.run(FOLDER / "brusselator.pde", out=folder, n=STIFF_SIDE, tolerance=tolerance)
    table = np.genfromtxt(folder / "brusselator.csv", delimiter=",", names=True)
    return process.seconds, np.concatenate([table["u"], table["v"]])


def time_brusselator(courant: Courant, repeats: int) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _, reference = run_brusselator(courant, folder, REFERENCE_TOLERANCE)
        theirs, _ = run_peer("brusselator", STIFF_SIDE, str(folder / "peer.npy"))
        allowed = np.abs(np.load(folder / "peer.npy") - reference).max()
        if not allowed < 1e-3:
            sys.exit(f"bench: on the Brusselator, Courant and SciPy differ by {allowed}")
        for tolerance in TOLERANCES:
            error = np.abs(run_brusselator(courant, folder, tolerance)[1] - reference).max()
            if error <= allowed:
                break
        else:
            sys.exit(f"bench: on the Brusselator, no tolerance gives SciPy's error of {allowed}")
        print(
            f"brusselator {STIFF_SIDE}: SciPy's error is {allowed:.1e}, "
            f"and Courant's {error:.1e} at {tolerance:g}"
        )
        ours = median(run_brusselator(courant, folder, tolerance)[0] for _ in range(repeats))
    return ratio_row(f"brusselator {STIFF_SIDE}, whole process", "SciPy BDF", ours, theirs, 10)


def iterations_row(courant: Courant, name: str, sizes: tuple[int, ...]) -> dict[str, str]:
    counts = [round(statistic(courant.run(FOLDER / f"{name}.pde", n=n), r"(\d+) iterations")) for n in sizes]
    return {
        "model": name,
        "cells along a side": " ".join(map(str, sizes)),
        "iterations": " ".join(map(str, counts)),
        "goal": f"+{MOST_GROWTH}: {verdict(max(counts) - counts[0] <= MOST_GROWTH)}",
    }


def bench_solves(courant: Courant, repeats: int) -> None:
    print_table("Solves", [*time_poisson(courant, repeats), time_brusselator(courant, repeats)])
    print_table("Multigrid", [iterations_row(courant, name, sizes) for name, sizes in SIZES.items()])

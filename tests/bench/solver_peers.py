"""The solver workloads in PyAMG and SciPy. Each prints the seconds that it took to solve, and its answer.

solver_peers.py poisson N classical|aggregation
solver_peers.py poisson_plain N THREADS
solver_peers.py brusselator N FILE.npy      the answer is the count of steps; the last state goes in the file
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pyamg
from numpy.typing import NDArray
from scipy import fft, integrate, sparse

Numbers = NDArray[np.float64]


def centres(n: int) -> tuple[Numbers, Numbers]:
    line = (np.arange(n, dtype=np.float64) + 0.5) / n
    return line[np.newaxis, :], line[:, np.newaxis]


def noise(n: int) -> Numbers:
    """The same as workloads.NOISE."""
    j, i = np.ogrid[:n, :n]
    return np.asarray((7 * i * i + 13 * j * j + 3 * i * j) % 101 / 101, dtype=np.float64)


def face_values(k: Numbers) -> Numbers:
    """Along the rows. A wall's is extrapolated, and doubled since the wall is half a cell away."""
    inner = (k[:, 1:] + k[:, :-1]) / 2
    return np.hstack([3 * k[:, :1] - k[:, 1:2], inner, 3 * k[:, -1:] - k[:, -2:-1]])


def diffusion_matrix(k: Numbers) -> Any:
    n = len(k)
    along_x, along_y = face_values(k), face_values(k.T).T
    diagonal = along_x[:, 1:] + along_x[:, :-1] + along_y[1:] + along_y[:-1]
    east = np.hstack([along_x[:, 1:-1], np.zeros((n, 1))]).ravel()[:-1]
    north = along_y[1:-1].ravel()
    bands = [-north, -east, diagonal.ravel(), -east, -north]
    return n * n * sparse.diags(bands, [-n, -1, 0, 1, n], format="csr")


def poisson(n: int, tuning: str) -> tuple[float, float]:
    x, y = centres(n)
    matrix, source = diffusion_matrix(1 + 0.9 * np.sin(9 * x) * np.sin(7 * y)), noise(n).ravel()
    set_up = {"classical": pyamg.ruge_stuben_solver, "aggregation": pyamg.smoothed_aggregation_solver}[tuning]
    start = time.perf_counter()
    u = set_up(matrix).solve(source, tol=1e-8, accel="cg")
    return time.perf_counter() - start, float(u.max())


def poisson_plain(n: int, threads: str) -> tuple[float, float]:
    source = noise(n)
    start = time.perf_counter()
    rates = (2 * n * np.sin(np.pi * np.arange(1, n + 1) / (2 * n))) ** 2
    modes = fft.dstn(source, type=2, workers=int(threads))
    modes /= rates[:, np.newaxis] + rates
    u = fft.idstn(modes, type=2, workers=int(threads), overwrite_x=True)
    return time.perf_counter() - start, float(u.max())


def brusselator(n: int, path: str) -> tuple[float, float]:
    x, y = centres(n)
    line = n * n * sparse.diags([1.0, 1.0, -2.0, 1.0, 1.0], [1 - n, -1, 0, 1, n - 1], shape=(n, n))
    diffusion = (0.1 * sparse.kronsum(line, line)).tocsr()
    source = 5.0 * ((x - 0.3) ** 2 + (y - 0.6) ** 2 <= 0.01).ravel()

    def rates(_: float, state: Numbers, is_on: bool) -> Numbers:
        u, v = np.split(state, 2)
        made = u * u * v
        return np.concatenate(
            [1 + made - 4.4 * u + diffusion @ u + is_on * source, 3.4 * u - made + diffusion @ v]
        )

    def jacobian(_: float, state: Numbers, _is_on: bool) -> Any:
        u, v = np.split(state, 2)
        first = [diffusion + sparse.diags(2 * u * v - 4.4), sparse.diags(u * u)]
        return sparse.bmat([first, [sparse.diags(3.4 - 2 * u * v), diffusion - sparse.diags(u * u)]], "csc")

    state = np.concatenate(
        [(22 * y * (1 - y) ** 1.5 + 0 * x).ravel(), (27 * x * (1 - x) ** 1.5 + 0 * y).ravel()]
    )
    start, steps = time.perf_counter(), 0
    for span, is_on in (((0, 1.1), False), ((1.1, 11.5), True)):
        run = integrate.solve_ivp(
            rates, span, state, "BDF", args=(is_on,), jac=jacobian, rtol=1e-6, atol=1e-8
        )
        state, steps = run.y[:, -1], steps + len(run.t) - 1
    seconds = time.perf_counter() - start
    np.save(path, state)
    return seconds, steps


WORKLOADS: dict[str, Callable[[int, str], tuple[float, float]]] = {
    "poisson": poisson,
    "poisson_plain": poisson_plain,
    "brusselator": brusselator,
}

if __name__ == "__main__":
    print(*WORKLOADS[sys.argv[1]](int(sys.argv[2]), sys.argv[3]))

"""smoke.pde and smoke_3d.pde without their settings, in Numba and SciPy's cosine transform.

smoke_peer.py AXES N STEPS THREADS      prints the seconds that a step takes, and the smoke's mean height

Arrays are indexed (k, j, i) with a ghost on each side, and in two dimensions have one plane.
"""

import sys
import time

import numba
import numpy as np
from numpy.typing import NDArray
from scipy import fft

Numbers = NDArray[np.float64]

AXES, N, STEPS, THREADS = map(int, sys.argv[1:])
DT, LIFT = 0.01, 4
PLANES = N if AXES == 3 else 1
FIRST_PLANE = 1 if AXES == 3 else 0
inlined = numba.njit(inline="always", fastmath=True)
parallel = numba.njit(parallel=True, fastmath=True)


@inlined
def locate(cells: float, is_on_faces: int) -> tuple[int, float]:
    place = min(max(cells, 0.0), N) + 0.5 + 0.5 * is_on_faces
    below = min(int(place), N)
    return numba.uint64(below), place - below


@inlined
def bilinear(f: Numbers, k: int, j: int, i: int, b: float, a: float) -> float:
    j1, i1 = j + numba.uint64(1), i + numba.uint64(1)
    low = f[k, j, i] + a * (f[k, j, i1] - f[k, j, i])
    return float(low + b * (f[k, j1, i] + a * (f[k, j1, i1] - f[k, j1, i]) - low))


@inlined
def mean_at(f: Numbers, k: int, j: int, i: int, own: tuple[int, int, int], at: tuple[int, int, int]) -> float:
    """A component that lies on the faces `own`, at a point on the faces `at`."""
    k1, j1, i1 = k + own[2], j + own[1], i + own[0]
    ahead = f[k1, j1, i1] + f[k1 - at[2], j1 - at[1], i1 - at[0]]
    return float(f[k, j, i] if own == at else (f[k, j, i] + f[k - at[2], j - at[1], i - at[0]] + ahead) / 4)


def transport(at: tuple[int, int, int]) -> "numba.Dispatcher":
    @parallel
    def carry(f: Numbers, u: Numbers, v: Numbers, w: Numbers, result: Numbers) -> None:
        for row in numba.prange(PLANES * N):
            k, j = FIRST_PLANE + np.int64(row) // N, 1 + np.int64(row) % N
            for i in range(1, N + 1):
                i0, a = locate(i - 0.5 - 0.5 * at[0] - DT * N * mean_at(u, k, j, i, (1, 0, 0), at), at[0])
                j0, b = locate(j - 0.5 - 0.5 * at[1] - DT * N * mean_at(v, k, j, i, (0, 1, 0), at), at[1])
                if AXES == 2:
                    result[k, j, i] = bilinear(f, k, j0, i0, b, a)
                    continue
                k0, c = locate(k - 0.5 - 0.5 * at[2] - DT * N * mean_at(w, k, j, i, (0, 0, 1), at), at[2])
                low = bilinear(f, k0, j0, i0, b, a)
                result[k, j, i] = low + c * (bilinear(f, k0 + numba.uint64(1), j0, i0, b, a) - low)

    return carry


@parallel
def lift(up: Numbers, smoke: Numbers) -> None:
    for row in numba.prange(PLANES * N):
        k, j = FIRST_PLANE + np.int64(row) // N, 1 + np.int64(row) % N
        for i in range(1, N + 1):
            up[k, j, i] += DT * LIFT / 2 * (smoke[k, j, i] + smoke[k - FIRST_PLANE, j - 1 + FIRST_PLANE, i])


@parallel
def divergence(u: Numbers, v: Numbers, w: Numbers, result: Numbers) -> None:
    for row in numba.prange(PLANES * N):
        k, j = FIRST_PLANE + np.int64(row) // N, 1 + np.int64(row) % N
        for i in range(1, N + 1):
            flat = u[k, j, i + 1] - u[k, j, i] + v[k, j + 1, i] - v[k, j, i]
            result[k - FIRST_PLANE, j - 1, i - 1] = flat + (w[k + 1, j, i] - w[k, j, i] if AXES == 3 else 0)


@parallel
def push(u: Numbers, v: Numbers, w: Numbers, p: Numbers) -> None:
    for row in numba.prange(PLANES * N):
        k, j = int(np.int64(row) // N), int(np.int64(row) % N)
        for i in range(N):
            u[k + FIRST_PLANE, j + 1, i + 1] -= p[k, j, i] - p[k, j, max(i - 1, 0)]
            v[k + FIRST_PLANE, j + 1, i + 1] -= p[k, j, i] - p[k, max(j - 1, 0), i]
            if AXES == 3:
                w[k + 1, j + 1, i + 1] -= p[k, j, i] - p[max(k - 1, 0), j, i]


def fill_walls(f: Numbers, own_axis: int | None) -> None:
    for axis in range(AXES):
        layers = np.moveaxis(f, 2 - axis, 0)
        if axis == own_axis:
            layers[1] = layers[N + 1] = 0
        else:
            sign = 1 if own_axis is None else -1
            layers[0], layers[N + 1] = sign * layers[1], sign * layers[N]


class Box:
    def __init__(self) -> None:
        shape = (PLANES + 2 * FIRST_PLANE, N + 2, N + 2)
        self.inner = (slice(FIRST_PLANE, FIRST_PLANE + PLANES), slice(1, -1), slice(1, -1))
        self.fields, self.spare = ([np.zeros(shape) for _ in range(1 + AXES)] for _ in range(2))
        self.carriers = [transport(at) for at in ((0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1))[: 1 + AXES]]
        self.height, *others = np.meshgrid(*[(np.arange(N) + 0.5) / N] * AXES, indexing="ij", sparse=True)
        self.fields[0][self.inner] = np.exp(
            -100 * sum(((x - 0.45) ** 2 for x in others), (self.height - 0.3) ** 2)
        )
        rates = sum(
            np.meshgrid(*[2 * np.cos(np.pi * np.arange(N) / N) - 2] * AXES, indexing="ij", sparse=True)
        )
        self.inverse_rates = 1 / np.where(rates == 0, np.inf, rates)
        self.source = np.empty((PLANES, N, N))

    def velocity(self) -> tuple[Numbers, Numbers, Numbers]:
        for axis in range(AXES):
            fill_walls(self.fields[1 + axis], axis)
        return self.fields[1], self.fields[2], self.fields[-1]

    def step(self) -> None:
        fill_walls(self.fields[0], None)
        velocity = self.velocity()
        for carry, f, result in zip(self.carriers, self.fields, self.spare, strict=True):
            carry(f, *velocity, result)
        self.fields, self.spare = self.spare, self.fields
        lift(self.fields[-1], self.fields[0])
        velocity = self.velocity()
        divergence(*velocity, self.source)
        options = {"axes": range(3 - AXES, 3), "workers": THREADS, "overwrite_x": True}
        modes = fft.dctn(self.source, **options)
        modes *= self.inverse_rates
        push(*velocity, fft.idctn(modes, **options))


def main() -> None:
    box = Box()
    box.step()  # which compiles
    start = time.perf_counter()
    for _ in range(STEPS - 1):
        box.step()
    seconds = (time.perf_counter() - start) / (STEPS - 1)
    smoke = box.fields[0][box.inner]
    print(seconds, float((box.height * smoke).sum() / smoke.sum()))


if __name__ == "__main__":
    main()

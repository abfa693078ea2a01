"""The workloads in pystencils: kernels for fixed sizes, with OpenMP and the host's widest vectors.

Python runs the time loop, as in its manual, over calls that are bound beforehand. peer.py gives the usage.
"""

import itertools
import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
import pystencils
import sympy
from peer import Array, Simulation, serve
from schemes import SCHEMES, Expression, Offset, Scheme, Sweep, start_from_rest

CACHE_LINE, PAGE = 64, 4096
LINES_APART = 17
LARGEST_CACHED_SIDE = 1024  # up to this, a 2D grid stays in cache, so storing past the cache cannot win
BLOCK_ROWS = (16, 48)

Call = Callable[[], None]


@dataclass(frozen=True)
class Tuning:
    name: str
    is_streaming: bool = False
    block: tuple[int, ...] | None = None


def new_array(scheme: Scheme, n: int, number: int) -> Array:
    """Each row's first cell is aligned, and arrays start apart within a page, to share no cache sets."""
    size = np.dtype(scheme.dtype).itemsize
    side, line = n + 2 * scheme.reach, CACHE_LINE // size
    shape = (*(side,) * (scheme.axes - 1), math.ceil(side / line) * line)
    memory: Array = np.zeros(math.prod(shape) + PAGE, scheme.dtype)
    first = (number * LINES_APART * CACHE_LINE - memory.ctypes.data - scheme.reach * size) % PAGE // size
    return memory[first : first + math.prod(shape)].reshape(shape)[..., :side]


def with_sums_named(updates: dict[Expression, Expression]) -> Any:
    """SymPy multiplies a number into a sum. Naming the terms that share a factor keeps it outside."""
    sums: list[Any] = []

    def named(terms: list[Expression]) -> Expression:
        if len(terms) == 1:
            return terms[0]
        sums.append(pystencils.Assignment(sympy.Symbol(f"sum{len(sums)}"), sympy.Add(*terms)))
        return sums[-1].lhs

    def factored(total: Expression) -> Expression:
        by_factor = defaultdict(list)
        for factor, term in (term.as_coeff_Mul() for term in total.args):
            by_factor[abs(factor)].append(sympy.sign(factor) * term)
        return sum(factor * named(terms) for factor, terms in by_factor.items())

    values = {
        target: sympy.bottom_up(value, lambda e: factored(e) if e.is_Add else e)
        for target, value in updates.items()
    }
    return pystencils.AssignmentCollection(values, sums)


@cache
def copying_kernel(pairs: int, axes: int, dtype: type, sign: int) -> Any:
    def layer(name: str) -> Expression:
        return pystencils.Field.create_generic(name, axes, dtype).center

    copies = [pystencils.Assignment(layer(f"to{k}"), sign * layer(f"from{k}")) for k in range(pairs)]
    config = pystencils.CreateKernelConfig(cpu_openmp=True, ghost_layers=0, data_type=np.dtype(dtype).name)
    return pystencils.create_kernel(copies, config=config).compile().kernel


class PystencilsSimulation:
    def __init__(self, scheme: Scheme, n: int, tuning: Tuning) -> None:
        self.scheme, self.n, self.tuning = scheme, n, tuning
        names = [*scheme.starts, *map(self.target, scheme.doubled)]
        arrays = {name: new_array(scheme, n, number) for number, name in enumerate(names)}
        self.fields = {name: pystencils.Field.create_from_numpy_array(name, arrays[name]) for name in names}
        swapped = dict(arrays)
        for name in scheme.doubled:
            swapped[name], swapped[self.target(name)] = arrays[self.target(name)], arrays[name]
        self.arrays = (arrays, swapped)  # in even steps, and in odd ones
        kernels = [self.sweep_kernel(sweep) for sweep in scheme.sweeps]
        self.calls = itertools.cycle([self.step_calls(kernels, arrays) for arrays in self.arrays])
        self.steps = 0

    def target(self, name: str) -> str:
        return f"{name}_other" if name in self.scheme.doubled else name

    def at(self, name: str, offset: Offset) -> Expression:
        return self.fields[name][offset]

    def before(self, name: str) -> Expression:
        return self.fields[self.target(name)].center

    def sweep_kernel(self, sweep: Sweep) -> Any:
        updates = {self.fields[self.target(name)].center: value for name, value in sweep(self).items()}
        assignments = with_sums_named(updates)
        # A field that the sweep also reads is in the cache already, so storing past it would only cost.
        only_written = assignments.bound_fields - assignments.rhs_fields
        precision = np.dtype(self.scheme.dtype).name
        config = pystencils.CreateKernelConfig(
            data_type=precision,
            default_number_float=precision,
            ghost_layers=self.scheme.reach,
            cpu_openmp=True,
            cpu_blocking=self.tuning.block,
            cpu_vectorize_info={
                "instruction_set": "best",
                "assume_aligned": True,
                "assume_inner_stride_one": True,
                "assume_sufficient_line_padding": False,
                "nontemporal": only_written if self.tuning.is_streaming else False,
            },
        )
        return pystencils.create_kernel(pystencils.simp.sympy_cse(assignments), config=config).compile()

    def ghost_calls(self, names: list[str], arrays: dict[str, Array]) -> Iterator[Call]:
        scheme = self.scheme
        for axis in range(scheme.axes):
            pairs = [
                scheme.layers(ghost, arrays[self.target(name)])
                for name in names
                for ghost in scheme.ghosts(name, self.n)
                if ghost.axis == axis
            ]
            targets = {f"to{k}": target for k, (target, _) in enumerate(pairs)}
            sources = {f"from{k}": source for k, (_, source) in enumerate(pairs)}
            kernel = copying_kernel(len(pairs), scheme.axes - 1, scheme.dtype, scheme.wall_sign or 1)
            yield partial(kernel, **targets, **sources)

    def step_calls(self, kernels: list[Any], arrays: dict[str, Array]) -> list[Call]:
        calls: list[Call] = []
        for sweep, kernel in zip(self.scheme.sweeps, kernels, strict=True):
            calls += [partial(kernel.kernel, **arrays), *self.ghost_calls(list(sweep(self)), arrays)]
        return calls

    def take_first_step(self) -> None:
        arrays = self.arrays[0]
        for name in self.scheme.starts:
            self.scheme.fill(name, [arrays[copy] for copy in {name, self.target(name)}])
        self.advance(1)
        if self.scheme.is_leapfrog:
            name = self.scheme.doubled[0]
            start_from_rest(arrays[self.target(name)], arrays[name])

    def advance(self, steps: int) -> float:
        start = time.perf_counter()
        for calls in itertools.islice(self.calls, steps):
            for call in calls:
                call()
        self.steps += steps
        return time.perf_counter() - start

    def answer(self) -> float:
        return self.scheme.answer_from(lambda name: self.scheme.inside(self.arrays[self.steps % 2][name]))


def tunings_for(scheme: Scheme, n: int) -> list[Tuning]:
    plain = Tuning("cached stores")
    if scheme.axes == 3:
        return [plain, *(Tuning(f"blocks of {rows} rows", block=(n // 2, rows, 0)) for rows in BLOCK_ROWS)]
    return [plain, Tuning("non-temporal stores", is_streaming=True)] if n > LARGEST_CACHED_SIDE else [plain]


def simulations(name: str, n: int) -> Iterator[tuple[str, Simulation]]:
    for scheme in SCHEMES[name]:
        for tuning in tunings_for(scheme, n):
            yield f"{scheme.name}, {tuning.name}", PystencilsSimulation(scheme, n, tuning)


if __name__ == "__main__":
    serve(simulations)

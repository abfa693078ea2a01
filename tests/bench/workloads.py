"""What the benchmark runs. A workload is NAME.pde here, and an entry of that name in each peer."""

from dataclasses import dataclass, replace
from pathlib import Path

FOLDER = Path(__file__).resolve().parent

# Stands in for random() where answers are compared: every language computes it exactly from a cell's indices.
NOISE = "(((7*{i}*{i} + 13*{j}*{j} + 3*{i}*{j}) % 101)/101)"
NOISE_PERIOD = 101
# In 3D, each plane along z and each call of random() starts at another i and j of the same pattern.
I_PER_PLANE, J_PER_PLANE, I_PER_DRAW = 2, 3, 17

SHORT_RUN = 4  # steps
SMALLEST_SIDE = 16


@dataclass(frozen=True)
class Model:
    name: str
    axes: int
    fields: int  # numbers of state in a cell
    moved: int  # numbers that a step with one pass over the grid must read or write, for each cell
    swept: int  # the same for all of Courant's sweeps in a step, with each plane of a 3D stencil counted
    flops: int  # for a cell and a step, as the model is written, with each shared term counted once
    number_bytes: int = 8

    @property
    def path(self) -> Path:
        return FOLDER / f"{self.name}.pde"

    @property
    def agreement(self) -> float:
        return 1e-9 if self.number_bytes == 8 else 2e-5


# A five-point Laplacian is 5 flops, and one of order 8 in 3D is 29. Gray-Scott's two rates take 21 together.
HEAT = Model("heat", axes=2, fields=1, moved=2, swept=2, flops=5 + 2)
GRAY_SCOTT = Model("gray_scott", axes=2, fields=2, moved=4, swept=4, flops=21 + 2)
GRAY_SCOTT_RK4 = Model(
    "gray_scott_rk4", axes=2, fields=2, moved=4, swept=6 + 10 + 10 + 8, flops=4 * 21 + 2 * 11
)
ACOUSTIC = Model("acoustic", axes=3, fields=3, moved=4, swept=9 + 4, flops=29 + 4, number_bytes=4)
CAHN_HILLIARD = Model("cahn_hilliard", axes=2, fields=1, moved=2, swept=2 + 3, flops=2 * 5 + 6)
MAXWELL = Model("maxwell", axes=3, fields=6, moved=12, swept=2 * (5 + 6), flops=6 * 5)


@dataclass(frozen=True)
class Workload:
    model: Model
    n: int  # cells along each side
    timed_steps: int  # by which Courant's long run exceeds its short one: many passes over memory
    checked_steps: int  # few enough for the slowest peer, and for the answer to depend on every term
    goal: float  # times the rate of the fastest peer

    @property
    def label(self) -> str:
        return f"{self.model.name} {self.n}"

    @property
    def cells(self) -> int:
        return int(self.n**self.model.axes)

    @property
    def state_bytes(self) -> int:
        return self.model.number_bytes * self.model.fields * self.cells

    def shrunk(self, factor: int) -> "Workload":
        return replace(self, n=max(SMALLEST_SIDE, self.n // factor))


LARGE_HEAT = Workload(HEAT, n=4096, timed_steps=640, checked_steps=9, goal=3)
SMALL_HEAT = Workload(HEAT, n=512, timed_steps=32_000, checked_steps=21, goal=1.2)
WORKLOADS = [
    LARGE_HEAT,
    Workload(GRAY_SCOTT, n=4096, timed_steps=384, checked_steps=5, goal=3),
    Workload(GRAY_SCOTT_RK4, n=4096, timed_steps=128, checked_steps=3, goal=4),
    SMALL_HEAT,
    Workload(GRAY_SCOTT, n=512, timed_steps=16_000, checked_steps=21, goal=2),
    Workload(ACOUSTIC, n=384, timed_steps=96, checked_steps=9, goal=1.5),
    Workload(CAHN_HILLIARD, n=4096, timed_steps=384, checked_steps=5, goal=2),
    Workload(MAXWELL, n=192, timed_steps=128, checked_steps=9, goal=2),
]

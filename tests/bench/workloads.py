"""What the benchmark runs. A workload is NAME.pde here, and a function of that name in each peer."""

from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).resolve().parent

# Stands in for random() where answers are compared: every language computes it exactly from a cell's indices.
NOISE = "(((7*{i}*{i} + 13*{j}*{j} + 3*{i}*{j}) % 101)/101)"


@dataclass(frozen=True)
class Workload:
    name: str
    n: int  # cells along each side
    count: int  # steps; enough to take a second or two
    fields: int

    @property
    def label(self) -> str:
        return f"{self.name} {self.n}"

    @property
    def model(self) -> Path:
        return FOLDER / f"{self.name}.pde"

    @property
    def cells(self) -> int:
        return self.n**2

    @property
    def state_bytes(self) -> int:
        return 8 * self.fields * self.cells


WORKLOADS = [
    Workload("heat", n=4096, count=200, fields=1),
    Workload("gray_scott", n=4096, count=200, fields=2),
    Workload("heat", n=512, count=30_000, fields=1),
    Workload("gray_scott", n=512, count=15_000, fields=2),
]

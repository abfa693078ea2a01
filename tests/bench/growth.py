"""How the time to compile grows with the number of coupled fields."""

import os
import tempfile
from pathlib import Path
from statistics import median

from alone import Figure, shown
from contestants import Courant

FEW, MANY = 20, 200
IN_STEP = 1.25  # the most that the time may grow, over the growth of the text
EXPLICIT = "integrate to 1 step 0.0001 with rk4"
KINDS = {
    "explicit": (EXPLICIT, False),
    "adaptive": ("integrate to 1", False),
    "implicit": ("integrate to 1 step 0.01 with trbdf2", False),
    "dense": (EXPLICIT, True),
}


def coupled_fields(count: int, integrate: str, is_dense: bool) -> str:
    """Reaction and diffusion between walls. No two fields have the same numbers, and so no two a kernel."""
    lines = ["param D = 0.1", "grid x in 0..1 cells 32, y in 0..1 cells 32", integrate]
    for i in range(count):
        from_all = " + ".join(f"{1 + (7 * i + 3 * j) % 11}*u{j}" for j in range(count))
        gain = from_all if is_dense else f"u{(i - 1) % count}*u{(i + 1) % count}"
        lines += [
            f"field u{i} = sin({i + 1}*x)",
            f"dt(u{i}) = D*laplacian(u{i}) + {1 + i / 1000:.3f}*({gain}) - u{i}^2",
            f"on boundary: u{i} = {i / 100:.2f}",
        ]
    return "\n".join(lines) + "\n"


def seconds_to_compile(courant: Courant, text: str, repeats: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder) / "fields.pde"
        model.write_text(text, encoding="utf-8")
        arguments = ["check", str(model), "--object", os.devnull]
        return median(courant.call(arguments).cpu_seconds for _ in range(repeats))


def growth(courant: Courant, repeats: int, shrink: int) -> list[Figure]:
    figures = []
    for name, kind in KINDS.items():
        small, large = (coupled_fields(count, *kind) for count in (FEW, MANY))
        short, long = (seconds_to_compile(courant, text, repeats) for text in (small, large))
        figures += [
            Figure(f"{name}, {FEW} fields, s", short),
            Figure(f"{name}, {MANY} fields, s", long),
            Figure(f"{name}, ratio", long / short, IN_STEP * len(large) / len(small)),
        ]
    return shown("CPU time to compile coupled fields", figures)

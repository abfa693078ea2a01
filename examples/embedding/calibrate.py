"""Finds a plate's diffusivity from how fast it cools, with NumPy for the first values.

courant build --lib plate.pde
python3 calibrate.py ./libplate.so
"""

import sys

import numpy as np
from courant import Run

DURATION = 2.0
MEASURED = 0.7  # the share of its heat that the plate has left by then


def share_left(library: str, diffusivity: float) -> float:
    with Run(library, D=diffusivity, power=0) as run:
        x, y = np.meshgrid(run["x"], run["y"])
        run["T"] = np.sin(np.pi * x) * np.sin(np.pi * y)
        heat = run["T"].sum()
        run.advance_to(DURATION)
        return float(run["T"].sum() / heat)


def main(library: str) -> None:
    low, high = 0.001, 0.02
    while high - low > 1e-7:
        middle = (low + high) / 2
        low, high = (middle, high) if share_left(library, middle) > MEASURED else (low, middle)
    print(f"D = {low:.6f}")
    print(f"the closed form gives {-np.log(MEASURED) / (2 * np.pi**2 * DURATION):.6f}")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "./libplate.so")

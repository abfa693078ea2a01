import numpy as np
import pytest
import xarray as xr

GRIDS = {1: "x in 0..1 cells {}", 2: "y in 0..1 cells {}", 3: "z in 0..1 cells {}"}


@pytest.fixture
def loaded(courant):
    """What an expression gives on a unit grid of this shape, as NumPy would index it."""

    def load(expression, shape, *options):
        axes = ", ".join(GRIDS[axis + 1].format(cells) for axis, cells in enumerate(reversed(shape)))
        courant.run(f'grid {axes}\nsave u = {expression} to "seen.nc"', *options)
        return np.array(xr.load_dataset(courant.folder / "seen.nc").u[0])

    return load


@pytest.fixture
def refusal(courant):
    """The message with which a run on a grid of 4 by 3 cells refuses an expression's file."""

    def refuse(expression, grid="x in 0..1 cells 4, y in 0..1 cells 3"):
        said = courant.run(f"grid {grid}\nprint max({expression})", status=3).stderr
        return next(line for line in said.splitlines() if "error:" in line)

    return refuse

"""The tools that people read results with can read Courant's."""

import numpy as np
import pytest
import xarray as xr
from PIL import Image

# Every axis has its own length and its own slope, so that no mix-up can go unseen.
SLOPE = """
    grid x in 0..1 cells 5, y in -2..2 cells 4, z in 0..3 cells 3 periodic
    field u = x + 10*y + 100*z
    dt(u) = 1000
    integrate to 1 step 0.25 with euler
    every 0.5: save u, twice = 2*u, top = max(u) to "slope.nc"
"""


@pytest.mark.parametrize(("precision", "dtype"), [("double", np.float64), ("single", np.float32)])
def test_xarray_finds_coordinates_time_and_values(courant, precision, dtype):
    courant.run(f"{SLOPE}    option precision = {precision}\n")
    with xr.open_dataset(courant.folder / "slope.nc") as saved:
        assert set(saved.u.coords) == {"t", "x", "y", "z"}
        assert saved.u.dims[0] == "t"
        assert saved.u.dtype == dtype
        np.testing.assert_array_equal(saved.t, [0, 0.5, 1])
        np.testing.assert_allclose(saved.x, [0.1, 0.3, 0.5, 0.7, 0.9])
        np.testing.assert_allclose(saved.y, [-1.5, -0.5, 0.5, 1.5])
        np.testing.assert_allclose(saved.z, [0.5, 1.5, 2.5])
        exact = (saved.x + 10 * saved.y + 100 * saved.z + 1000 * saved.t).transpose(*saved.u.dims)
        rounding = 16 * np.finfo(dtype).eps
        np.testing.assert_allclose(saved.u, exact, rtol=rounding)
        np.testing.assert_allclose(saved.twice, 2 * exact, rtol=rounding)
        np.testing.assert_allclose(saved.top, exact.max(["x", "y", "z"]), rtol=rounding)


def test_numpy_reads_a_table_by_its_names(courant):
    courant.run("""
        var y = 1
        dt(y) = -y
        integrate to 1 step 0.5 with euler
        every 0.5: save y, third = y/3 to "decay.csv"
    """)
    table = np.genfromtxt(courant.folder / "decay.csv", delimiter=",", names=True)
    assert table.dtype.names == ("t", "y", "third")
    assert table.tolist() == [(0, 1, 1 / 3), (0.5, 0.5, 0.5 / 3), (1, 0.25, 0.25 / 3)]


def test_pillow_sees_x_to_the_right_and_y_upward(courant):
    courant.run("""
        grid x in 0..6 cells 6, y in 0..4 cells 4
        field u = x > 5 and y > 3
        draw u to "corner.png" with image
    """)
    with Image.open(courant.folder / "corner.png") as picture:
        brightness = np.asarray(picture.convert("L"))
    assert brightness.shape == (4, 6)
    assert np.argwhere(brightness > brightness.min()).tolist() == [[0, 5]]


def test_pillow_sees_a_frame_for_each_draw(courant):
    courant.run("""
        grid x in 0..1 cells 16 periodic, y in 0..1 cells 16 periodic
        field u = sin(2*pi*x)
        step { u = shift(u, x, 1) }
        integrate to 4 step 1
        every 1: draw u to "film.gif"
    """)
    frames = set()
    with Image.open(courant.folder / "film.gif") as film:
        for index in range(film.n_frames):
            film.seek(index)
            frames.add(film.convert("RGB").tobytes())
        assert film.n_frames == len(frames) == 5

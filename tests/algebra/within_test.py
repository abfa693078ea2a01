"""`links ... within` on curved grids, against all the distances between the points' Cartesian images."""

import numpy as np
import pytest

RADIUS = 0.35


def on_line(r):
    return [r]


def on_disc(r, angle):
    return [r * np.cos(angle), r * np.sin(angle)]


def in_pipe(r, angle, z):
    return [*on_disc(r, angle), z]


def in_ball(r, colatitude, longitude):
    return in_pipe(r * np.sin(colatitude), longitude, r * np.cos(colatitude))


# Each has the step in its coordinates that leads to a periodic image.
GRIDS = [
    ("spherical r in 0..4 cells 40", on_line, [0]),
    ("polar r in 0..1 cells 6, phi in 0..2*pi cells 8 periodic", on_disc, [0, 0]),
    ("polar r in 0..1 cells 6, phi in 0..1 cells 6 periodic", on_disc, [0, 1]),
    ("polar r in 0.5..1 cells 6 mapped r^2, phi in 0..6 cells 8", on_disc, [0, 0]),
    ("cylindrical r in 0..1 cells 6, z in 0..2 cells 8 periodic", lambda r, z: [r, z], [0, 2]),
    (
        "cylindrical r in 0..1 cells 3, phi in 0..2*pi cells 6 periodic, z in 0..1 cells 3 periodic",
        in_pipe,
        [0, 0, 1],
    ),
    ("spherical r in 0..1 cells 6, theta in 0..pi cells 8", on_disc, [0, 0]),
    ("spherical r in 0..1 cells 3, theta in 0..pi cells 4, phi in 0..2 cells 4 periodic", in_ball, [0, 0, 2]),
]


@pytest.mark.parametrize("precision", ["double", "single"])
@pytest.mark.parametrize(("grid", "to_space", "period"), GRIDS)
def test_links_join_the_pairs_whose_straight_distance_is_short(courant, grid, to_space, period, precision):
    courant.run(f"""
        option precision = {precision}
        grid {grid}
        particles dust count 3 per cell
        links bonds on dust within {RADIUS}
        field began on dust = position
        field found on bonds = [a.index, b.index, length]
        save began to "began.npy"
        save found to "found.npy"
        """)
    began = np.load(courant.folder / "began.npy").reshape(len(period), -1).T.astype(float)
    found = np.load(courant.folder / "found.npy").reshape(3, -1).T
    images = [np.transpose(to_space(*(began + turns * np.array(period)).T)) for turns in (0, -1, 1)]
    distances = np.min([np.linalg.norm(images[0][:, None] - image, axis=2) for image in images], axis=0)
    pairs = np.argwhere(np.triu(distances <= RADIUS, 1))
    assert len(pairs) > len(began)
    np.testing.assert_array_equal(found[:, :2], pairs)
    np.testing.assert_allclose(
        found[:, 2], distances[*pairs.T], atol=1e-13 if precision == "double" else 2e-6
    )

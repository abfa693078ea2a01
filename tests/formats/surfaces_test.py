"""VTK reads OBJ files, whose surfaces have the shape, the topology and the normals of closed forms."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pytest
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOGeometry import vtkOBJReader


@dataclass(frozen=True)
class Surface:
    points: np.ndarray
    normals: np.ndarray
    triangles: np.ndarray

    @property
    def areas(self):
        a, b, c = self.points[self.triangles.T]
        return np.cross(b - a, c - a) / 2

    @property
    def volume(self):
        return np.sum(self.points[self.triangles[:, 0]] * self.areas) / 3

    @property
    def edges(self):
        return Counter((a, b) for i, j, k in self.triangles.tolist() for a, b in [(i, j), (j, k), (k, i)])

    @property
    def is_closed(self):
        edges = self.edges
        return all((b, a) in edges for a, b in edges)

    @property
    def euler_characteristic(self):
        return len(self.points) - len({frozenset(edge) for edge in self.edges}) + len(self.triangles)


def read(path):
    """Also checks what every surface promises."""
    reader = vtkOBJReader()
    reader.SetFileName(str(path))
    reader.Update()
    data = reader.GetOutput()
    surface = Surface(
        vtk_to_numpy(data.GetPoints().GetData()),
        vtk_to_numpy(data.GetPointData().GetNormals()),
        vtk_to_numpy(data.GetPolys().GetConnectivityArray()).reshape(-1, 3),
    )
    assert set(surface.edges.values()) == {1}
    np.testing.assert_allclose(np.linalg.norm(surface.normals, axis=1), 1, 1e-6)
    assert np.all(np.sum(surface.areas * surface.normals[surface.triangles].sum(axis=1), axis=1) > 0)
    return surface


def test_height_fields(courant):
    courant.run("""
        option precision = single
        grid x in 0..1 cells 9, y in 0..2 cells 7
        exclude island where abs(x - 0.5) < 0.05 and abs(y - 1) < 0.05
        field h = 2*x - y
        dt(h) = 1
        integrate to 1 step 1
        every 1: save h to "latest.obj"
        every 1: save h to "h_{steps}.obj"
    """)
    for name, t in [("h_0", 0), ("h_1", 1), ("latest", 1)]:
        surface = read(courant.folder / f"{name}.obj")
        x, y, z = surface.points.T
        assert (len(z), surface.euler_characteristic) == (9 * 7 - 1, 0)
        np.testing.assert_allclose(z, 2 * x - y + t, atol=1e-6)
        assert np.abs(surface.normals - np.array([-2, 1, 1]) / np.sqrt(6)).max() < 1e-5


@pytest.mark.parametrize(
    ("grid", "characteristic"),
    [
        ("polar r in 1..2 cells 4, a in 0..2*pi cells 24 periodic", 0),
        ("polar r in 1..2 cells 4, a in 0..pi cells 24 periodic", 1),
        ("spherical r in 1..2 cells 4, a in 0..pi cells 24", 1),
    ],
)
def test_curved_sheets_face_up_and_close_after_a_whole_turn(courant, grid, characteristic):
    courant.run(f'grid {grid}\nsave h = r^2 to "bowl.obj"')
    surface = read(courant.folder / "bowl.obj")
    x, y, z = surface.points.T
    np.testing.assert_allclose(z, x**2 + y**2, 1e-6)
    assert surface.normals[:, 2].min() > 0
    assert surface.euler_characteristic == characteristic


def test_given_points_are_joined_only_where_they_meet(courant):
    courant.run("""
        grid a in 0..2*pi cells 48 periodic, b in 0..2*pi cells 32 periodic
        field u = a
        save u to "torus.obj" with points = [(2 + cos(b))*cos(a), (2 + cos(b))*sin(a), sin(b)]
        save u to "sea.obj" with points = [a - sin(a)/2, b, cos(a)/2]
    """)
    torus, sea = read(courant.folder / "torus.obj"), read(courant.folder / "sea.obj")
    assert torus.is_closed
    assert torus.volume == pytest.approx(4 * np.pi**2, rel=0.015)
    assert sea.euler_characteristic == 1


def test_levels(courant):
    courant.run("""
        grid x in -1..1 cells 16, y in -1..1 cells 20, z in -1..1 cells 24
        field depth = 0.7 - norm([x - 0.1, y, z])
        field exact on nodes = max(abs(x), max(abs(y), abs(z)))
        save depth to "ball.obj"
        save exact to "cube.obj" with level = 0.5
        save depth to "nothing.obj" with level = 5
    """)
    ball, cube = read(courant.folder / "ball.obj"), read(courant.folder / "cube.obj")
    assert (
        (ball.is_closed, ball.euler_characteristic)
        == (cube.is_closed, cube.euler_characteristic)
        == (True, 2)
    )
    assert ball.volume == pytest.approx(4 / 3 * np.pi * 0.7**3, rel=0.02)
    assert np.abs(ball.normals - (ball.points - [0.1, 0, 0]) / 0.7).max() < 0.02
    assert cube.volume == pytest.approx(-1, rel=0.05)
    assert (courant.folder / "nothing.obj").read_text() == "# Courant, t = 0\n"


@pytest.mark.parametrize(
    ("grid", "out", "up"),
    [
        ("cylindrical r in 1..3 cells 12, a in 0..2*pi cells 32 periodic, z in -1..1 cells 12", "r", "z"),
        (
            "spherical r in 1..3 cells 12, a in 1..2.1 cells 14, b in 0..2*pi cells 33 periodic",
            "r*sin(a)",
            "r*cos(a)",
        ),
    ],
)
def test_a_level_closes_around_a_curved_grid(courant, grid, out, up):
    courant.run(f'grid {grid}\nsave depth = 0.7 - norm([{out} - 2, {up}]) to "ring.obj"')
    ring = read(courant.folder / "ring.obj")
    assert (ring.is_closed, ring.euler_characteristic) == (True, 0)
    assert ring.volume == pytest.approx(4 * np.pi**2 * 0.7**2, rel=0.04)


def test_missing_points_leave_a_hole_in_a_level(courant):
    courant.run("""
        grid x in 0..1 cells 9, y in 0..1 cells 9, z in 0..1 cells 6
        exclude pole where abs(x - 0.5) < 0.1 and abs(y - 0.5) < 0.1
        field depth = 0.45 - z
        save depth to "lake.obj"
    """)
    lake = read(courant.folder / "lake.obj")
    assert lake.euler_characteristic == 0
    np.testing.assert_allclose(lake.points[:, 2], 0.45, 1e-6)
    assert np.abs(lake.normals - [0, 0, 1]).max() < 1e-6

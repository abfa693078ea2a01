"""VTK's own readers open the pieces of a series, and find each value at its place."""

from xml.etree import ElementTree

import numpy as np
import pytest
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLGenericDataObjectReader


def read_series(index):
    """Gives each frame by its time."""
    frames = {}
    for entry in ElementTree.parse(index).iter("DataSet"):
        path = index.parent / entry.get("file")
        ElementTree.parse(path)
        reader = vtkXMLGenericDataObjectReader()
        reader.SetFileName(str(path))
        reader.Update()
        frames[float(entry.get("timestep"))] = reader.GetOutput()
    return frames


def points_of(grid):
    return np.array([grid.GetPoint(i) for i in range(grid.GetNumberOfPoints())])


def centres_of(grid):
    cells = range(grid.GetNumberOfCells())
    return np.array([vtk_to_numpy(grid.GetCell(i).GetPoints().GetData()).mean(axis=0) for i in cells])


def array(data, name):
    return vtk_to_numpy(data.GetArray(name))


@pytest.mark.parametrize(
    ("axes", "precision", "kind"),
    [
        ("x in 1..2 cells 5", "double", "vtkImageData"),
        ("x in 1..2 cells 41, y in -2..2 cells 23", "single", "vtkImageData"),
        ("x in 1..2 cells 5, y in 1..2 cells 4 mapped y^2", "double", "vtkRectilinearGrid"),
        ("x in 1..2 cells 5, y in -2..2 cells 4, z in 0..3 cells 3", "double", "vtkImageData"),
    ],
)
def test_straight_grids(courant, axes, precision, kind):
    names = "xyz"[: axes.count("cells")]
    slope = " + ".join(f"{10**i}*{name}" for i, name in enumerate(names))
    courant.run(f"""
        option precision = {precision}
        grid {axes}
        field u = x
        field corner on nodes = {slope}
        field v on faces = [{", ".join(names)}]
        dt(u) = 1000
        integrate to 1 step 0.25 with euler
        every 0.5: save u, corner, v, late = 2*t to "out/flow.pvd"
    """)
    frames = read_series(courant.folder / "out/flow.pvd")
    assert list(frames) == [0, 0.5, 1]
    for t, grid in frames.items():
        centres, points = centres_of(grid), points_of(grid)
        assert grid.GetClassName() == kind
        assert array(grid.GetCellData(), "u").itemsize == {"single": 4, "double": 8}[precision]
        np.testing.assert_allclose(array(grid.GetCellData(), "u"), centres[:, 0] + 1000 * t, 1e-6)
        np.testing.assert_allclose(array(grid.GetPointData(), "corner"), points @ [1, 10, 100], atol=1e-5)
        assert list(array(grid.GetFieldData(), "late")) == [2 * t]
        if len(names) > 1:
            np.testing.assert_allclose(vtk_to_numpy(grid.GetCellData().GetVectors()), centres, atol=1e-6)


@pytest.mark.parametrize(
    ("grid", "coordinate", "wind", "axis"),
    [
        ("polar r in 1..2 cells 3, a in 0..2*pi cells 32 periodic", "r*sin(a)", "[sin(a), cos(a)]", 1),
        (
            "spherical r in 1..2 cells 2, a in 0.5..2 cells 12, b in 0..2*pi cells 32 periodic",
            "r*sin(a)*cos(b)",
            "[sin(a)*cos(b), cos(a)*cos(b), -sin(b)]",
            0,
        ),
    ],
)
def test_a_steady_wind_is_straight_on_a_curved_grid(courant, grid, coordinate, wind, axis):
    courant.run(f"""
        grid {grid}
        field along on nodes = {coordinate}
        field wind on faces = {wind}
        save along, wind to "flow.pvd"
    """)
    (saved,) = read_series(courant.folder / "flow.pvd").values()
    assert saved.GetClassName() == "vtkStructuredGrid"
    np.testing.assert_allclose(array(saved.GetPointData(), "along"), points_of(saved)[:, axis], atol=1e-12)
    assert np.abs(array(saved.GetCellData(), "wind") - np.eye(3)[axis]).max() < 0.01


def test_given_points_missing_values_and_awkward_names(courant):
    model = """
        param name = "a"
        grid x in 0..1 cells 5, y in 0..1 cells 4
        exclude corner where x > 0.8 and y > 0.8
        field u = x + 10*y
        save u to "bent.pvd" with points = [x + y, y, x*y]
        save u, u < 3, u > 3, max(u) to "{name}.pvd"
    """
    courant.run(model, "--set", "name=<é> & 'a\"b' %d")
    (bent,) = read_series(courant.folder / "bent.pvd").values()
    y, x = np.meshgrid((np.arange(4) + 0.5) / 4, (np.arange(5) + 0.5) / 5, indexing="ij")
    exact = np.append((x + 10 * y).ravel()[:-1], np.nan)
    np.testing.assert_allclose(points_of(bent)[:-1], np.stack([x + y, y, x * y], -1).reshape(-1, 3)[:-1])
    assert [i for i in range(20) if not bent.IsPointVisible(i)] == [19]
    assert np.isfinite(bent.GetBounds()).all()
    np.testing.assert_allclose(array(bent.GetPointData(), "u"), exact)
    (named,) = read_series(courant.folder / "<é> & 'a\"b' %d.pvd").values()
    np.testing.assert_allclose(array(named.GetCellData(), "u"), exact)
    np.testing.assert_array_equal(array(named.GetCellData(), "u < 3")[:-1], exact[:-1] < 3)
    np.testing.assert_array_equal(array(named.GetCellData(), "u > 3")[:-1], exact[:-1] > 3)


def test_a_shorter_run_leaves_no_piece_of_a_longer_one(courant):
    model = """
        param name = "flow"
        grid x in 0..1 cells 5
        field u = x
        dt(u) = 1
        integrate to 4 step 1
        every 1: save u to "{name}.pvd"
    """
    courant.run(model)
    notes = courant.write("mine", "flow_frames/notes.txt")
    courant.run(model, "--to", 1)
    left = sorted(str(path.relative_to(courant.folder)) for path in courant.folder.glob("flow_frames/*"))
    assert left == ["flow_frames/flow_000000.vti", "flow_frames/flow_000001.vti", notes]
    assert "no control characters" in courant.run(model, "--set", "name=a\x01", status=2).stderr
    courant.write("in the way", "other_frames")
    assert (
        "'other_frames/other_000000.vti': Not a dir"
        in courant.run(model, "--set", "name=other", status=3).stderr
    )

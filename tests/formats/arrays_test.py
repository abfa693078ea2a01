"""NumPy reads .npy files, xarray reads what made a NetCDF file, and a spreadsheet finds no formula."""

import csv

import numpy as np
import pytest
import xarray as xr

X, Y, Z = np.array([0.1, 0.3, 0.5, 0.7, 0.9]), np.array([-1.5, -0.5, 0.5, 1.5]), np.array([0.5, 1.5, 2.5])


@pytest.mark.parametrize(("precision", "dtype"), [("double", np.float64), ("single", np.float32)])
def test_shapes_and_values(courant, precision, dtype):
    courant.run(f"""
        option precision = {precision}
        grid x in 0..1 cells 5, y in -2..2 cells 4, z in 0..3 cells 3
        field u = x + 10*y + 100*z
        field v on faces = [x, y, z]
        dt(u) = 1000
        integrate to 1 step 0.25 with euler
        every 0.5: save u to "frames.npy"
        every 0.5: save v to "vectors.npy"
        every 0.5: save max(u), t to "numbers.npy"
        at end: save u to "last.npy"
        at end: save v.x to "faces.npy"
        at end: save t to "number.npy"
    """)
    saved = {path.stem: np.load(path) for path in courant.folder.glob("*.npy")}
    t, z, y, x = np.meshgrid([0, 0.5, 1], Z, Y, X, indexing="ij")
    u = x + 10 * y + 100 * z + 1000 * t
    fields = {
        "frames": u,
        "last": u[-1],
        "vectors": np.stack([x, y, z], axis=1),
        "faces": np.broadcast_to(np.linspace(0, 1, 6), (3, 4, 6)),
    }
    for name, exact in fields.items():
        np.testing.assert_allclose(saved[name], exact.astype(dtype), 16 * np.finfo(dtype).eps, strict=True)
    np.testing.assert_allclose(saved["numbers"], [[265.9, 0], [765.9, 0.5], [1265.9, 1]], 1e-6, strict=True)
    np.testing.assert_array_equal(saved["number"], [1.0], strict=True)


def test_missing_points_and_more_files_than_descriptors(courant):
    courant.run("""
        grid x in 0..1 cells 5, y in -2..2 cells 4
        exclude corner where x > 0.8 and y > 1
        field u = 0
        dt(u) = 1
        integrate to 79 step 1 with euler
        every 1: save u to "u_{steps % 40}.npy"
    """)
    exact = np.array([3.0, 43.0])[:, None, None] * np.ones((4, 5))
    exact[:, -1, -1] = np.nan
    np.testing.assert_array_equal(np.load(courant.folder / "u_3.npy"), exact, strict=True)


def test_netcdf_says_what_made_it(courant):
    courant.write("param depth = 3\n", "sea.pde")
    courant.run(
        """
        import "sea.pde"
        param κ = 2
        param wind = [1, 2]
        param label = "a <b> é"
        param source = 7
        param param_source = 8
        param coordinates = 9
        grid x in 0..1 cells 5, y in -2..2 cells 4
        field v on faces = κ * wind
        save v to "v.nc"
        """,
        "--set",
        "κ=0.5",
    )
    with xr.open_dataset(courant.folder / "v.nc") as saved:
        attributes = dict(saved.attrs)
        assert saved.x_face.attrs == {"axis": "X", "long_name": "x at cell faces", "c_grid_axis_shift": -0.5}
        assert saved.x.attrs == {"axis": "X", "long_name": "x"}
        assert saved.v_x.attrs == {"long_name": "v_x"}
    assert list(attributes.pop("wind")) == [1, 2]
    assert "param depth = 3" in attributes.pop("model_imports")
    assert attributes.pop("options").strip() == "--set κ=0.5"
    assert attributes == {
        "Conventions": "CF-1.8",
        "source": "Courant",
        "model_file": "model.pde",
        "model": (courant.folder / "model.pde").read_text(encoding="utf-8"),
        "depth": 3,
        "κ": 0.5,
        "label": "a <b> é",
        "param_source": 7,
        "param_param_source": 8,
        "param_coordinates": 9,
    }


def test_no_name_in_a_table_is_a_formula(courant):
    courant.run("""
        var u = 2
        save -u, -max(u, 1), u - 1 to "a.csv"
    """)
    with (courant.folder / "a.csv").open() as table:
        assert list(csv.reader(table)) == [["t", "(-u)", "(-max(u, 1))", "u - 1"], ["0", "-2", "-2", "1"]]

"""Pictures, NumPy's arrays and NetCDF, as their own libraries write them."""

import netCDF4
import numpy as np
import pytest
import xarray as xr
from PIL import Image, ImageOps

LEVELS = (np.arange(12).reshape(3, 4) * 23).astype(np.uint8)
COLOURS = np.stack([LEVELS, 255 - LEVELS, LEVELS // 2], axis=-1)

# ---- Pictures ----


@pytest.mark.parametrize("mode", ["L", "P", "RGB", "RGBA", "LA", "I;16"])
def test_a_grey_png_in_any_mode(courant, loaded, mode):
    picture = Image.fromarray(LEVELS.astype(np.uint16) * 257 if mode == "I;16" else LEVELS)
    picture.convert(mode).save(courant.folder / "f.png")
    assert (loaded('load("f.png")', (3, 4)) == LEVELS[::-1] / 255).all()


def test_sixteen_bits_and_one_are_kept(courant, loaded):
    Image.fromarray(LEVELS.astype(np.uint16) + 1000).save(courant.folder / "deep.png")
    Image.fromarray(LEVELS > 100).save(courant.folder / "bits.png")
    assert (loaded('load("deep.png")', (3, 4)) == (LEVELS[::-1] + 1000.0) / 65535).all()
    assert (loaded('load("bits.png")', (3, 4)) == (LEVELS[::-1] > 100)).all()


def test_colours_and_opacity(courant, loaded):
    Image.fromarray(np.dstack([COLOURS, LEVELS])).save(courant.folder / "f.png")
    assert (loaded('load("f.png", rgb)[1]', (3, 4)) == COLOURS[::-1, :, 1] / 255).all()
    assert (loaded('load("f.png", alpha)', (3, 4)) == LEVELS[::-1] / 255).all()
    assert loaded('load("f.png")', (3, 4)) == pytest.approx(COLOURS[::-1] @ [0.299, 0.587, 0.114] / 255)
    assert courant.run('grid like "f.png"\nprint max(load("f.png", rgb))').stderr.count("transparent") == 1


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_jpeg_stands_upright(courant, loaded, orientation):
    tags = Image.Exif()
    tags[0x112] = orientation
    path = courant.folder / "misnamed.png"
    Image.fromarray(COLOURS).save(path, "JPEG", exif=tags, subsampling=0, progressive=orientation % 2)
    shown = np.array(ImageOps.exif_transpose(Image.open(path)))[::-1, :, 0] / 255
    assert loaded('load("misnamed.png", rgb)[0]', shown.shape) == pytest.approx(shown, abs=1.1 / 255)


@pytest.mark.parametrize("name", ["f.png", "f.jpg", "f.npy", "classic.nc", "hdf.nc"])
def test_a_file_that_is_cut_short_is_refused(courant, refusal, name):
    path = courant.folder / name
    noise = np.random.default_rng(1).integers(256, size=(30, 40), dtype=np.uint8)
    if name.endswith(".nc"):
        dataset = xr.Dataset({"u": (("y", "x"), noise.astype(float))}, attrs={"title": "noise"})
        dataset.to_netcdf(path, format="NETCDF3_64BIT" if name == "classic.nc" else "NETCDF4")
    elif name == "f.npy":
        np.save(path, noise)
    else:
        Image.fromarray(noise).save(path)
    path.write_bytes(path.read_bytes()[:-9])
    message = refusal(f'load("{name}")')
    assert "damaged" in message or "cut short" in message


# ---- NumPy ----

SIGNED = np.arange(12).reshape(3, 4) - 5


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize(
    "kind",
    ["?", "i1", "u1", ">i2", "<u2", "<i4", ">u4", ">i8", "<u8", "<f2", ">f2", ">f4", "<f8", ">f8", "g"],
)
def test_npy_of_any_type(courant, loaded, kind, order):
    values = (SIGNED / 8 if np.dtype(kind).kind == "f" else SIGNED).astype(kind, order=order)
    np.save(courant.folder / "f.npy", values)
    assert (loaded('load("f.npy")', (3, 4)) == values.astype(float)).all()


def test_npy_with_frames_colours_and_three_axes(courant, loaded):
    values = np.asfortranarray(np.arange(36.0).reshape(3, 4, 3))
    np.save(courant.folder / "f.npy", values)
    assert (loaded('load("f.npy")', (3, 4, 3)) == values).all()
    assert (loaded('load("f.npy", frame = -2)', (4, 3)) == values[1]).all()
    assert (loaded('load("f.npy", rgb)[2]', (3, 4)) == values[..., 2]).all()


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        (SIGNED * 1j, "complex numbers"),
        (SIGNED.astype(str), "not plain numbers"),
        (SIGNED.astype(object), "not plain numbers"),
        (np.zeros(3, dtype=[("a", float)]), "records"),
        (np.zeros((0, 4)), "no values"),
        (np.zeros((2, 3, 4)), "add frame = -1"),
        (np.zeros(4), "along 1 axis, and the grid has 2"),
        (np.where(SIGNED == 1, np.nan, 0), "its value at [1, 2] is not finite"),
    ],
)
def test_npy_is_refused(courant, refusal, values, cause):
    np.save(courant.folder / "f.npy", values)
    assert cause in refusal('load("f.npy")')


# ---- NetCDF ----


def field(x="x", y="y"):
    coordinates = {x: (np.arange(4) + 0.5) / 4, y: (np.arange(3) + 0.5) / 3}
    return xr.DataArray(SIGNED / 4, coordinates, (y, x), name="u")


def described(attribute, x, y):
    array = field("a", "b")
    array.a.attrs[attribute], array.b.attrs[attribute] = x, y
    return array


PACKED = {"dtype": "int16", "scale_factor": 0.25, "add_offset": 10, "_FillValue": -999}
DATASETS = {
    "NetCDF-4, compressed": (field(), {"encoding": {"u": {"zlib": True}}}),
    "classic": (field(), {"format": "NETCDF3_CLASSIC"}),
    "packed": (field(), {"encoding": {"u": PACKED}}),
    "descending": (field()[::-1, ::-1], {}),
    "transposed": (field().T, {}),
    "transposed and descending, by longitude": (field("lon", "lat")[::-1].T, {}),
    "transposed, of which one is known": (field("lon", "row").T, {}),
    "transposed, by units": (described("units", "degrees_east", "degrees_north").T, {}),
    "transposed, by standard names": (described("standard_name", "grid_longitude", "grid_latitude").T, {}),
    "a vertical section": (field("x", "depth").T, {}),
    "no coordinates": (field("a", "b").drop_vars(["a", "b"]), {}),
    "time last, and one level": (
        xr.concat([0 * field(), field()], "time").expand_dims("lev").transpose(..., "time"),
        {},
    ),
}


@pytest.mark.parametrize(("array", "options"), DATASETS.values(), ids=DATASETS)
def test_netcdf(courant, loaded, array, options):
    array.to_netcdf(courant.folder / "f.nc", **options)
    assert (loaded('load("f.nc", "u")', (3, 4)) == SIGNED / 4).all()
    assert (loaded('load("f.nc")', (3, 4)) == SIGNED / 4).all()


def test_netcdf_in_a_group_with_unsigned_bytes(courant, loaded):
    with netCDF4.Dataset(courant.folder / "f.nc", "w") as file:
        group = file.createGroup("ocean")
        variable = group.createVariable(
            "u", "i1", [group.createDimension(*each) for each in (("j", 3), ("i", 4))]
        )
        variable[:] = LEVELS.view(np.int8)
        variable.setncattr("_Unsigned", "true")
    assert (loaded('load("f.nc", "ocean/u")', (3, 4)) == LEVELS).all()


@pytest.mark.parametrize(
    ("dataset", "arguments", "cause"),
    [
        (field().where(SIGNED != 1), ', "u"', "'u' is missing at the index (y = 1, x = 2)"),
        (field(), ', "v"', "no variable 'v'; its fields are 'u'"),
        (xr.Dataset({"u": field(), "v": field()}), "", "several fields, 'u', 'v'"),
        (field().expand_dims(member=2), "", "u(member, y, x) has 3 dimensions in space"),
        (field().expand_dims(t=2), ", frame = 2", "no frame 2"),
        (field()[:, [0, 2, 1, 3]], "", "its coordinate 'x' must only rise or only fall"),
        (field(), ", rgb", "has no colours"),
    ],
)
def test_netcdf_is_refused(courant, refusal, dataset, arguments, cause):
    dataset.to_netcdf(courant.folder / "f.nc", encoding={"u": PACKED})
    assert cause in refusal(f'load("f.nc"{arguments})')


@pytest.mark.parametrize("version", ["NETCDF3_CLASSIC", "NETCDF3_64BIT_OFFSET", "NETCDF3_64BIT_DATA"])
@pytest.mark.parametrize("names", ["u", "uv"])
def test_a_classic_file_is_measured_to_the_byte(courant, loaded, refusal, version, names):
    path = courant.folder / "f.nc"
    with netCDF4.Dataset(path, "w", format=version) as file:
        dimensions = [file.createDimension(*each) for each in (("t", None), ("x", 3))]
        for name in names:
            file.createVariable(name, "i2", dimensions)[:] = [[1, 2, 3], [4, 5, 6], [7, 8, 9]]
    whole = path.read_bytes()
    needed = whole[: whole.rindex(b"\0\x09") + 2]
    path.write_bytes(needed)
    assert loaded(f'load("f.nc", "{names[-1]}")', (3,)).tolist() == [7, 8, 9]
    path.write_bytes(needed[:-1])
    assert "it is cut short" in refusal('load("f.nc", "u")')


def test_a_damaged_count_of_dimensions_is_refused(courant, refusal):
    field().to_netcdf(courant.folder / "f.nc", format="NETCDF3_CLASSIC")
    content = bytearray((courant.folder / "f.nc").read_bytes())
    content[12] = 0x8A
    (courant.folder / "f.nc").write_bytes(content)
    assert "its header is damaged" in refusal('load("f.nc")')


# ---- Resampling ----


def test_a_finer_file_is_averaged_and_a_coarser_one_interpolated(courant, loaded):
    fine = np.random.default_rng(2).random((12, 10))
    np.save(courant.folder / "f.npy", fine)
    assert loaded('load("f.npy")', (3, 5)) == pytest.approx(fine.reshape(3, 4, 5, 2).mean(axis=(1, 3)))
    assert loaded('load("f.npy")', (5, 7)).mean() == pytest.approx(fine.mean())
    rows = [np.interp((np.arange(23) + 0.5) / 23, (np.arange(10) + 0.5) / 10, row) for row in fine]
    assert loaded('load("f.npy")', (12, 23)) == pytest.approx(np.array(rows))


def test_the_largest_numbers_can_be_averaged(courant, loaded):
    np.save(courant.folder / "f.npy", np.array([-1.5e308, 1.5e308, 1.5e308] * 2))
    assert loaded('load("f.npy")', (2,)) == pytest.approx([0.5e308] * 2)


def test_a_file_longer_than_the_period_is_not_extrapolated(courant):
    courant.write("x,u\n0.3,1\n1,2\n2,3\n3,4\n4.28,5\n", "f.csv")
    model = 'grid x in 0..4 cells 8 periodic\nfield u = load("f.csv")\nprint min(u)'
    assert courant.run(model).stdout == "1\n"


def test_a_lone_point_may_be_far_away(courant, loaded):
    courant.write("x,u\n1.7e18,5\n", "f.csv")
    assert loaded('load("f.csv")', (3,)).tolist() == [5, 5, 5]


def test_uneven_coordinates_count_and_other_units_get_a_warning(courant, loaded):
    places = np.array([0, 0.1, 0.5, 0.6, 1])
    xr.DataArray(3 * places, {"x": places}, name="u").to_netcdf(courant.folder / "f.nc")
    assert loaded('load("f.nc")', (5,)) == pytest.approx(3 * (np.arange(5) + 0.5) / 5)
    said = courant.run('grid x in 0..50 cells 5\nprint max(load("f.nc"))').stderr
    assert "run from 0 to 1; they are spread over the grid's 0..50" in said


def seen(courant, array, grid):
    array.rename("u").to_netcdf(courant.folder / "f.nc")
    courant.run(f'grid {grid}\nsave u = load("f.nc") to "seen.npy"')
    return np.load(courant.folder / "seen.npy")


def test_a_larger_region_is_cut_down(courant):
    x, y = np.arange(40) + 0.5, np.arange(20) + 0.5
    plane = xr.DataArray(x + 100 * y[:, None], {"y": y, "x": x})
    plane[0, 0] = np.nan
    assert (seen(courant, plane, "x in 10..20 cells 10, y in 5..9 cells 4") == plane[5:9, 10:20]).all()
    assert seen(courant, plane, "x in 10..20 cells 5, y in 4..20 cells 4") == pytest.approx(
        np.arange(11, 20, 2) + 100 * np.arange(6, 20, 4)[:, None]
    )
    assert seen(courant, plane, "x in 10.2..14.2 cells 40, y in 5.25..9.25 cells 4") == pytest.approx(
        np.linspace(10.25, 14.15, 40) + 100 * np.arange(5.75, 9)[:, None]
    )


@pytest.mark.parametrize("end", [360, 370], ids=["once round", "with the first point again"])
def test_longitudes_are_brought_round(courant, end):
    lon = np.arange(0, end, 10.0)
    values = seen(
        courant, xr.DataArray(np.sin(np.radians(lon)), {"lon": lon}), "x in -185..175 cells 36 periodic"
    )
    assert values == pytest.approx(np.sin(np.radians(np.arange(-180, 180, 10))))
    # The file's points are the faces of these cells.
    values = seen(
        courant, xr.DataArray(np.sin(np.radians(lon)), {"lon": lon}), "x in -180..180 cells 36 periodic"
    )
    assert values == pytest.approx(np.sin(np.radians(np.arange(-175, 180, 10))) * np.cos(np.radians(5)))


def test_depths_become_heights(courant):
    profile = xr.DataArray([20, 18, 10, 4], {"d": [5, 15, 25, 35]})
    profile.d.attrs["positive"] = "down"
    assert seen(courant, profile, "z in -40..0 cells 4").tolist() == [4, 10, 18, 20]
    assert seen(courant, profile, "z in 0..40 cells 4").tolist() == [20, 18, 10, 4]


def test_axes_called_by_other_usual_names(courant):
    values = seen(courant, field("longitude", "latitude"), "lat in 0..1 cells 3, lon in 0..1 cells 4")
    assert (values == SIGNED.T / 4).all()

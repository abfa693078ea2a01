"""What a grid that is split among ranks saves, draws and loads."""

import sys
from dataclasses import replace

import checkpoint_reader
import netCDF4
import numpy as np
import pytest

# Runs a command, and then leaves its peak memory in kB in a file of its own.
MEASURE = """
import os, resource, subprocess, sys
status = subprocess.call(sys.argv[1:], close_fds=False)
with open(f"{os.getpid()}.peak", "w") as file:
    print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=file)
sys.exit(status)
"""


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def assert_ranks_write_the_same(courant, model, ranks, count):
    alone = courant.run(model, "--out", "one")
    split = courant.on_ranks(ranks).run(model, "--out", "many")
    assert (split.stdout, split.stderr) == (alone.stdout, alone.stderr)
    one, many = files_in(courant.folder / "one"), files_in(courant.folder / "many")
    assert len(one) == count
    assert one.keys() == many.keys()
    assert [name for name in one if one[name] != many[name]] == []


def test_every_format_has_the_bytes_of_one_process(courant, monkeypatch):
    monkeypatch.setenv("COURANT_SPLIT", "2x2")
    model = """
        grid x in 0..1 cells 101, y in 0..1 cells 90 periodic
        exclude hole where (x - 0.5)^2 + (y - 0.5)^2 < 0.01
        field p = exp(-40*((x - 0.3)^2 + (y - 0.1)^2))
        field v on faces = [x*sin(2*pi*y), cos(2*pi*y)]
        dt(p) = x - p
        integrate to 0.5 step 0.125 with euler
        every 2 steps: save p, v to "a.nc"
        every 2 steps: save p, v to "a.npy"
        every 2 steps: save p, v to "a.csv"
        every 2 steps: save p, v to "a.pvd"
        every 2 steps: save top = max(p) to "top.csv"
        every 2 steps: draw p to "a.gif" with arrows = v
        every 2 steps: draw p to "a.mp4"
        draw p to "a.png"
        save p to "a.obj"
    """
    assert_ranks_write_the_same(courant, model, 4, 12)


# Each frame has over 4 MB, and so comes in slabs: of planes, of rows, and of parts of a row.
@pytest.mark.parametrize(
    ("grid", "split", "phase"),
    [
        ("x in 0..1 cells 61, y in 0..1 cells 50, z in 0..1 cells 90 periodic", "2x1x2", "x + 3*y + 7*z"),
        (
            "x in 0..1 cells 600, y in 0..1 cells 250 periodic, z in 0..1 cells 2 periodic",
            "1x3x1",
            "x + 3*y + 7*z",
        ),
        ("x in 0..1 cells 600001 periodic", "3", "5*x"),
    ],
)
def test_large_frames_have_the_bytes_of_one_process(courant, monkeypatch, grid, split, phase):
    monkeypatch.setenv("COURANT_SPLIT", split)
    is_line = "y" not in grid
    faces = f"[cos({phase})]" if is_line else f"[cos({phase}), sin(2*({phase})), cos(3*({phase}))]"
    model = f"""
        option precision = single
        grid {grid}
        field p = sin({phase})
        field v on faces = {faces}
        save p, v to "a.nc"
        save p, v to "a.npy"
        save p, v to "a.pvd"
    """
    assert_ranks_write_the_same(courant, model, 4 if split == "2x1x2" else 3, 4)


def test_large_tables_and_pictures_have_the_bytes_of_one_process(courant, monkeypatch):
    monkeypatch.setenv("COURANT_SPLIT", "1x2x2")
    model = """
        grid x in 0..64 cells 64, y in 0..64 cells 64, z in 0..64 cells 64 periodic
        field p = (x - 30)^2 + (y - 20)^2 + (z - 40)^2
        field v on faces = [y*z, x + z, x*y - z]
        save p, w = v.z to "a.csv"
        draw p, v.z to "x.png" with slice(x = 50), arrows = v
        draw p, v.y to "y.png" with slice(y = 60)
        draw p, v.x to "z.png"
        draw p to "level.png" with surface(level = 300)
        draw p to "fog.png" with volume
    """
    assert_ranks_write_the_same(courant, model, 4, 6)


def test_a_large_frame_that_cannot_be_written_ends_all_with_one_message(courant):
    (courant.folder / "full.npy").symlink_to("/dev/full")
    model = """
        grid x in 0..1 cells 1024, y in 0..1 cells 1024
        field u = x*y
        save u to "full.npy"
    """
    said = courant.on_ranks(2).run(model, status=3).stderr
    assert said.count("error") == 1
    assert "No space left" in said


def write_netcdf(path, values):
    """With x as the slow dimension, and y falling."""
    rows, columns = values.shape
    with netCDF4.Dataset(path, "w") as file:
        for name, places in (("x", np.arange(columns) + 0.5), ("y", np.arange(rows)[::-1] + 0.5)):
            file.createDimension(name, len(places))
            file.createVariable(name, "d", (name,))[:] = places
        file.createVariable("h", "d", ("x", "y"))[:] = values[::-1].T


def test_each_rank_loads_its_part(courant, monkeypatch):
    monkeypatch.setenv("COURANT_SPLIT", "2x2")
    values = np.random.default_rng(1).random((700, 801))
    holed = values.copy()
    holed[690, 700] = np.nan
    np.save(courant.folder / "plain.npy", np.stack([values * 0, holed]).astype(">f8"))
    np.save(courant.folder / "fortran.npy", np.asfortranarray(values))
    np.save(courant.folder / "coarse.npy", values[:9, :7])
    write_netcdf(courant.folder / "turned.nc", values)
    courant.write("s,h\n0,1\n1000,3\n", "table.csv")
    model = """
        grid like "turned.nc"
        field a = load("plain.npy", frame = 1, missing = 5)
        field b = load("fortran.npy")
        field c = load("turned.nc")
        field d = load("coarse.npy") + lookup("table.csv", "h", x)
        save a, b, c, d to "all.npy"
    """
    alone = courant.run(model, "--out", "one", "--checkpoint", "one.ckpt")
    split = courant.on_ranks(4).run(model, "--checkpoint", "many.ckpt")
    assert split.stderr == alone.stderr
    resampled = np.load(courant.folder / "one/all.npy")[3]
    expected = [np.nan_to_num(holed, nan=5), values, values, resampled]
    assert np.array_equal(np.load(courant.folder / "all.npy"), expected)
    one, many = (
        checkpoint_reader.numbers(courant.folder / f"{n}.ckpt", "input crc") for n in ("one", "many")
    )
    assert one == many


def test_a_gap_on_another_rank_is_excused_only_where_it_is_excluded(courant):
    model = """
        grid x in 0..40 cells 40, y in 0..40 cells 40
        exclude hole where (x - 20)^2 + (y - 30)^2 < 9
        field u = load("u.npy")
        print "{max(u)}"
    """
    values = np.ones((40, 40))
    values[30, 20] = np.nan
    np.save(courant.folder / "u.npy", values)
    assert courant.on_ranks(2).run(model).stdout == "1\n"
    values[38, 3] = np.nan
    np.save(courant.folder / "u.npy", values)
    said = courant.on_ranks(2).run(model, status=3).stderr
    assert said.count("error") == 1
    assert "no value at x = 3.5, y = 38.5" in said


def peaks(courant, model, *options):
    """Of each process, in bytes."""
    replace(courant, launcher=(*courant.launcher, sys.executable, "-c", MEASURE)).run(model, *options)
    paths = list(courant.folder.glob("*.peak"))
    sizes = [1024 * int(path.read_text()) for path in paths]
    for path in paths:
        path.unlink()
    return sizes


def test_no_rank_holds_a_whole_array(courant):
    """Each has its share of the field and of its input, and less than a quarter of an array more."""
    model = """
        param n = 256
        grid x in 0..1 cells n, y in 0..1 cells n, z in 0..1 cells n
        field u = load("u{n}.npy")
        save u to "a.nc"
        draw u to "a.png" with slice(x = 0.5)
    """
    ranks, array = courant.on_ranks(4), 256**3 * 8
    for n in (32, 256):
        np.save(courant.folder / f"u{n}.npy", np.ones((n, n, n), np.uint8))
    least = max(peaks(ranks, model, "--set", "n=32"))
    for option in ("--checkpoint", "--resume"):
        sizes = peaks(ranks, model, option, "run.ckpt")
        assert len(sizes) == 4
        assert max(sizes) - least < 2 * array / 4 + array / 4

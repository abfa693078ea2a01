"""A model's files are the same however it is run, and keep their earlier frames when the disk fills."""

import os
import resource
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest

# Its frames are large enough to be written in the background.
MODEL = """
    grid x in 0..1 cells 96 periodic, y in 0..1 cells 96 periodic
    field u = sin(2*pi*x) * cos(2*pi*y)
    dt(u) = -u
    integrate to 1 step 0.25
    every 0.5: save u to "u.npy"
    every 0.25: save max(u) to "top.npy"
    every 0.25: save u, slope = grad(u) to "u.pvd"
    every 0.5: save u to "u.obj" with points = [x + u/10, y, u]
"""


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def run_restricted(courant, model, restrict, *options):
    command = [courant.program, "run", courant.write(model), *options]
    return subprocess.run(command, cwd=courant.folder, capture_output=True, text=True, preexec_fn=restrict)


def test_resumed_built_or_on_one_core(courant):
    courant.run(MODEL, "--out", "whole")
    whole = files_in(courant.folder / "whole")
    assert len(whole) == 9

    courant.run(MODEL, "--out", "resumed", "--to", 0.25, "--checkpoint", "run.ckpt")
    assert np.load(courant.folder / "resumed/u.npy").shape == (96, 96)
    courant.run(MODEL, "--out", "resumed", "--to", 2, "--resume", "run.ckpt")
    courant.run(MODEL, "--out", "resumed", "--resume", "run.ckpt")
    assert files_in(courant.folder / "resumed") == whole

    one_core = {min(os.sched_getaffinity(0))}
    run_restricted(courant, MODEL, lambda: os.sched_setaffinity(0, one_core), "--out", "alone")
    assert files_in(courant.folder / "alone") == whole

    courant("build", "model.pde", "-o", "program")
    subprocess.run(["./program", "--out", "built"], cwd=courant.folder, check=True)
    assert files_in(courant.folder / "built") == whole


def test_a_series_that_lacks_a_piece_is_not_resumed(courant):
    courant.run(MODEL, "--to", 0.5, "--checkpoint", "run.ckpt")
    (courant.folder / "u_frames/u_000001.vti").unlink()
    before = files_in(courant.folder)
    assert "frame 1 is missing from 'u_frames'" in courant.run(MODEL, "--resume", "run.ckpt", status=2).stderr
    assert files_in(courant.folder) == before


def fill_disk(courant, name, cells, room):
    model = f"""
        grid x in 0..1 cells {cells}, y in 0..1 cells {cells}
        field u = 0
        dt(u) = x / 7
        integrate to 1000 step 1
        every 1: save u to "{name}"
    """
    result = run_restricted(courant, model, lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    assert result.returncode == 3
    assert f"cannot write '{name}'" in result.stderr
    assert "File too large" in result.stderr
    return courant.folder / name


@pytest.mark.uncounted
def test_a_full_disk(courant):
    array = fill_disk(courant, "u.npy", 10, 3000)
    assert (np.load(array).shape, array.stat().st_size) == ((3, 10, 10), 128 + 3 * 800)

    listed = {
        entry.get("file") for entry in ElementTree.parse(fill_disk(courant, "u.pvd", 4, 3000)).iter("DataSet")
    }
    assert len(listed) > 30
    assert listed == {f"u_frames/{piece.name}" for piece in (courant.folder / "u_frames").iterdir()}

    assert not list(ElementTree.parse(fill_disk(courant, "large.pvd", 40, 3000)).iter("DataSet"))
    assert not list((courant.folder / "large_frames").iterdir())

    assert fill_disk(courant, "u.obj", 4, 1000).read_text().startswith("# Courant, t = 0\n")


def test_golden_digests(courant):
    courant.write(
        """
        option precision = single
        grid x in 0..2 cells 2, y in 0..3 cells 3
        field u = 3
        save u, x to "u.npy"
        save u to "u.obj"
        """,
        "models/flat.pde",
    )
    courant("test", "models", "--golden", "golden", "--update")
    (digest,) = (text.decode() for text in files_in(courant.folder / "golden").values())
    assert "saves u.npy\n  array(2, 3, 2)\n    min 0.5, max 3, mean 2," in digest
    assert "saves u.obj\n  area 2, volume 2, centre 1 1.5 3\n" in digest

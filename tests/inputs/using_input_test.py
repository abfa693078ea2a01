"""Data files together with the rest: walls, solves, steps, devices, built programs and checkpoints."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
import xarray as xr
from PIL import Image

BACK_ENDS = pytest.mark.parametrize("options", [(), ("--backend", "opencl")], ids=["cpu", "opencl"])

HOLED = """
    grid x in 0..1 cells 12 periodic, y in 0..1 cells 10 mapped y + y^2
    exclude rock where norm(position - [0.5, 1]) < 0.3
"""


@BACK_ENDS
def test_what_a_run_saves_another_reads_back_exactly(courant, options):
    fields = "field u = sin(9*x*y)\nfield v on faces = [cos(7*y + x), x*y]\nfield w on nodes = exp(x*y)\n"
    courant.run(HOLED + fields + 'save u, v, w to "f.nc"', *options)
    again = """
        field a = load("f.nc", "u")
        field b on faces = [load("f.nc", "v_x"), load("f.nc", "v_y")]
        field c on nodes = load("f.nc", "w")
        expect a == u and b == v and c == w
    """
    courant.run(HOLED + fields + again.replace("        ", ""), *options)
    assert (
        "it has no value at x = "
        in courant.run(HOLED.replace("0.3", "0.1") + 'print max(load("f.nc", "u"))', status=3).stderr
    )


def test_a_grid_like_a_file_follows_the_file(courant):
    model = 'grid like "f.png"\nprint x.max, y.max, dx, sample(load("f.png"), [0.5, y.max - 0.5])'
    for width in (4, 6):
        Image.fromarray(np.eye(3, width, dtype=np.uint8) * 255).save(courant.folder / "f.png")
        assert courant.run(model).stdout == f"{width} 3 1 1\n"
    coordinates = {"lon": np.float32(np.arange(5) * 0.1 + 10.05), "lat": [3.0, 1, -1]}
    xr.DataArray(np.ones((5, 3)), coordinates, name="u").to_netcdf(courant.folder / "f.nc")
    assert (
        courant.run('grid like "f.nc"\nprint x.min, x.max, dx, y.min, y.max').stdout == "10 10.5 0.1 -2 4\n"
    )
    assert courant.run('grid like "none.png"\nfield u = x', status=3).stderr.count("error:") == 1


@BACK_ENDS
@pytest.mark.parametrize("precision", ["double", "single"])
def test_solves_take_loaded_coefficients_and_differentiate_tables(courant, options, precision):
    courant.write("u,k\n0,1\n0.5,2\n1,2\n", "k.csv")
    np.save(courant.folder / "f.npy", np.full(7, 4.0))
    # By Kirchhoff's transform, the integral of k up to u is linear in x.
    model = f"""
        option precision = {precision}
        grid x in 0..1 cells 100
        field u = x
        solve u: div(load("f.npy")*lookup("k.csv", "k", u)*grad(u)) = 0
        on boundary: u = x
        expect (if u < 0.5 then u + u^2 else 2*u - 0.25) == 1.75*x within 2e-4
    """
    courant.run(model, *options)


def test_steps_do_not_pass_over_a_pulse_in_a_table(courant):
    courant.write("t,flux\n0,0\n50,0\n50.001,1000\n50.002,0\n90,0\n", "f.csv")
    model = 'var q = 0\ndt(q) = lookup("f.csv", "flux", t)\nintegrate to 90\nexpect q == 1 within 1e-8'
    assert "warning" not in courant.run(model).stderr
    assert "'f.csv' covers 0..90, and the run 0..100" in courant.run(model, "--to", "100").stderr


@pytest.mark.parametrize(
    "statement",
    [
        'save u to "f.npy"',
        'save u to "./sub/../link.npy"',
        'at end: save u to "{name}.npy"',
        'at end: save u to "f{steps}.npy"',
    ],
)
def test_an_output_never_overwrites_an_input(courant, statement):
    np.save(courant.folder / "f.npy", np.ones(4))
    before = (courant.folder / "f.npy").read_bytes()
    (courant.folder / "sub").mkdir()
    (courant.folder / "link.npy").symlink_to("f.npy")
    (courant.folder / "f0.npy").hardlink_to(courant.folder / "f.npy")
    model = f'param name = "f"\ngrid like "f.npy"\nfield u = 2\n{statement}'
    assert "would overwrite an input" in courant.run(model, status=2).stderr
    assert (courant.folder / "f.npy").read_bytes() == before
    courant.run(model, "--out", "elsewhere")


def test_files_are_found_beside_the_model_or_the_program(courant):
    model = courant.write('param file = "f.csv"\nprint lookup(file, "v", 0)', "models/m.pde")
    for folder, value in (("models", 1), (".", 2)):
        courant.write(f"s,v\n0,{value}\n", f"{folder}/f.csv")
    assert courant(model).stdout == "1\n"
    assert courant(model, "--set", "file=f.csv").stdout == "2\n"
    courant("build", model, "-o", "bin/m")
    program = replace(courant, program=courant.folder / "bin/m")
    assert program().stdout == "1\n"
    assert program("--set", "file=f.csv").stdout == "2\n"
    courant.write("s,v\n0,3\n", "bin/f.csv")
    assert program().stdout == "3\n"
    shutil.rmtree(courant.folder / "models")
    assert "cannot read 'none.csv': No such file" in program("--set", "file=none.csv", status=3).stderr


def test_a_resumed_run_notices_a_changed_input(courant):
    np.save(courant.folder / "f.npy", np.arange(4.0))
    model = 'grid like "f.npy"\nfield u\ndt(u) = load("f.npy")\nintegrate to 2 step 0.5\nprint max(u)'
    courant.run(model, "--to", "1", "--checkpoint", "run.ckpt")
    resumed = courant.run(model, "--resume", "run.ckpt")
    assert (resumed.stdout, "warning" in resumed.stderr) == ("6\n", False)
    np.save(courant.folder / "f.npy", np.zeros(4))
    resumed = courant.run(model, "--resume", "run.ckpt")
    assert (resumed.stdout, "an input file has changed" in resumed.stderr) == ("3\n", True)


def test_a_table_where_wide_stencils_cross_a_pole(courant):
    courant.write("r,source\n0,3\n1,3\n", "f.csv")
    courant.run("""
        option order = 4
        grid polar r in 0..1 cells 8
        field u = r^2
        dt(u) = laplacian(u) + lookup("f.csv", "source", r)
        on r.max: dn(u) = 2
        integrate to 0.01
        expect u == r^2 + 7*t within 1e-6
    """)

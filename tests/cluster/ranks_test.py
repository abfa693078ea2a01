"""Explicit models on several ranks give the bits of a single process, and fail as it does."""

import re
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
MODELS = ROOT / "tests/models"

WAVES = """
    option order = 4
    grid x in 0..1 cells 64 periodic, y in 0..1 cells 50, z in 0..1 cells 42 periodic
    field u = random()
    field v = sin(2*pi*(x + z))*y
    dt(u) = 1e-3*laplacian(u) + dx(v) + 1e-4*dyz(v)
    dt(v) = 1e-3*laplacian(v) - dz(u)
    on y.min: u = sin(t)
    on y.min: dn(v) = 0
    on y.max: dn(u) = -u
    on y.max: v = x*(1 - x)
    integrate to 0.024 step 0.002 with rk4
    print "{sum(u*v):.17g} {max(u):.17g} {u(0.99, 0.5, 0.51):.17g}"
    save u, v to "all.nc"
    """
HEAT = """
    grid x in 0..1 cells 100, y in 0..1 cells 90
    field u = random()
    dt(u) = 1e-3*laplacian(u)
    on boundary: u = 0
    integrate to 0.5 step 0.01 with euler
    print "{mean(u):.17g}"
    save u to "u.npy"
    """
TRANSPORT = """
    grid x in 0..1 cells 48 periodic, y in 0..1 cells 60 periodic
    field u = random()
    field w
    step {
      u = u(x - 0.013, y - 0.37*sin(2*pi*x) - 0.1*u(y, x))
      w = w + u(0.2, 0.9)*u(x, 0.5) + gaussian()
    }
    integrate to 5 step 1
    save u, w to "all.nc"
    """
# A region lies across the cuts, and a wall's condition changes its kind there.
OBSTACLE = """
    grid x in 0..1 cells 176 mapped x + x^2/10, y in 0..1 cells 72
    exclude hole where (x - 0.5)^2 + (y - 0.5)^2 < 0.04
    field u = random()
    field v on faces = [y, x]
    field w
    dt(u) = 1e-3*laplacian(u) - div(v) + 0.01*noise()
    dt(v) = -grad(u)
    on boundary { u = sin(t + x); dn(w) = u }
    on x.min where y < 0.3 + 20*t: dn(u) = -u
    step {
      let before = w
      repeat 2 { w += 1e-6*laplacian(w) + u where u > 0.3 }
      u -= 0.01*dy(before)
    }
    integrate to 0.02 step 0.001 with euler
    save u, v, w to "all.nc"
    """
AXIS = """
    option order = 4
    grid cylindrical r in 0..1 cells 176, z in 0..1 cells 60 periodic
    field u = random()
    field swirl = r*sin(2*pi*z)
    dt(u) = 1e-4*laplacian(u) - advect(u, [0, 1 - r^2], scheme = weno5)
    dt(swirl) = 1e-4*(laplacian(swirl) - swirl/r^2) + r*dz(u)
    on boundary { dn(u) = -u; swirl = 0 }
    integrate to 0.01 step 0.001 with ssprk3
    save u, swirl to "all.nc"
    """


def outcome(courant, text, *options, status=0):
    out = f"out{len(courant.launcher)}"
    result = courant.run(text, "--out", out, *options, status=status)
    files = {path.name: path.read_bytes() for path in (courant.folder / out).glob("*")}
    return result.stdout, result.stderr, files


def assert_alike(courant, ranks, text, *options, status=0):
    alone = outcome(courant, text, *options, status=status)
    assert alone[0] or alone[1] or alone[2]
    assert outcome(courant.on_ranks(ranks), text, *options, status=status) == alone
    return alone


@pytest.mark.parametrize(
    ("name", "ranks"),
    [
        ("core/drum", 2),
        ("core/moving_walls", 3),
        ("grids/shock_tube", 4),
        ("grids/cooling_ball", 3),
        ("grids/noise", 2),
        ("grids/reversing_flow", 3),
        ("grids/yee_cavity", 4),
    ],
)
def test_model_tests(courant, name, ranks):
    text = (MODELS / f"{name}.pde").read_text()
    fields = ", ".join(re.findall(r"^field (\w+)", text, re.MULTILINE))
    assert "all_fields.nc" in assert_alike(courant, ranks, f'{text}\nsave {fields} to "all_fields.nc"\n')[2]


@pytest.mark.parametrize(
    ("split", "tile", "halo"),
    [
        ("1x1x3", "off", ""),
        ("2x2x1", "off", ""),
        *(
            (split, tile, halo)
            for split, tile in (("1x1x2", "32x5x3x6"), ("1x2x2", "32x5x3x6"), ("2x1x1", "16x8x8x2"))
            for halo in ("deep", "thin")
        ),
    ],
)
def test_splits_and_tiles(courant, monkeypatch, split, tile, halo):
    monkeypatch.setenv("COURANT_SPLIT", split)
    monkeypatch.setenv("COURANT_TILE", tile)
    monkeypatch.setenv("COURANT_HALO", halo)
    x, y, z = map(int, split.split("x"))
    assert_alike(courant, x * y * z, WAVES, "--threads", 2 if split == "1x1x2" else 1)


@pytest.mark.parametrize(("model", "split"), [(OBSTACLE, "1x2"), (AXIS, "2x1")], ids=["obstacle", "axis"])
def test_the_rim_of_tiles(courant, monkeypatch, model, split):
    monkeypatch.setenv("COURANT_TILE", "off")
    alone = outcome(courant, model)[2]
    monkeypatch.setenv("COURANT_SPLIT", split)
    monkeypatch.setenv("COURANT_TILE", "32x9x1x20")
    monkeypatch.setenv("COURANT_HALO", "thin")
    _, said, shared = outcome(courant.on_ranks(2), model, "--stats", "--threads", 1)
    assert shared["all.nc"] == alone["all.nc"]
    assert int(re.search(r"tiles: (\d+) sweeps", said)[1]) > 40


@pytest.mark.parametrize("split", ["1x3", "2x2"])
def test_reads_at_computed_points(courant, monkeypatch, split):
    monkeypatch.setenv("COURANT_SPLIT", split)
    assert_alike(courant, 3 if split == "1x3" else 4, TRANSPORT)


def count_messages(courant, steps):
    text = HEAT.replace("cells 100", "cells 400").replace("cells 90", "cells 600").replace("1e-3", "1e-5")
    said = courant.on_ranks(2).run(text, "--stats", "--to", steps / 100, "--threads", 1).stderr
    return int(re.search(r"a rank sent up to (\d+)", said)[1])


def test_deep_halos_save_messages(courant):
    assert 0 < count_messages(courant, 300) - count_messages(courant, 100) < 200 / 4


def test_a_large_part_has_tiles_and_is_sent_one_row_a_step(courant):
    text = HEAT.replace("cells 100", "cells 1000").replace("cells 90", "cells 1200").replace("1e-3", "1e-5")
    said = [courant.on_ranks(2).run(text, "--stats", "--to", end, "--threads", 1).stderr for end in (1, 3)]
    short, long = (int(re.search(r"of (\d+) bytes", each)[1]) for each in said)
    assert (long - short) / 200 == pytest.approx(1000 * 8, rel=0.05)
    assert int(re.search(r"tiles: (\d+) sweeps", said[1])[1]) > 250


def test_built_program(courant):
    courant("build", courant.write(HEAT), "-o", "heat")
    built = replace(courant, program=courant.folder / "heat")
    assert built.on_ranks(3)("--out", "three").stdout == built("--out", "one").stdout
    assert (courant.folder / "three/u.npy").read_bytes() == (courant.folder / "one/u.npy").read_bytes()
    assert built.on_ranks(2)("--help").stdout == built("--help").stdout


def test_a_built_program_with_another_value_on_one_rank(courant):
    courant("build", courant.write("    param k = 1" + HEAT.replace("1e-3", "1e-3*k")), "-o", "heat")
    built = replace(courant, program=courant.folder / "heat")
    result = built.on_ranks(2)("--set", "k=1", ":", "-n", 1, built.program, "--set", "k=2", status=2)
    assert result.stderr.count("--set is not the same on rank 2 as on rank 0") == 1
    assert not result.stdout


def test_a_variable_that_reaches_only_the_first_rank(courant):
    """So it is on several machines, unless mpirun is told to pass the variable on."""
    first = replace(courant, launcher=(*courant.on_ranks(1).launcher, "env", "COURANT_SPLIT=2x1"))
    run = ("run", courant.write(HEAT))
    said = first(*run, ":", "-n", 1, courant.program, *run, status=2).stderr
    assert said.count("error") == 1
    assert "mpirun -x COURANT_SPLIT" in said


@pytest.mark.parametrize(
    ("split", "says"),
    [("1x3", "is not a split for 2 ranks"), ("1x1x2", "axis 3 has too few cells for more parts than 1")],
)
def test_a_split_that_does_not_fit(courant, monkeypatch, split, says):
    monkeypatch.setenv("COURANT_SPLIT", split)
    assert courant.on_ranks(2).run(HEAT, status=2).stderr.count(says) == 1


def test_sweep(courant):
    text = "param k = 1\n" + HEAT.replace("1e-3", "1e-3*k").replace("    ", "")
    alone = courant.run(text, "--sweep", "k=1,2").stdout
    assert len(set(alone.split())) == 2
    assert courant.on_ranks(2).run(text, "--sweep", "k=1,2").stdout == alone


@pytest.mark.parametrize(("tile", "halo"), [("off", ""), ("32x4x1x8", "deep"), ("32x4x1x8", "thin")])
def test_blow_up_on_the_last_rank(courant, monkeypatch, tile, halo):
    monkeypatch.setenv("COURANT_HALO", halo)
    monkeypatch.setenv("COURANT_TILE", tile)
    model = """
        grid x in 0..1 cells 40, y in 0..1 cells 120
        field u = 10*exp(-100*((x - 0.8)^2 + (y - 0.9)^2))
        dt(u) = 1e-4*laplacian(u) + u^2
        on boundary: dn(u) = 0
        integrate to 2 step 0.002 with euler
        """
    assert assert_alike(courant, 3, model, status=3)[1].count("became infinite") == 1


@pytest.mark.parametrize(("line", "status"), [("expect max(u) > 2", 1), ("print nothing", 2)])
def test_one_message_and_its_status(courant, line, status):
    assert_alike(courant, 3, HEAT + line, status=status)


def test_first_rank_cannot_write(courant):
    (courant.folder / "u_2.npy").mkdir()
    text = HEAT + 'every 0.1: save u to "u_{10*t:.0f}.npy"'
    alone = courant.run(text, status=3)
    assert courant.on_ranks(3).run(text, status=3).stderr == alone.stderr


@pytest.mark.parametrize("halo", ["deep", "thin"])
def test_a_write_fails_in_the_background_while_sweeps_are_put_off(courant, monkeypatch, halo):
    monkeypatch.setenv("COURANT_TILE", "32x4x1x8")
    monkeypatch.setenv("COURANT_HALO", halo)
    (courant.folder / "k=1/u_1.png").mkdir(parents=True)
    text = "    param k = 1" + HEAT + 'every 1e4 steps: draw u to "u_{min(steps, 1)}.png"'
    said = courant.on_ranks(2).run(text, "--to", "1e9", "--sweep", "k=1,2", "--quiet", status=3).stderr
    assert said.count("error") == said.count("cannot write 'k=1/u_1.png'") == 1
    assert said.count("k=2 was not run") == 1


@pytest.mark.parametrize(
    ("other", "says"), [("absent.pde", "that was on rank 1"), ("other.pde", "rank 1 has another model")]
)
def test_one_rank_has_other_files(courant, other, says):
    courant.write(HEAT.replace("1e-3", "2e-3"), "other.pde")
    second = (":", "-n", 1, courant.program, "run", other)
    said = courant.on_ranks(1)("run", courant.write(HEAT), *second, status=2).stderr
    assert says in said
    assert said.count("error") == 1


@pytest.mark.parametrize(
    ("model", "idle"),
    [
        ("var v = 1\ndt(v) = -v\nintegrate to 1 step 0.1 with rk4\nprint v", 3),
        (HEAT.replace("cells 100", "cells 4").replace("cells 90", "cells 5"), 2),
    ],
)
def test_more_ranks_than_parts(courant, model, idle):
    result = courant.on_ranks(4).run(model)
    assert result.stdout == courant.run(model).stdout
    assert result.stderr.count(f"{idle} of the 4 ranks will wait idle") == 1


@pytest.mark.parametrize(
    ("model", "options", "says"),
    [
        ("particles dust count 9\nfield m on dust = 1\nprint sum(m)", (), "a mesh or particles"),
        (HEAT, ("--backend", "opencl"), "cannot share a run on OpenCL"),
        (HEAT, ("--view",), "--view needs one process"),
    ],
)
def test_refusals(courant, model, options, says):
    assert courant.on_ranks(2).run(model, *options, status=2).stderr.count(says) == 1


def test_other_commands_run_once(courant):
    assert courant.on_ranks(2)("--version").stdout == courant("--version").stdout


def test_copies_that_run_alone(courant, monkeypatch):
    monkeypatch.setenv("COURANT_MPI", "off")
    assert courant.on_ranks(2).run("print 42").stdout.split() == ["42", "42"]


@pytest.mark.uncounted
def test_built_without_mpi(courant):
    """The program's own launcher.c, with the empty adapter that `make MPICC=` gives it."""
    main = """
        #include <stdio.h>
        #include "runtime/cluster/launcher.h"
        int main(void) { Status status; launcher_join(&status); if (!status) puts("ran"); return status; }
        """
    sources = (courant.write(main, "main.c"), ROOT / "runtime/cluster/launcher.c")
    flags = ("-D_GNU_SOURCE", f"-I{ROOT}", f'-DCOURANT_MPI_ADAPTER="{courant.write("", "none")}"')
    libraries = (courant.program.with_name("libruntime.a"), "-lm")
    subprocess.run(["cc", *flags, *sources, *libraries], cwd=courant.folder, check=True)
    plain = replace(courant, program=courant.folder / "a.out")
    assert plain().stdout == "ran\n"
    refused = plain.on_ranks(3)(status=2)
    assert refused.stderr.count("3 copies, but this program was built without MPI") == 1
    assert not refused.stdout

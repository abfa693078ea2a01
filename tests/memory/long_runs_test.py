"""A long run holds no more at its end than it did a tenth of the way through: see gauge.c."""

from typing import NamedTuple

import pytest
from shims import IS_THOROUGH, build_shim

MILLION = 10**6
READINGS = 100
HEAP_NOISE, MAPPED_NOISE = 4096, 512  # bytes and kilobytes; the heap takes address space in steps

ROD = """
    grid x in 0..1 cells 8 periodic
    field u = sin(2*pi*x)
    dt(u) = 0.01*dxx(u) + cos(t + 2*pi*x) - u^3
"""
PLATE = """
    grid x in 0..1 cells 6 periodic, y in 0..1 cells 6 periodic
    field u = sin(2*pi*x)
    dt(u) = 0.01*laplacian(u) + cos(t + 2*pi*y) - u
"""
SPRING = """
    var q = 1
    var p = 0
    dt(q) = p
    dt(p) = -q - q^3
    when q < 0: print t
"""


class Holding(NamedTuple):
    heap: int
    mapped: int
    files: int
    threads: int


@pytest.fixture(scope="session")
def gauge(tmp_path_factory):
    return build_shim("gauge", tmp_path_factory.mktemp("shim"))


@pytest.fixture
def growth(courant, gauge, monkeypatch):
    """Of the least that is held in the second tenth of a run, to the least in the last."""

    def growth(model, steps, *options):
        monkeypatch.setenv("LD_PRELOAD", str(gauge))
        monkeypatch.setenv(
            "GLIBC_TUNABLES", "glibc.malloc.tcache_count=0"
        )  # what that keeps counts as in use
        ending = f'every {steps // READINGS} steps {{ print "gauge"; if steps >= {steps} {{ stop }} }}\n'
        printed = courant.run(
            "".join(line.strip() + "\n" for line in model.splitlines()) + ending, *options
        ).stdout
        readings = [Holding(*map(int, line.split())) for line in printed.splitlines()]
        assert len(readings) >= READINGS
        tenth = READINGS // 10
        early, late = (zip(*readings[start : start + tenth], strict=True) for start in (tenth, 9 * tenth))
        return Holding(*(min(after) - min(before) for before, after in zip(early, late, strict=True)))

    return growth


def assert_flat(grown, buffers=0):
    assert grown.heap <= HEAP_NOISE + buffers
    assert grown.mapped <= MAPPED_NOISE
    assert (grown.files, grown.threads) == (0, 0)


def test_a_million_steps_with_outputs(growth):
    often = 100 if IS_THOROUGH else 1000
    model = f"""
    integrate to inf step 0.01 with euler
    every 10 steps: print t, mean(u)
    when mean(u^2) > 0.2: print t
    every {often} steps {{
      save u to "u.csv"
      save u to "u.nc"
      save u to "u.npy"
      save u to "u.pvd"
      save u to "u.obj"
      draw u to "u.png" with image
      draw u to "u.gif" with image
    }}
    """
    # The first checkpoint takes 5 kB for good, and so must come within the first tenth on any machine.
    assert_flat(growth(PLATE + model, MILLION, "--checkpoint", "run.ckpt", "--checkpoint-every", "0.01"))


def test_rows_of_numbers(growth):
    """They are written in batches, whose size depends on the speed of the run."""
    model = 'integrate to inf step 0.01\nevery 1 steps: save q, p to "q.csv"\n'
    assert_flat(growth(SPRING + model, MILLION), buffers=2 * 65536)


def test_a_video(growth):
    model = 'integrate to inf step 0.01 with euler\nevery 1000 steps: draw u to "u.mp4" with image\n'
    assert_flat(growth(PLATE + model, MILLION))


def test_a_curve_is_thinned(growth):
    model = 'integrate to inf step 0.01\nevery 1 steps: draw q to "q.png"\n'
    assert_flat(growth(SPRING + model, MILLION))


COSTLY = {
    "adaptive": ROD + "integrate to inf with dopri5\n",
    "stable": ROD + "integrate to inf with rk4\n",
    "implicit": ROD + "integrate to inf with esdirk4\n",
    "turned implicit": ROD.replace("0.01*", "1e4*") + "integrate to inf\n",
    "GSL's": SPRING + "integrate to inf with gsl_rk8pd\n",
    "GSL's implicit": SPRING + "integrate to inf with gsl_msbdf\n",
    "solves": PLATE
    + """
    field a
    field b
    field c
    solve a with fft: laplacian(a) - a = u
    solve b with multigrid: laplacian(b) - (2 + u)*b = u
    solve c with gmres: laplacian(c) - 100*c - c^3 = u
    integrate to inf step 0.01 with euler
    every 10 steps: print sum(a + b + c)
    """,
    "particles": """
    grid x in 0..1 cells 4 periodic, y in 0..1 cells 4 periodic
    particles dust count 1 per cell
    field pos on dust = position + [random(), random()]/8
    dt(pos) = [1, index/9] + sum(separation(pos, q.pos) for q in near(dust.pos, pos, 0.2))
    integrate to inf step 0.01 with euler
    every 100 steps: save pos to "dust.nc"
    """,
    "cloth": """
    mesh rectangle(1, 1, 2, 2)
    field pos = position
    let E = sum(10*(norm(e.a.pos - e.b.pos) - e.length)^2 for e in edges)
    dtt(pos) = -diff(E, pos) + [0, 0, cos(t)]
    on vertices where y == 0: pos = position
    integrate to inf step 0.02 with backward_euler
    """,
}


@pytest.mark.parametrize("name", COSTLY)
def test_costly_steps(growth, name):
    assert_flat(growth(COSTLY[name], MILLION if IS_THOROUGH else 30000))


def test_each_new_name_of_a_file_is_remembered(growth):
    """The manual gives this limit. It also shows that the gauge sees growth."""
    model = 'integrate to inf step 0.01 with euler\nevery 10 steps: draw u to "u_{steps}.png" with image\n'
    grown = growth(PLATE + model, 10000)
    assert HEAP_NOISE < grown.heap < 800 * 2000  # for 800 files
    assert (grown.files, grown.threads) == (0, 0)

"""Whichever allocation fails, a command does what it would have done, or says that memory ran out."""

import shutil
import subprocess
from pathlib import Path

import netCDF4
import numpy as np
import pytest
from conversations import edit, watch
from PIL import Image
from shims import HERE, IS_THOROUGH, build_shim
from starving import Trial, unattended

pytestmark = pytest.mark.uncounted

ROOT = HERE.parents[1]
SAMPLE = 60 if IS_THOROUGH else 3  # of the places in LLVM, and in each shared library, for each command
SHARE_FOR_GOOD = 1 if IS_THOROUGH else 5


@pytest.fixture(scope="session")
def shim(tmp_path_factory):
    return build_shim("starve", tmp_path_factory.mktemp("shim"))


@pytest.fixture(scope="session")
def places_met():
    """Most of what one command allocates, another has already."""
    return set()


def choose(allocations, places_met, sample):
    """Each new place in the program, and some of those in libraries."""
    by_owner = {}
    for allocation in allocations:
        if allocation.place not in places_met:
            places_met.add(allocation.place)
            by_owner.setdefault(allocation.owner, []).append(allocation)
    own = by_owner.pop("program", [])
    return own + [
        each for some in by_owner.values() for each in some[:: len(some) // (sample + 1) + 1][:sample]
    ]


@pytest.fixture
def starve(courant, shim, places_met):
    def starve(*arguments, program=courant.program, status=0, is_mild=False, **manner):
        """A mild trial leaves libraries alone, and so fails nothing for good."""
        trial = Trial(shim, courant.folder, [str(program), *map(str, arguments)], **manner)
        assert trial.unfailed.status == status, trial.unfailed.said
        chosen = choose(trial.unfailed.allocations, places_met, 0 if is_mild else SAMPLE)
        orders = [(each, False) for each in chosen]
        orders += [] if is_mild else [(each, True) for each in chosen[::SHARE_FOR_GOOD]]
        faults = [fault for order in orders if (fault := trial.fail(*order))]
        assert not faults, "\n".join(faults)
        assert len(trial.failures) >= len(orders) / 2, "the allocations differ from run to run"

    return starve


@pytest.fixture
def starve_run(courant, starve):
    """The model has been compiled before."""

    def starve_run(model, *options, **manner):
        starve("run", model_in(courant, model), *options, warms_cache=True, **manner)

    return starve_run


def model_in(courant, name):
    return Path(shutil.copy(HERE / "models" / name, courant.folder)).name


# ---- Runs ----


@pytest.mark.parametrize(
    "name",
    [
        "least",
        "saves",
        "netcdf",
        "surfaces",
        "maps",
        "scenes",
        "mesh",
        "cloth",
        "particles",
        "poisson",
        "solves",
        "stiff",
        "settling",
    ],
)
def test_a_model(starve_run, name):
    starve_run(f"{name}.pde")


def test_a_large_grid(starve_run, monkeypatch):
    monkeypatch.setenv("COURANT_TILE", "64")
    starve_run("large.pde")


def test_a_video(starve_run):
    starve_run("video.pde", optional=("u.mp4",))  # if it cannot be repacked, it stays in fragments


@pytest.mark.parametrize("method", ["dopri5", "rk4", "esdirk4", "gsl_rk8pd", "gsl_msbdf", "gsl_rk4imp"])
def test_a_method(starve_run, method):
    starve_run("steps.pde", "--method", method, status=1)


def test_a_sweep(starve_run):
    starve_run("steps.pde", "--sweep", "rate=1,2", status=1)


def test_inputs(courant, starve_run):
    levels = np.arange(30, dtype=np.uint8).reshape(5, 6)
    Image.fromarray(levels).save(courant.folder / "photo.png")
    Image.fromarray(levels).save(courant.folder / "photo.jpg", progressive=True)
    np.save(courant.folder / "array.npy", np.stack([levels, levels]))
    (courant.folder / "matrix.csv").write_text(",0,0.5,1\n0,1,2,3\n1,2,1,7\n", encoding="utf-16")
    courant.write("x,y,u\n0,0,1\n1,0,2\n0,1,3\n1,1,4\n", "points.csv")
    courant.write("s,flux\n0,1\n1,2\n", "table.csv")
    starve_run("loads.pde")


def test_a_grid_from_netcdf(courant, starve_run):
    with netCDF4.Dataset(courant.folder / "classic.nc", "w", format="NETCDF3_CLASSIC") as file:
        file.createDimension("x", 3)
        file.createVariable("x", "d", ["x"])[:] = [2, 1, 0]
        file.createVariable("u", "d", ["x"])[:] = [4, 1, 2]
    starve_run("load_netcdf.pde")


@pytest.mark.parametrize(
    "name", ["quads.msh", "tets_41_binary.msh", "gmsh.stl", "meshio.obj", "meshio_binary.ply", "gmsh.off"]
)
def test_a_mesh_file(starve_run, name):
    starve_run("mesh_file.pde", "--set", f"file={ROOT / 'tests/unit/meshes' / name}")


def test_a_checkpoint(starve_run):
    starve_run("resumed.pde", "--checkpoint", "run.ckpt")


def test_resuming(courant, starve_run):
    courant("run", model_in(courant, "resumed.pde"), "--checkpoint", "run.ckpt")
    starve_run("resumed.pde", "--checkpoint", "run.ckpt", "--resume", "run.ckpt", "--to", "0.2")


def on_one_rank(courant, rank):
    """The others have all the memory that they ask for."""

    def perform(command, folder, variables):
        starved = ["env", f"LD_PRELOAD={variables.pop('LD_PRELOAD')}", *command]
        first, second = (command, starved) if rank else (starved, command)
        return unattended([*courant.on_ranks(1).launcher, *first, ":", "-n", "1", *second], folder, variables)

    return perform


if IS_THOROUGH:  # each of these runs takes a third of a second

    @pytest.mark.parametrize("rank", [0, 1])
    def test_ranks(courant, starve_run, places_met, monkeypatch, rank):
        monkeypatch.setenv("COURANT_SPLIT", "1x2")
        places_met.clear()  # at any place, one rank's failure could leave the other waiting
        starve_run("shared.pde", "--checkpoint", "run.ckpt", perform=on_one_rank(courant, rank), is_mild=True)

    def test_opencl(starve_run):
        starve_run("shared.pde", "--backend", "opencl", is_mild=True)


# ---- Commands ----


def test_a_cold_cache(courant, starve, monkeypatch):
    monkeypatch.setenv("COURANT_CACHE", str(courant.folder / "cache"))
    courant.write("param n = 3\n", "part.pde")
    starve("run", courant.write('import "part.pde"\nprint 1.5*n'), optional=("cache/",))


def test_check(courant, starve):
    starve("check", courant.write("print sped + 1.5"), status=2)


def test_fmt(courant, starve):
    courant.write("print 1+2", "folder/model.pde")
    starve("fmt", "folder")


def test_explain(courant, starve):
    starve("explain", model_in(courant, "heat.pde"), excuses=("did not come to it",))


def test_verify(courant, starve):
    starve("verify", model_in(courant, "heat.pde"), statuses=(1, 3), excuses=("",))


def test_test(courant, starve):
    courant.write('print 1\nsave a = 1 to "a.csv"', "folder/model.pde")
    courant("test", "folder", "--golden", "golden", "--update")
    starve("test", "folder", "--golden", "golden", statuses=(1, 3), excuses=("0 passed, 1 failed",))


def test_build(courant, starve):
    starve(
        "build", courant.write("print 1"), "--cpu", "native", optional=(".courant-",)
    )  # its scratch folder


def test_a_built_program(courant, starve, tmp_path_factory):
    program = tmp_path_factory.mktemp("built") / "least"
    courant("build", HERE / "models/least.pde", "--cpu", "native", "-o", program)
    starve("--set", "n=4", program=program)


def test_the_library(courant, starve, tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    courant("build", "--lib", HERE / "models/embedded.pde", "--cpu", "native", "-o", f"{folder}/")
    libraries = [folder / "libembedded.a", "-lgsl", "-lz", "-lsleef", "-lm"]
    subprocess.run(
        ["cc", f"-I{ROOT}", HERE / "embedder.c", *libraries, "-o", folder / "embedder"], check=True
    )
    starve(program=folder / "embedder", statuses=(2, 3))


def test_the_language_server(starve):
    starve("lsp", perform=edit, statuses=(0, 3))


def test_the_view(courant, starve):
    starve("run", model_in(courant, "embedded.pde"), "--view", perform=watch, excuses=("see the terminal",))

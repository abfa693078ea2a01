"""Frames that are written while the run goes on are as those that are written at once."""

import os
import resource
import signal
import subprocess

import pytest

PATIENCE = 300  # only so that a hang ends

HEAT = """
    grid x in 0..128 cells 128 periodic, y in 0..80 cells 80
    field u = random()
    dt(u) = 0.2*laplacian(u)
    on boundary { u = 0 }
"""
FRAME_BYTES = 128 * 80 * 8

FLOW = """
    option precision = single
    grid x in 0..1 cells 33, y in 0..1 cells 20 periodic, z in 0..1 cells 27
    field u = random()
    field v on faces = [x, y*z, x + z]
    dt(u) = -u
    dt(v) = -v
    integrate to 0.4 step 0.1 with euler
    every 0.1 { save u, v, m = mean(u) to "all.nc"; draw u to "u.gif" }
"""

EVERY_FORMAT = f"""{HEAT}
    integrate to 20 step 1 with euler
    every 1 {{ save u to "u.nc"; save m = mean(u) to "m.csv"; draw u to "u.gif" with image }}
    every 5 {{ draw u to "u_{{steps}}.png"; save u to "u.csv"; save m = -1 to "m.csv" }}
"""


def start(courant, model, prepare, *options):
    return subprocess.Popen(
        [courant.program, courant.write(model), *options],
        cwd=courant.folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=prepare,
    )


def finish(process):
    try:
        said = process.communicate(timeout=PATIENCE)[1]
    finally:
        process.kill()
    return process.returncode, said


def keep_to_one_core():
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def frames_in(path):
    text = subprocess.run(["ncdump", path], capture_output=True, text=True, check=True).stdout
    return int(text.split("UNLIMITED ; // (")[1].split()[0])


@pytest.mark.parametrize("model", [EVERY_FORMAT, FLOW], ids=["every format", "faces in 3D"])
def test_the_bytes_are_those_of_a_run_on_one_core(courant, model):
    courant.run(model, "--out", "behind")
    assert finish(start(courant, model, keep_to_one_core, "--out", "at_once"))[0] == 0
    assert files_in(courant.folder / "behind") == files_in(courant.folder / "at_once")


@pytest.mark.parametrize("end", ["3", "1e9"], ids=["at the last frame", "with no frame to come"])
@pytest.mark.uncounted
def test_a_failed_write_ends_the_run_and_names_its_statement(courant, end):
    model = f"""{HEAT}
        integrate to {end} step 1 with euler
        every 1 {{ if t <= 3 {{ save u to "u.nc" }} }}
        every 1 {{ if t <= 3 {{ save m = mean(u) to "m.csv" }} }}
    """
    room = int(3.5 * FRAME_BYTES)
    limited = start(courant, model, lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    status, said = finish(limited)
    assert status == 3
    assert said.count("error:") == 1
    assert "model.pde:7" in said
    assert "cannot write 'u.nc'" in said
    assert frames_in(courant.folder / "u.nc") == 3
    assert len((courant.folder / "m.csv").read_text().splitlines()) == 1 + 3


def test_ctrl_c_leaves_every_frame_that_was_asked_for(courant):
    model = f"""{HEAT}
        integrate to 1e9 step 1 with euler
        every 1 {{ if t < 12 {{ draw u to "u.gif"; save u to "u.nc" }} }}
        every 1 {{ if t == 12 {{ print "asked" }} }}
    """
    process = start(courant, model, lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    process.stdout.readline()
    process.send_signal(signal.SIGINT)
    assert finish(process)[0] == 130
    assert frames_in(courant.folder / "u.nc") == 12
    assert (courant.folder / "u.gif").read_bytes().endswith(b"\0;")


def test_a_failure_of_the_model_leaves_every_frame_before_it(courant):
    model = f"""{HEAT}
        integrate to 20 step 1 with euler
        every 1 {{ draw u to "u.gif"; save u to "u.nc"; u /= 5 - t }}
    """
    assert "cannot write" not in courant.run(model, status=3).stderr
    assert frames_in(courant.folder / "u.nc") == 6

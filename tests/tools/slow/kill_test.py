"""A run that is killed at any moment, and resumed, leaves the bits of an unbroken one."""

import fcntl
import random
import signal
import subprocess
import time

import checkpoint_reader
import pytest

KILLS = 5
LINES = 100  # that each model prints, one for each unit of time

# A long line fills the pipe soon, so that a run never gets far ahead of the test that is to kill it.
OUTPUTS = f"""
    every 1 {{ print "{{t}} {"." * 1000}"; save m = mean(u) to "m.csv"; draw m = mean(u) to "m.png" }}
    every 4 {{ save u to "u.nc"; draw u to "u.gif" with image }}
    every 25: save u to "u_{{t}}.csv"
    draw u to "last.png"
"""

MODELS = {
    "fixed": """
        grid x in 0..1 cells 256 periodic, y in 0..1 cells 200
        field u = random()
        dtt(u) = 1e-3*laplacian(u) - u^3
        on boundary: u = 0
        integrate to 100 step 0.01 with leapfrog
        """,
    "adaptive": """
        grid x in 0..1 cells 96 periodic, y in 0..1 cells 96 periodic
        field u = 1 + random()
        field v = 3
        var pulses = 0
        dt(u) = 1e-4*laplacian(u) + 1 - 4*u + u^2*v
        dt(v) = 1e-4*laplacian(v) + 3*u - u^2*v + 0.1*(t > 33.3)
        when mean(u) > 2 { pulses += 1; v += 0.01*random() }
        integrate to 100 with dopri5
        """,
    "stable": """
        grid x in 0..1 cells 96 periodic, y in 0..1 cells 64 periodic
        field u = 1 + random()
        dt(u) = 1e-3*div(u*grad(u)) + 0.3*sin(t + 2*pi*x)
        integrate to 100 with rk4
        """,
    "implicit": """
        grid x in 0..1 cells 24, y in 0..1 cells 24
        field u = random()
        dt(u) = div((1 + u^2)*grad(u)) + 10*sin(3*t + x)
        on boundary: u = 0
        integrate to 100 with trbdf2(tolerance = 1e-3)
        """,
    "noisy": """
        grid x in 0..1 cells 64 periodic, y in 0..1 cells 64 periodic
        field u = 0
        dt(u) = 1e-3*laplacian(u) + u - u^3 + 0.01*noise()
        integrate to 100 step 0.01
        """,
    "solving": """
        grid x in 0..1 cells 48, y in 0..1 cells 48
        field u = random()
        field p
        solve p: div((2 + tanh(u))*grad(p)) = u
        on boundary: p = 0
        dt(u) = 10*p + sin(t + 5*x*y)
        integrate to 100 step 0.2 with midpoint
        """,
}


def kill_after(courant, options, model_time, delay):
    command = [courant.program, "model.pde", *options]
    with subprocess.Popen(
        command, cwd=courant.folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        fcntl.fcntl(process.stdout, fcntl.F_SETPIPE_SZ, 4096)
        while float(process.stdout.readline().split()[0]) < model_time:
            pass
        time.sleep(delay)
        process.kill()
    assert process.returncode == -signal.SIGKILL


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if not path.name.endswith(".part")}


@pytest.mark.parametrize("kind", MODELS)
def test_killed_and_resumed(courant, kind):
    model = MODELS[kind] + OUTPUTS
    printed = courant.run(model, "--out", "whole", "--threads", 1).stdout
    courant.run(model, "--out", "other", "--checkpoint", "whole.ckpt")

    chance = random.Random(kind)
    path = courant.folder / "run.ckpt"
    options = ["--out", "broken", "--checkpoint", path.name, "--checkpoint-every", "0.001"]
    resumed_at = []
    for moment in sorted(chance.uniform(0.05, 0.7) * LINES for _ in range(KILLS)):
        kill_after(
            courant, options + ["--resume", path.name] * path.exists(), moment, chance.uniform(0, 0.01)
        )
        resumed_at += checkpoint_reader.numbers(path, "time") if path.exists() else []
    rest = courant("run", "model.pde", *options, "--resume", path.name).stdout

    assert 0 < resumed_at[-1] < LINES
    assert rest
    assert printed.endswith(rest)
    assert files_in(courant.folder / "broken") == files_in(courant.folder / "whole")
    assert checkpoint_reader.state(path) == checkpoint_reader.state(courant.folder / "whole.ckpt")

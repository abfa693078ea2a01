"""What a run shows while it goes, and what it leaves when it ends early."""

import os
import pty
import re
import select
import signal
import subprocess
from contextlib import contextmanager

PATIENCE = 120  # seconds; only so that a hang ends

# It keeps printing, so a reader learns that it is under way even if its output is buffered.
ENDLESS = """
    grid x in 0..64 cells 64 periodic, y in 0..64 cells 64 periodic
    field u = random()
    dt(u) = 0.2*laplacian(u)
    integrate to 1e9 step 1 with euler
    every 1000 { if t <= 2000 { save u to "u.nc"; save m = mean(u) to "m.csv"; draw u to "u.gif" } }
    every 3000: print "under way at t = {t:.1f}"
"""

PROGRESS = re.compile(rb"\r[^\r\n]*\d ?%")


@contextmanager
def endless_run(courant, stdout, stderr):
    with subprocess.Popen(
        [courant.program, "run", courant.write(ENDLESS)],
        cwd=courant.folder,
        env=os.environ | {"TERM": "xterm"},
        stdout=stdout,
        stderr=stderr,
        # A shell's background job inherits an ignored SIGINT, and the tests may be such a job.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def read_until(descriptor, pattern):
    seen = b""
    while not re.search(pattern, seen):
        assert select.select([descriptor], [], [], PATIENCE)[0], seen
        more = os.read(descriptor, 4096)
        assert more, seen
        seen += more
    return seen


def interrupt(process):
    process.send_signal(signal.SIGINT)
    return process.communicate(timeout=PATIENCE)


def times_in(path):
    """Reads the whole of a NetCDF file with NetCDF's own tool, and gives its times."""
    text = subprocess.run(["ncdump", path], capture_output=True, text=True, check=True).stdout
    return [float(time) for time in re.search(r"^ t = ([^;]*);", text, re.MULTILINE)[1].split(",")]


def test_a_terminal_shows_progress_and_a_pipe_does_not(courant):
    screen, terminal = pty.openpty()
    # The piped run starts first, so by the time that one has drawn its bar twice, the other had cause to.
    with (
        os.fdopen(screen, "rb"),
        os.fdopen(terminal, "wb"),
        endless_run(courant, subprocess.DEVNULL, subprocess.PIPE) as piped,
        endless_run(courant, subprocess.DEVNULL, terminal) as shown,
    ):
        read_until(screen, PROGRESS)
        read_until(screen, PROGRESS)
        interrupt(shown)
        _, said = interrupt(piped)
    assert (shown.returncode, piped.returncode) == (130, 130)
    assert not re.search(rb"[\r\x1b]", said)


def test_ctrl_c_exits_130_and_leaves_whole_files(courant):
    with endless_run(courant, subprocess.PIPE, subprocess.PIPE) as process:
        read_until(process.stdout.fileno(), rb"3000\.0")
        interrupt(process)
    assert process.returncode == 130
    assert times_in(courant.folder / "u.nc") == [0, 1000, 2000]
    assert len((courant.folder / "m.csv").read_text().splitlines()) == 1 + 3
    film = (courant.folder / "u.gif").read_bytes()
    assert film.startswith(b"GIF89a")
    assert film.endswith(b"\0;")


def test_frames_saved_before_a_blow_up_open(courant):
    model = """
        grid x in 0..1 cells 8 periodic
        field height = 1
        dt(height) = height^2
        integrate to 2 step 0.001 with rk4
        every 0.375: save height to "height.nc"
    """
    said = courant.run(model, status=3).stderr
    assert "height" in said
    assert "model.pde:3" in said
    assert times_in(courant.folder / "height.nc") == [0, 0.375, 0.75]  # height = 1/(1 - t)


def test_a_grid_too_large_for_memory_is_refused(courant):
    model = """
        grid x in 0..1 cells 1e5, y in 0..1 cells 1e5, z in 0..1 cells 1e5
        field u = x
        print mean(u)
    """
    result = courant.run(model, status=3)
    assert "memory" in result.stderr
    assert result.stdout == ""


def test_a_file_that_cannot_be_written_is_named(courant):
    (courant.folder / "taken.csv").mkdir()
    assert "taken.csv" in courant.run('save a = 1 to "taken.csv"', status=3).stderr

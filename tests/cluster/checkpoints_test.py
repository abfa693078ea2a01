"""Checkpoints of a grid that is split among ranks."""

import os
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import checkpoint_reader
import pytest

SECONDS_ALLOWED = 120  # only so that a hang ends

# Nothing damps these waves, so a wrong bit stays.
WAVES = """
    grid x in 0..1 cells 43, y in 0..1 cells 38 periodic
    field p = exp(-40*((x - 0.4)^2 + (y - 0.3)^2))
    field v on faces = [0, 0]
    dt(p) = -div(v)
    dt(v) = -grad(p)
    on boundary: p = 0
    integrate to 1 step 1/128 with rk4
    every 32 steps: save p, v to "waves.npy"
"""


def contents(courant, name):
    return (courant.folder / name).read_bytes()


def state(courant, name):
    return checkpoint_reader.state(courant.folder / name)


def is_under_way(courant, needs_checkpoint):
    frames, frame_size = courant.folder / "waves.npy", 3 * 43 * 38 * 8
    has_frames = frames.exists() and frames.stat().st_size > 2 * frame_size
    return has_frames and ((courant.folder / "run.ckpt").exists() or not needs_checkpoint)


@contextmanager
def launched(courant, *options):
    """Gives the launcher's process and those of its ranks, once a long run is under way."""
    command = [*courant.launcher, courant.program, "run", courant.write(WAVES), "--to", "1e6", *options]
    with subprocess.Popen(
        command, cwd=courant.folder, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, encoding="utf-8"
    ) as launcher:
        try:
            deadline = time.monotonic() + SECONDS_ALLOWED
            while not is_under_way(courant, "--checkpoint-every" in options):
                assert launcher.poll() is None
                assert time.monotonic() < deadline
                time.sleep(0.005)
            children = Path(f"/proc/{launcher.pid}/task/{launcher.pid}/children").read_text()
            yield launcher, [int(child) for child in children.split()]
        finally:
            launcher.terminate()


def assert_goes_on_as_if_unbroken(courant, ranks):
    (now,) = checkpoint_reader.numbers(courant.folder / "run.ckpt", "time")
    end = ("--to", now + 0.5)
    courant.on_ranks(ranks).run(WAVES, *end, "--resume", "run.ckpt", "--checkpoint", "run.ckpt")
    courant.run(WAVES, *end, "--checkpoint", "whole.ckpt", "--out", "whole")
    assert state(courant, "run.ckpt") == state(courant, "whole.ckpt")
    assert contents(courant, "waves.npy") == contents(courant, "whole/waves.npy")


def test_a_run_whose_rank_is_killed_resumes_on_another_number(courant):
    options = ("--checkpoint", "run.ckpt", "--checkpoint-every", "0.01")
    with launched(courant.on_ranks(3), *options) as (launcher, ranks):
        assert len(ranks) == 3
        os.kill(ranks[1], signal.SIGKILL)
        assert launcher.wait(SECONDS_ALLOWED) != 0
    assert_goes_on_as_if_unbroken(courant, 2)


@pytest.mark.parametrize(("chosen", "number"), [(slice(1, 2), signal.SIGINT), (slice(None), signal.SIGTERM)])
def test_a_signal_to_one_rank_or_to_all_gives_one_checkpoint(courant, monkeypatch, chosen, number):
    monkeypatch.setenv("COURANT_SPLIT", "1x2")
    with launched(courant.on_ranks(3), "--checkpoint", "run.ckpt") as (launcher, ranks):
        for rank in ranks[chosen]:
            os.kill(rank, number)
        said = launcher.communicate(timeout=SECONDS_ALLOWED)[1]
    assert launcher.returncode == 130
    assert (said.count("interrupted at t ="), said.count("add --resume run.ckpt")) == (1, 1), said
    assert "COURANT_SPLIT gives no more parts, so 1 of the 3 ranks will wait idle" in said
    monkeypatch.delenv("COURANT_SPLIT")
    assert_goes_on_as_if_unbroken(courant, 3)


def test_without_a_checkpoint_a_signal_to_one_rank_ends_all(courant):
    with launched(courant.on_ranks(2), "--stats") as (launcher, ranks):
        os.kill(ranks[1], signal.SIGTERM)
        said = launcher.communicate(timeout=SECONDS_ALLOWED)[1]
    assert (launcher.returncode, said.count("interrupted"), said.count("stats: steps")) == (130, 1, 1), said


def test_a_checkpoint_passes_between_one_process_and_a_split_in_two_axes(courant, monkeypatch):
    monkeypatch.setenv("COURANT_SPLIT", "2x2")
    courant.run(WAVES, "--checkpoint", "whole.ckpt", "--out", "whole")
    courant.run(WAVES, "--checkpoint", "run.ckpt", "--to", "0.25")
    again = ("--checkpoint", "run.ckpt", "--resume", "run.ckpt")
    said = courant.on_ranks(4).run(WAVES, *again, "--to", "0.5").stderr + courant.run(WAVES, *again).stderr
    assert "other code" not in said
    assert state(courant, "run.ckpt") == state(courant, "whole.ckpt")
    assert contents(courant, "waves.npy") == contents(courant, "whole/waves.npy")


def test_ranks_keep_what_a_run_until_steady_compares_with(courant):
    model = """
        option precision = single
        grid x in 0..1 cells 12, y in 0..1 cells 10
        field u = x*y
        dt(u) = laplacian(u)
        on boundary: u = exp(x + y*y)
        integrate to steady step 1/1024 with euler
    """
    courant.run(model, "--checkpoint", "one.ckpt")
    courant.on_ranks(2).run(model, "--checkpoint", "two.ckpt")
    one, two = (
        checkpoint_reader.numbers(courant.folder / name, "steady snapshot")
        for name in ("one.ckpt", "two.ckpt")
    )
    assert one == two
    assert len(set(one)) > 100


def test_a_checkpoint_that_cannot_be_written_ends_all_with_one_message(courant):
    in_the_way = WAVES.replace('"waves.npy"', '"run.ckpt/waves.npy"')
    said = courant.on_ranks(3).run(in_the_way, "--checkpoint", "run.ckpt", status=3).stderr
    assert said.count("error") == 1
    assert "cannot write the checkpoint 'run.ckpt': Is a directory" in said


def test_a_damaged_checkpoint_is_refused_once_and_changes_no_file(courant):
    courant.run(WAVES, "--checkpoint", "run.ckpt")
    frames, damaged = contents(courant, "waves.npy"), bytearray(contents(courant, "run.ckpt"))
    damaged[len(damaged) // 2] ^= 1
    (courant.folder / "run.ckpt").write_bytes(damaged)
    said = courant.on_ranks(2).run(WAVES, "--resume", "run.ckpt", "--to", "2", status=2).stderr
    assert said.count("error") == 1
    assert "checksum" in said
    assert contents(courant, "waves.npy") == frames

"""Videos play, whatever their names are and however the run ends."""

import json
import os
import resource
import signal
import subprocess

import numpy as np
import pytest
from PIL import Image

MODEL = """
    param name = "film"
    grid x in 0..1 cells 65, y in 0..1 cells 49
    field u = x + y/2
    dt(u) = 0.1
    integrate to 5 step 1
    every 1: draw u to "{name}.mp4" with image, viridis(range = 0..2)
    at end: draw u to "last.png" with image, viridis(range = 0..2)
"""
ENDLESS = """
    grid x in 0..1 cells 32, y in 0..1 cells 32
    field u = 0
    dt(u) = 1
    integrate to 1e9 step 1
    every 1: draw sin(u*u*x*y) to "film.mp4" with image
    at 100: print "under way"
"""


def probe(path):
    command = ["ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json", f"file:{path}"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["streams"][0]


def test_a_video_has_the_pixels_of_the_pictures(courant):
    name = "-y a:b %d $(touch c) 'q\" é"
    courant.run(MODEL, "--set", f"name={name}")
    path = courant.folder / f"{name}.mp4"
    assert {entry.name for entry in courant.folder.iterdir()} == {path.name, "last.png", "model.pde"}
    wanted = {"width": 66, "height": 50, "pix_fmt": "yuv420p", "r_frame_rate": "20/1", "nb_frames": "6"}
    assert wanted.items() <= probe(path).items()
    command = ["ffmpeg", "-v", "error", "-i", f"file:{path}", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    pixels = np.frombuffer(subprocess.run(command, capture_output=True, check=True).stdout, np.uint8)
    last = pixels.reshape(6, 50, 66, 3)[-1, :49, :65].astype(int)
    assert np.abs(last - np.asarray(Image.open(courant.folder / "last.png"))).mean() < 4


def test_ctrl_c_leaves_a_whole_video(courant):
    command = [courant.program, "run", courant.write(ENDLESS)]
    with subprocess.Popen(command, cwd=courant.folder, stdout=subprocess.PIPE, process_group=0) as run:
        run.stdout.readline()
        os.killpg(run.pid, signal.SIGINT)
    assert run.returncode == 130
    video = probe(courant.folder / "film.mp4")
    assert int(video["nb_read_frames"]) == int(video["nb_frames"]) >= 100


@pytest.mark.uncounted
def test_a_full_disk_leaves_the_earlier_seconds(courant):
    result = subprocess.run(
        [courant.program, "run", courant.write(ENDLESS)],
        cwd=courant.folder,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (40000, 40000)),
    )
    assert result.returncode == 3
    assert "cannot write 'film.mp4': ffmpeg failed: " in result.stderr
    assert "File too large" in result.stderr
    assert int(probe(courant.folder / "film.mp4")["nb_read_frames"]) >= 20


@pytest.mark.parametrize(
    ("script", "words"),
    [
        (None, "needs the program ffmpeg"),
        ("echo 'Unknown encoder' >&2; exit 1", "ffmpeg failed: Unknown encoder"),
        ("exit 7", "ffmpeg failed with status 7"),
        ("kill -KILL $$", "ffmpeg was ended by signal 9"),
        ("exit 0", "ffmpeg ended too soon"),
    ],
)
def test_trouble_with_ffmpeg_is_named(courant, monkeypatch, script, words):
    monkeypatch.setenv("PATH", str(courant.folder))
    if script:
        (courant.folder / courant.write(f"#!/bin/sh\n{script}\n", "ffmpeg")).chmod(0o755)
    result = courant.run(ENDLESS, status=3)
    assert words in result.stderr
    assert script or not result.stdout


def test_a_video_is_refused_with_checkpoints_before_anything_is_computed(courant):
    assert "film.mp4" in courant.run(MODEL, "--checkpoint", "run.ckpt", status=2).stderr
    assert not (courant.folder / "film.mp4").exists()

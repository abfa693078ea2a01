"""--checkpoint and --resume: what is continued, and what is refused."""

import fcntl
import resource
import shutil
import signal
import struct
import subprocess
from pathlib import Path

import checkpoint_reader
import pytest

KEPT = Path(__file__).resolve().parents[1] / "checkpoints"

MODEL = """
    param n = 12
    param rate = 1
    grid x in 0..1 cells n, y in 0..1 cells 9 periodic
    field u = random()
    var kicks = 0
    dt(u) = 1e-3*laplacian(u) - rate*u
    on boundary: u = 0
    integrate to 2 step 1/16
    at 0.25: kicks += 1
    at 1.5: kicks += 10
    when mean(u) < 0.3: kicks += 100
    every 0.25 {
      u += 0.01*random()
      save u to "u.nc"
      save kicks, m = mean(u) to "m.csv"
      draw u to "u.gif"
      draw m = mean(u) to "m.png"
    }
    save u to "last.csv"
    print "{kicks} {mean(u):.17g}"
"""
DECAY = "var a = 1\ndt(a) = -a\nintegrate to 1\n"


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def half_way(courant, *options):
    courant.run(MODEL, "--to", 1, "--checkpoint", "run.ckpt", "--out", "out", *options)
    return courant.folder / "run.ckpt"


def resume(courant, *options, status=0, model=MODEL):
    return courant.run(model, "--resume", "run.ckpt", "--out", "out", *options, status=status)


def test_a_run_that_is_extended_equals_an_unbroken_one(courant):
    printed = courant.run(MODEL, "--out", "whole").stdout
    half_way(courant)
    for _ in range(2):  # the second finds frames beyond the checkpoint
        assert resume(courant).stdout == printed
        assert files_in(courant.folder / "out") == files_in(courant.folder / "whole")


def test_it_moves_between_run_and_a_built_program(courant):
    printed = courant.run(MODEL, "--set", "n=20", "--out", "whole").stdout
    half_way(courant, "--set", "n=20")
    courant("build", "model.pde")
    result = subprocess.run(
        ["./model", "--set", "n=20", "--resume", "run.ckpt", "--out", "out"],
        cwd=courant.folder,
        capture_output=True,
        text=True,
        check=True,
    )
    assert (result.stdout, result.stderr) == (printed, "courant: note: resuming at t = 1\n")
    assert files_in(courant.folder / "out") == files_in(courant.folder / "whole")


def test_it_holds_the_fields_in_their_logical_order(courant):
    model = "grid x in 0..3 cells 3, y in 0..2 cells 2\nfield u = x + 10*y\nvar a = 7"
    courant.run(model, "--checkpoint", "run.ckpt")
    path = courant.folder / "run.ckpt"
    assert checkpoint_reader.numbers(path, "state u") == (5.5, 6.5, 7.5, 15.5, 16.5, 17.5)
    assert checkpoint_reader.numbers(path, "state a") == (7,)


DECAY = "param k = 1\nvar y = 1\ndt(y) = -k*y\nintegrate to 1 step 0.01 with rk4\n"


@pytest.mark.parametrize(
    ("first", "second", "exponent"),
    [
        (["--to", 0.505], [], "1"),
        (["--to", 0.5], ["--step", 0.004], "1"),
        (["--to", 0.5], ["--set", "k=3"], "2"),
        (["--to", 0.5], ["--method", "heun", "--step", 1e-5], "1"),
        ([], [], "1"),
    ],
)
def test_it_goes_on_with_other_settings(courant, first, second, exponent):
    model = f"{DECAY}at 1: expect y == exp(-{exponent}) within 1e-8\nprint t"
    courant.run(model, *first, "--checkpoint", "run.ckpt")
    assert resume(courant, *second, model=model).stdout == "1\n"


def test_a_stop_and_a_failed_expectation_are_remembered(courant):
    model = f"{DECAY}at 0.1: expect y == 0\nat 0.5: stop\nprint t"
    courant.run(model, "--checkpoint", "run.ckpt", status=1)
    result = resume(courant, model=model, status=1)
    assert result.stdout == "0.5\n"
    assert "the 'expect' on line 5 failed before" in result.stderr


def flip(data, index):
    return data[:index] + bytes([data[index] ^ 1]) + data[index + 1 :]


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda data: b"", "it is empty"),
        (lambda data: data[:10], "cut short"),
        (lambda data: data[:-1], "cut short"),
        (lambda data: data + b"\0", "damaged"),
        (lambda data: flip(data, len(data) // 2), "damaged"),
        (lambda data: flip(data, 12), "damaged"),
        (lambda data: data[:8] + struct.pack("<I", 2) + data[12:], "its format is 2"),
        (lambda data: b"t,u\n0,1\n", "not a checkpoint"),
    ],
)
def test_a_bad_checkpoint_is_refused_and_nothing_is_overwritten(courant, spoil, reason):
    path = half_way(courant)
    spoilt = spoil(path.read_bytes())
    path.write_bytes(spoilt)
    before = files_in(courant.folder / "out")
    assert reason in resume(courant, "--checkpoint", "new.ckpt", status=2).stderr
    resume(courant, "--checkpoint", "run.ckpt", status=2)
    assert (path.read_bytes(), files_in(courant.folder / "out")) == (spoilt, before)
    assert sorted(each.name for each in courant.folder.iterdir()) == ["model.pde", "out", "run.ckpt"]


def test_one_that_does_not_suit_the_run_is_refused(courant):
    half_way(courant, "--set", "rate=2")
    before = files_in(courant.folder / "out")
    for options, model, reason in [
        ([], MODEL, "made with --set rate=2; give that again"),
        (["--set", "rate=2"], MODEL.replace("1e-3", "2e-3"), "from another model"),
        (["--set", "rate=2", "--set", "n=13"], MODEL, "with 12 cells, and this run has 0..1 with 13"),
        (["--set", "rate=2", "--to", 0.5], MODEL, "it is at t = 1, and this run ends at 0.5"),
        (["--resume", "none.ckpt"], MODEL, "No such file"),
    ]:
        assert reason in resume(courant, *options, model=model, status=2).stderr
    assert files_in(courant.folder / "out") == before


@pytest.mark.parametrize("name", ["u.nc", "m.csv", "u.gif"])
def test_a_data_file_that_has_changed_is_refused(courant, name):
    half_way(courant)
    resume(courant)
    path = courant.folder / "out" / name
    whole = path.read_bytes()
    for spoilt, reason in [(whole[:20], "now has only 20"), (bytes(len(whole)), "has been changed since")]:
        path.write_bytes(spoilt)
        before = files_in(path.parent)
        assert reason in resume(courant, status=2).stderr
        assert files_in(path.parent) == before


def test_a_data_file_that_is_gone_starts_afresh(courant):
    half_way(courant)
    (courant.folder / "out/m.csv").unlink()
    assert "'m.csv' is no longer there" in resume(courant).stderr
    times = [line.split(",")[0] for line in (courant.folder / "out/m.csv").read_text().splitlines()]
    assert times == ["t", "1.25", "1.5", "1.75", "2"]


@pytest.mark.parametrize(
    ("options", "status", "reason"),
    [
        (["--checkpoint", "model.pde"], 2, "something else, and would be lost"),
        (["--checkpoint", "u.nc"], 2, "the ending of a data file"),
        (["--checkpoint", "model.pde/run.ckpt"], 3, "Not a directory"),
        (["--checkpoint", "."], 3, "Is a directory"),
        (["--checkpoint", "/dev/null"], 3, "not a plain file"),
        (["--checkpoint-every", 5], 2, "needs --checkpoint"),
        (["--checkpoint", "c", "--checkpoint-every", 0], 2, "seconds above 0"),
        (["--checkpoint", "c", "--sweep", "k=1,2"], 2, "holds one run"),
        (["--out", "model.pde/results"], 3, "Not a directory"),
    ],
)
def test_a_bad_path_is_found_before_the_run(courant, options, status, reason):
    result = courant.run(f'{DECAY}at start: print 1\nsave y to "y_{{steps}}.csv"', *options, status=status)
    assert reason in result.stderr
    assert result.stdout == ""


def test_it_is_written_through_a_link_to_a_file_yet_to_be_made(courant):
    (courant.folder / "scratch").mkdir()
    (courant.folder / "run.ckpt").symlink_to("scratch/real.ckpt")
    courant.run(DECAY, "--checkpoint", "run.ckpt")
    assert (courant.folder / "run.ckpt").is_symlink()
    courant.run(DECAY, "--resume", "scratch/real.ckpt")


def test_two_runs_do_not_write_one_at_once(courant):
    with (courant.folder / "run.ckpt.part").open("w") as other:
        other.write("half of another run's")
        other.flush()
        fcntl.flock(other, fcntl.LOCK_EX)
        assert "another run is writing it" in courant.run(DECAY, "--checkpoint", "run.ckpt", status=3).stderr
    assert (courant.folder / "run.ckpt.part").read_text() == "half of another run's"


@pytest.mark.uncounted
def test_a_full_disk_leaves_the_last_checkpoint_whole(courant):
    model = "grid x in 0..1 cells 4000\nfield u = x\ndt(u) = -u\nintegrate to 2 step 0.5"
    courant.run(model, "--to", 1, "--checkpoint", "run.ckpt")
    before = files_in(courant.folder)
    result = subprocess.run(
        [courant.program, "model.pde", "--resume", "run.ckpt", "--checkpoint", "run.ckpt"],
        cwd=courant.folder,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000)),
    )
    assert result.returncode == 3
    assert "cannot write the checkpoint 'run.ckpt': File too large" in result.stderr
    assert files_in(courant.folder) == before


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_writes_one(courant, number):
    model = "var y = 0\ndt(y) = 1\nintegrate to inf step 1 with euler\nat 1: print t\nprint y - t"
    command = [courant.program, courant.write(model), "--checkpoint", "run.ckpt"]
    with subprocess.Popen(
        command, cwd=courant.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        process.send_signal(number)
        said = process.communicate(timeout=300)[1]
    assert process.returncode == 130
    assert b"--resume run.ckpt" in said
    (time,) = checkpoint_reader.numbers(courant.folder / "run.ckpt", "time")
    assert time >= 1
    assert resume(courant, "--to", time + 5, model=model).stdout == "0\n"


def as_from_another_release(path):
    """Without the records that only the same code can use, and with one that this release does not know."""
    kept = list(checkpoint_reader.records(path))
    kept = kept[: [name for name, _, _ in kept].index("is exact")]
    kept = [(name, size, b"other\0" if name == "signature" else values) for name, size, values in kept]
    checkpoint_reader.write(path, [("novelty", 8, bytes(8)), *kept])


@pytest.mark.parametrize(
    "prepare", [lambda path: None, as_from_another_release], ids=["as kept", "state alone"]
)
def test_format_1_opens_whole(courant, prepare):
    shutil.copytree(KEPT, courant.folder, dirs_exist_ok=True)
    prepare(courant.folder / "format_1.ckpt")
    said = courant("run", "format_1.pde", "--resume", "format_1.ckpt").stderr
    assert "resuming at t = 0.5" in said
    assert "warning" not in said
    rows = (courant.folder / "format_1.csv").read_text().splitlines()[1:]
    assert [tuple(map(float, row.split(","))) for row in rows] == [(i / 8, i + 1) for i in range(9)]
    header = subprocess.run(
        ["ncdump", "-h", "format_1.nc"], cwd=courant.folder, capture_output=True, text=True
    )
    assert "(9 currently)" in header.stdout
    assert (courant.folder / "format_1.gif").read_bytes().count(b"\x21\xf9\x04") == 9


def forge(path, changes):
    """Gives records other bytes, under a right checksum."""
    kept = checkpoint_reader.records(path)
    checkpoint_reader.write(path, [(name, size, changes.get(name, values)) for name, size, values in kept])


@pytest.mark.parametrize("name", ["../y_1.csv", "y_/../../y_1.csv", "thesis.csv"])
def test_it_cannot_cut_a_file_that_the_model_does_not_write(courant, name):
    model = DECAY + 'at 0.2: save y to "y_{t:.2e}.csv"'
    courant.run(model, "--to", 0.5, "--checkpoint", "run.ckpt", "--out", "out")
    assert "warning" not in resume(courant, model=model).stderr
    (courant.folder / "out/y_").mkdir()
    victim = courant.folder / "out" / name
    victim.write_text("years of work\n")
    short_and_unsummed = {"file size": struct.pack("<d", 1), "file crc": bytes(8)}
    forge(courant.folder / "run.ckpt", {"file": name.encode() + b"\0", **short_and_unsummed})
    assert f"'{name}', which this run does not write" in resume(courant, model=model).stderr
    assert victim.read_text() == "years of work\n"


@pytest.mark.parametrize(("name", "value"), [("crossings step cap", "nan"), ("trigger due", "-inf")])
def test_a_senseless_number_does_not_hang_the_run(courant, name, value):
    model = "var y = 1\ndt(y) = cos(9*t)\nintegrate to 9 with dopri5\nwhen y < 0: stop\nprint t"
    courant.run(model, "--to", 0.5, "--checkpoint", "run.ckpt")
    forge(courant.folder / "run.ckpt", {name: struct.pack("<d", float(value))})
    assert resume(courant, model=model).stdout == "9\n"

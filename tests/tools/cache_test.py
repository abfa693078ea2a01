"""The cache of compiled models never changes what a run does."""

import os
import pty
import resource
import shutil
import stat
import subprocess

import pytest

MODEL = """
    param rate = 1
    var u = 1
    dt(u) = -rate*u
    integrate to 1 step 0.25 with euler
    print u
"""
ANSWER = "0.31640625\n"

WARNED = """
    grid x in 0..1 cells 8
    field u = x
    on boundary: u = 0
    print mean(u)
"""


def entries(cache):
    """Each file with its inode, which changes if it is written again."""
    return {path: path.stat().st_ino for path in cache.iterdir()}


def test_a_second_run_is_not_compiled(courant, cache):
    assert courant.run(MODEL).stdout == ANSWER
    kept = entries(cache)
    assert len(kept) == 1
    assert courant.run(MODEL, "--threads", 1, "--out", "elsewhere").stdout == ANSWER
    assert entries(cache) == kept


@pytest.mark.parametrize("options", ["--set rate=2", "--to 2", "--step 0.5", "--method rk4"])
def test_an_option_makes_another_model(courant, options):
    courant.run(MODEL)
    assert courant.run(MODEL, *options.split()).stdout != ANSWER
    assert courant.run(MODEL).stdout == ANSWER


def test_the_text_and_the_path_count(courant):
    assert courant.run("print 1").stdout == "1\n"
    assert courant.run("print 2").stdout == "2\n"
    for name in ["a.pde", "b.pde"]:
        assert name in courant("run", courant.write("var a = 1\nexpect a == 2", name), status=1).stderr


def test_an_import_is_judged_by_its_text(courant):
    courant.write('import "inner.pde"\nparam a = b', "outer.pde")
    inner = courant.folder / "inner.pde"
    for value in "121":
        inner.write_text(f"param b = {value}")
        os.utime(inner, (0, 0))
        assert courant.run('import "outer.pde"\nprint a').stdout == f"{value}\n"
    inner.unlink()
    assert "cannot import" in courant("run", "model.pde", status=2).stderr


def test_a_link_that_becomes_a_copy_is_another_module(courant):
    courant.write("param a = 1", "one.pde")
    other = courant.folder / "other.pde"
    other.symlink_to("one.pde")
    assert courant.run('import "one.pde"\nimport "other.pde"\nprint a').stderr == ""
    other.unlink()
    courant.write("param a = 1", "other.pde")
    assert "hides" in courant("run", "model.pde").stderr


def test_an_import_from_a_pipe_is_read_once(courant):
    courant.write('import "/dev/stdin"\nprint a')
    for value in "112":
        assert courant("run", "model.pde", stdin=f"param a = {value}").stdout == f"{value}\n"


def test_another_build_has_its_own_entries(courant, cache):
    notes = subprocess.run(["readelf", "-n", courant.program], capture_output=True, text=True, check=True)
    build_id = bytes.fromhex(notes.stdout.split("Build ID:")[1].split()[0])
    other = courant.folder / "other"
    other.write_bytes(courant.program.read_bytes().replace(build_id, build_id[::-1]))
    other.chmod(0o700)
    courant.run(MODEL)
    subprocess.run([other, "model.pde"], cwd=courant.folder, capture_output=True, check=True)
    other.unlink()
    assert len(entries(cache)) == 2


def test_warnings_are_shown_again_and_suit_the_terminal(courant, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    cold = courant.run(WARNED).stderr
    assert "warning: this condition has no effect" in cold
    assert courant.run(WARNED).stderr == cold
    screen, terminal = pty.openpty()
    with os.fdopen(screen, "rb"), os.fdopen(terminal, "wb"):
        subprocess.run([courant.program, "model.pde"], cwd=courant.folder, stderr=terminal, check=True)
        assert b"\x1b[1;35mwarning" in os.read(screen, 4096)


def flipped(data, index):
    changed = bytearray(data)
    changed[index] ^= 1
    return bytes(changed)


def test_a_damaged_entry_is_rebuilt(courant, cache):
    courant.run(MODEL)
    (entry,) = cache.iterdir()
    whole = entry.read_bytes()
    cut = [whole[:size] for size in [0, 7, 8, len(whole) // 2, -1]]
    changed = [flipped(whole, index) for index in [0, 8, len(whole) // 2, -1]]
    for damaged in [*cut, *changed, whole + b"\0", bytes(len(whole))]:
        entry.write_bytes(damaged)
        assert courant.run(MODEL).stdout == ANSWER
        assert entry.read_bytes() == whole


def test_an_entry_under_the_name_of_another_is_not_used(courant, cache):
    courant.run("print 1")
    (first,) = cache.iterdir()
    courant.run("print 2")
    (second,) = set(cache.iterdir()) - {first}
    shutil.copy(first, second)
    assert courant.run("print 2").stdout == "2\n"


def test_entries_are_private_and_one_that_others_could_change_is_replaced(courant, cache):
    courant.run(MODEL)
    (entry,) = cache.iterdir()
    assert stat.S_IMODE(cache.stat().st_mode) == 0o700
    entry.chmod(0o666)
    courant.run(MODEL)
    assert stat.S_IMODE(entry.stat().st_mode) == 0o600


def test_runs_at_once_share_an_entry(courant, cache):
    command = [courant.program, courant.write(MODEL)]
    runs = [subprocess.Popen(command, cwd=courant.folder, stdout=subprocess.PIPE) for _ in range(8)]
    assert {run.communicate()[0].decode() for run in runs} == {ANSWER}
    assert len(entries(cache)) == 1


def test_a_folder_that_cannot_be_made_is_no_error(courant, cache):
    cache.write_text("a file is in the way")
    result = courant.run(MODEL)
    assert (result.stdout, result.stderr) == (ANSWER, "")


@pytest.mark.uncounted
def test_a_limit_on_the_size_of_files_is_no_error(courant, cache):
    printed = subprocess.check_output(
        [courant.program, courant.write(MODEL)],
        cwd=courant.folder,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8, 8)),
    )
    assert printed.decode() == ANSWER
    assert not cache.exists()


@pytest.mark.parametrize(("count", "size", "left"), [(70, 0, 63), (3, 6 << 20, 2)])
def test_the_least_lately_used_make_room(courant, cache, count, size, left):
    courant.run(MODEL)
    (entry,) = cache.iterdir()
    entry.unlink()
    older = [cache / f"{entry.name[0]}{age:015x}.compiled" for age in range(count)]
    foreign = cache / f"{entry.name[0]}_notes.txt"
    for age, path in enumerate([*older, foreign]):
        path.touch(0o600)
        os.truncate(path, size)
        os.utime(path, (1000 - age, 1000 - age))
    courant.run(MODEL)
    assert set(cache.iterdir()) == {entry, foreign, *older[:left]}


def test_where_it_is(courant, monkeypatch):
    home = courant.folder / "home"
    home.mkdir()
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.setenv("COURANT_CACHE", "off")
    courant.run(MODEL)
    monkeypatch.delenv("COURANT_CACHE")
    courant("test", "model.pde")
    courant("check", "model.pde")
    assert {path.name for path in courant.folder.rglob("*")} == {"home", "model.pde"}
    courant.run(MODEL)
    assert len(entries(home / ".cache/courant")) == 1
    monkeypatch.setenv("XDG_CACHE_HOME", str(home / "caches"))
    courant.run(MODEL)
    assert len(entries(home / "caches/courant")) == 1

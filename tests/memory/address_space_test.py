"""Under any limit on its address space, a run gives its result or says that memory ran out."""

import signal
import subprocess

import pytest
from shims import HERE, IS_THOROUGH
from starving import NOT_LOADED, RUN_FAILED, files_in

pytestmark = pytest.mark.uncounted

MEGABYTE = 1 << 20
COUNT = 300 if IS_THOROUGH else 12


def under_limit(courant, size, *arguments):
    command = ["prlimit", f"--as={size}", courant.program, *arguments]
    done = subprocess.run(command, cwd=courant.folder, capture_output=True, text=True, timeout=60)
    files = files_in(courant.folder)
    for name in files:
        (courant.folder / name).unlink()
    return done.returncode, done.stdout, files, done.stderr


def least_size(is_enough, low, high):
    while high - low > MEGABYTE // 16:
        middle = (low + high) // 2
        low, high = (low, middle) if is_enough(middle) else (middle, high)
    return high


@pytest.mark.parametrize(
    "name", ["large", "netcdf", *(["poisson", "stiff", "particles"] if IS_THOROUGH else [])]
)
def test_any_limit(courant, monkeypatch, name):
    """The sizes run from the least at which the system can start the program, to the least that is enough."""
    monkeypatch.setenv("COURANT_CACHE", "off")
    ample = 1024 * MEGABYTE
    arguments = ["run", HERE / "models" / f"{name}.pde"]
    unlimited = under_limit(courant, ample, *arguments)[:3]
    assert unlimited[0] == 0

    def is_enough(size):
        *result, said = under_limit(courant, size, *arguments)
        if tuple(result) != unlimited:
            assert result[0] in (RUN_FAILED, NOT_LOADED), (size, said)
            assert "memory" in said, size
        return result[0] == 0

    low = least_size(lambda size: under_limit(courant, size, "--version")[0] in (0, RUN_FAILED), 0, ample)
    high = least_size(is_enough, low, ample)
    failures = [size for size in range(low, high, (high - low) // COUNT) if not is_enough(size)]
    assert failures


@pytest.mark.parametrize("number", [signal.SIGSEGV, signal.SIGABRT])
def test_no_other_crash_is_blamed_on_memory(courant, number):
    model = courant.write("var q = 0\ndt(q) = 1\nintegrate to inf step 1\nat start: print q")
    command = ["prlimit", "--core=0", courant.program, "run", model]
    with subprocess.Popen(command, cwd=courant.folder, stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            process.send_signal(number)
            assert process.wait(60) == -number
        finally:
            process.kill()

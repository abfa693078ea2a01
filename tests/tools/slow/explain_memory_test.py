"""The memory that `courant explain` states, against that of real runs."""

import re
import subprocess
import sys

import pytest

# A process starts with its parent's peak, so a small one stands between it and pytest.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def resident_bytes(courant, *arguments):
    command = [sys.executable, "-S", "-c", MEASURE, courant.program, *arguments]
    return 1024 * int(subprocess.run(command, cwd=courant.folder, capture_output=True, check=True).stdout)


@pytest.mark.parametrize("method", ["step 1e-9 with euler", "step 1e-9 with rk4", "with bs3"])
def test_the_memory_is_what_a_run_takes(courant, method):
    model = f"""param n = 2048
grid x in 0..1 cells n periodic, y in 0..1 cells n periodic
field u = sin(2*pi*x)
dt(u) = laplacian(u)
integrate to 3e-9 {method}
"""
    said = 1e6 * float(re.search(r"arrays +(\S+) MB", courant("explain", courant.write(model)).stdout)[1])
    small = resident_bytes(courant, "run", "model.pde", "--set", "n=256")
    assert resident_bytes(courant, "run", "model.pde") - small == pytest.approx(said, rel=0.15)

"""The memory that `courant explain` states, against that of real runs."""

import os
import re
import subprocess

import pytest


def resident_bytes(courant, *arguments):
    process = subprocess.Popen([courant.program, *arguments], cwd=courant.folder, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    assert status == 0
    return 1024 * usage.ru_maxrss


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

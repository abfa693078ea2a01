"""How each program is run and timed. Every run is a process of its own."""

import os
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from workloads import FOLDER, NOISE, Workload


@dataclass(frozen=True)
class Process:
    printed: str
    said: str  # on standard error
    seconds: float
    peak_bytes: int


def run_process(command: list[str], stdin: str = "") -> Process:
    start = time.perf_counter()
    with (
        tempfile.TemporaryFile("w+") as messages,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=messages, text=True) as process,
    ):
        assert process.stdin is not None
        assert process.stdout is not None
        process.stdin.write(stdin)
        process.stdin.close()
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        messages.seek(0)
        said = messages.read()
    if status != 0:
        sys.exit(f"{said}bench: this failed: {' '.join(command)}")
    return Process(printed, said, seconds, usage.ru_maxrss * 1024)


@dataclass(frozen=True)
class Peer:
    """A program that takes WORKLOAD N COUNT, and prints the seconds of its steps and then its answer."""

    name: str
    command: list[str]
    tunings: tuple[tuple[str, ...], ...] = ((),)  # further arguments; a peer is credited with its best

    def run(self, workload: Workload, count: int, tuning: tuple[str, ...]) -> tuple[float, float]:
        command = [*self.command, workload.name, str(workload.n), str(count), *tuning]
        seconds, answer = run_process(command).printed.split()
        return float(seconds), float(answer)


def peers(build: Path) -> list[Peer]:
    devito_tunings = (("plain",), ("blocked",), ("blocked-static",))
    return [
        Peer("Devito", [sys.executable, str(FOLDER / "devito_peer.py")], devito_tunings),
        Peer("plain C", [str(build / "tests/bench/plain_loop")]),
    ]


@dataclass(frozen=True)
class Courant:
    program: Path
    threads: int

    def run(self, model: Path | str, stdin: str = "", out: Path = Path(), **params: float) -> Process:
        command = [str(self.program), "run", str(model), "--quiet", "--stats", f"--threads={self.threads}", f"--out={out}"]
        return run_process(command + [f"--set={name}={value}" for name, value in params.items()], stdin)

    def compile(self, model: Path, n: int) -> Process:
        return run_process([str(self.program), "check", str(model), "--object", os.devnull, f"--set=n={n}"])

    def answer(self, workload: Workload, count: int) -> float:
        """The answer from the peers' start, to every digit."""
        text = workload.model.read_text().replace("random()", NOISE.format(i="floor(x)", j="floor(y)"))
        text = re.sub(r"^print (.*)", r'print "{\1:.17g}"', text, flags=re.MULTILINE)
        return float(self.run("-", text, n=workload.n, count=count).printed)

"""How each program is run and timed. Every run is a process of its own."""

import itertools
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Protocol

from workloads import (
    FOLDER,
    GRAY_SCOTT,
    HEAT,
    I_PER_DRAW,
    I_PER_PLANE,
    J_PER_PLANE,
    NOISE,
    NOISE_PERIOD,
    SHORT_RUN,
    Model,
    Workload,
)

# Courant and the plain loop ask for huge pages themselves; this gives them to the others.
HUGE_PAGES = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}

# Through shared memory, on the cores that the benchmark has.
MPIRUN = [
    "mpirun",
    "--allow-run-as-root",
    "--oversubscribe",
    "--bind-to",
    "none",
    "--mca",
    "btl",
    "self,vader",
]


@dataclass(frozen=True)
class Process:
    printed: str
    said: str  # on standard error
    seconds: float
    peak_bytes: int
    cpu_seconds: float = 0


def run_process(command: list[str], stdin: str = "", settings: dict[str, str] | None = None) -> Process:
    start = time.perf_counter()
    with (
        tempfile.TemporaryFile("w+") as messages,
        subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=messages,
            text=True,
            env=os.environ | (settings or {}),
        ) as process,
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
    return Process(printed, said, seconds, usage.ru_maxrss * 1024, usage.ru_utime + usage.ru_stime)


@dataclass(frozen=True)
class Trial:
    """How a peer did with one of its tunings."""

    tuning: str
    answer: float  # after the workload's checked steps
    step_seconds: list[float]  # in each repeat


class Peer(Protocol):
    @property
    def name(self) -> str: ...

    def trials(self, workload: Workload) -> list[Trial]:
        """One for each tuning; none if the peer cannot express the workload."""


@dataclass(frozen=True)
class PythonPeer:
    name: str
    script: str
    repeats: int
    seconds: float  # of stepping, for each repeat

    def command(self, workload: Workload) -> list[str]:
        arguments = (workload.model.name, workload.n, workload.checked_steps, self.repeats, self.seconds)
        return [sys.executable, str(FOLDER / self.script), *map(str, arguments)]

    def trials(self, workload: Workload) -> list[Trial]:
        return read_trials(run_process(self.command(workload), settings=HUGE_PAGES).printed)


def read_trials(printed: str) -> list[Trial]:
    return [Trial(**json.loads(line)) for line in printed.splitlines()]


class PyPde:
    """Compiles for all its workloads at the outset, one on each core. The processes then wait their turn."""

    name = "py-pde"

    def __init__(self, workloads: list[Workload], repeats: int, seconds: float) -> None:
        self.script = PythonPeer(self.name, "py_pde_peer.py", repeats, seconds)
        planar = [workload for workload in workloads if workload.model.axes == 2]
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            self.waiting = dict(zip(planar, pool.map(self.compiled, planar), strict=True))

    def compiled(self, workload: Workload) -> subprocess.Popen[str]:
        # Bound threads would have every process compile on the first core.
        environment = os.environ | HUGE_PAGES | {"OMP_PROC_BIND": "false"}
        process = subprocess.Popen(
            self.script.command(workload),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=environment,
        )
        assert process.stdout is not None
        if not process.stdout.readline():
            sys.exit(f"bench: py-pde could not compile {workload.label}")
        return process

    def trials(self, workload: Workload) -> list[Trial]:
        if workload not in self.waiting:
            return []
        process = self.waiting.pop(workload)
        printed, _ = process.communicate("\n")
        if process.returncode != 0:
            sys.exit(f"bench: py-pde failed on {workload.label}")
        return read_trials(printed)


@dataclass(frozen=True)
class PlainLoop:
    program: Path
    repeats: int
    name: str = "plain C"

    def run(self, workload: Workload, steps: int) -> tuple[float, float]:
        command = [str(self.program), workload.model.name, str(workload.n), str(steps)]
        seconds, answer = run_process(command).printed.split()
        return float(seconds) / steps, float(answer)

    def trials(self, workload: Workload) -> list[Trial]:
        if workload.model not in (HEAT, GRAY_SCOTT):
            return []
        _, answer = self.run(workload, workload.checked_steps)
        step_seconds = [self.run(workload, workload.timed_steps // 4)[0] for _ in range(self.repeats)]
        return [Trial("one sweep", answer, step_seconds)]


def tools(workloads: list[Workload], repeats: int, seconds: float) -> list[Peer]:
    return [
        PythonPeer("Devito", "devito_peer.py", repeats, seconds),
        PythonPeer("pystencils", "pystencils_peer.py", repeats, seconds),
        PyPde(workloads, repeats, seconds),
    ]


def with_peers_start(model: Model) -> str:
    """The model's text with noise that the peers can repeat, and with every digit of its answer."""
    draws = itertools.count()

    def noise(_: re.Match[str]) -> str:
        if model.axes == 2:
            return NOISE.format(i="floor(x)", j="floor(y)")
        return NOISE.format(
            i=f"((floor(x) + {I_PER_PLANE}*floor(z) + {I_PER_DRAW * next(draws)}) % {NOISE_PERIOD})",
            j=f"((floor(y) + {J_PER_PLANE}*floor(z)) % {NOISE_PERIOD})",
        )

    text = re.sub(r"random\(\)", noise, model.path.read_text())
    return re.sub(r"^print (.*)", r'print "{\1:.17g}"', text, flags=re.MULTILINE)


@dataclass(frozen=True)
class Stepping:
    """What Courant takes for a workload."""

    step_seconds: float
    peak_bytes: int


@dataclass(frozen=True)
class Courant:
    program: Path
    threads: int
    cache: str = "off"  # or the folder for compiled models
    device: str | None = None  # for OpenCL
    ranks: int = 1

    def run(self, model: Path | str, stdin: str = "", out: Path = Path(), **params: float) -> Process:
        options = ["--quiet", "--stats", f"--threads={self.threads}", f"--out={out}"]
        options += [f"--device={self.device}"] if self.device else []
        settings = [f"--set={name}={value}" for name, value in params.items()]
        return self.call(["run", str(model), *options, *settings], stdin)

    def compile(self, model: Path, n: int) -> Process:
        return self.call(["check", str(model), "--object", os.devnull, f"--set=n={n}"])

    def call(self, arguments: list[str], stdin: str = "") -> Process:
        settings = {"COURANT_CACHE": self.cache, "POCL_MAX_PTHREAD_COUNT": str(self.threads)}
        launcher = [*MPIRUN, "-n", str(self.ranks)] if self.ranks > 1 else []
        return run_process([*launcher, str(self.program), *arguments], stdin, settings)

    def answer(self, workload: Workload) -> float:
        text = with_peers_start(workload.model)
        return float(self.run("-", text, n=workload.n, count=workload.checked_steps).printed)

    def long_run(self, workload: Workload) -> Process:
        return self.run(workload.model.path, n=workload.n, count=SHORT_RUN + workload.timed_steps)

    def stepping(self, workload: Workload, repeats: int) -> Stepping:
        """The steps cost the difference between a long run and a short one, which share all else."""
        short: list[Process] = []
        long: list[Process] = []
        for _ in range(repeats):
            short.append(self.run(workload.model.path, n=workload.n, count=SHORT_RUN))
            long.append(self.long_run(workload))
        seconds = median(run.seconds for run in long) - median(run.seconds for run in short)
        return Stepping(seconds / workload.timed_steps, max(run.peak_bytes for run in long))

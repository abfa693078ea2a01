"""Runs a command once for each place at which it allocates, with that allocation failing: see starve.c."""

import os
import subprocess
from bisect import bisect
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

SECONDS_ALLOWED = 60  # only so that a hang ends
RUN_FAILED, NOT_LOADED = 3, 127
C_LIBRARY = ("libc.so", "ld-linux")
FRAMES_TOLD_APART = 3  # of those above the C library's, so that each user of an allocating helper counts
NO_FAILURE = {"STARVE_COUNT": str(2**60)}
SCRIBBLING = {"MALLOC_PERTURB_": "165"}  # over what is freed or not yet set, so that its use shows
LAST_RESORT = "unable to end in good order"
UNCHECKED_IN_GSL = {"bsimp_alloc", "gsl_linalg_LU_decomp"}

Files = dict[str, bytes]
Ending = tuple[int, str, str]  # the status, and what came on standard output and standard error
Performer = Callable[[list[str], Path, dict[str, str]], Ending]


@cache
def functions_of(program: Path) -> tuple[list[int], list[str]]:
    table = subprocess.check_output(["nm", "--numeric-sort", "--defined-only", program], text=True)
    rows = [row.split() for row in table.splitlines()]
    return [int(row[0], 16) for row in rows], [row[2] for row in rows]


@dataclass(frozen=True)
class Allocation:
    caller: str
    count: str
    frames: tuple[str, ...]
    program: Path

    def function(self, frame: str) -> str:
        """Its name if it is in the program, and otherwise that of its library."""
        library, _, offset = frame.rpartition("+")
        starts, names = functions_of(self.program)
        return library or names[bisect(starts, int(offset, 16) - 1) - 1]

    @property
    def depth(self) -> int:
        """How many of its innermost frames are the C library's."""
        return next((i for i, frame in enumerate(self.frames) if not frame.startswith(C_LIBRARY)), 0)

    @property
    def place(self) -> tuple[str, ...]:
        return (self.program.name, self.frames[0], *self.frames[self.depth : self.depth + FRAMES_TOLD_APART])

    @property
    def owner(self) -> str:
        """`program`, which has GSL and the other static libraries in it; `LLVM`; or a shared library."""
        if library := self.frames[self.depth].rpartition("+")[0]:
            return library
        names = map(self.function, self.frames)
        return "LLVM" if any(name.startswith(("_Z", "_GLOBAL__")) for name in names) else "program"

    @property
    def is_foreign(self) -> bool:
        return self.owner not in ("program", "LLVM")

    @property
    def is_in_loading(self) -> bool:
        return any(frame.startswith("ld-linux") for frame in self.frames)

    def __str__(self) -> str:
        return " < ".join(map(self.function, self.frames[max(0, self.depth - 1) : self.depth + 5]))


@dataclass(frozen=True)
class Outcome:
    status: int | None  # None after a hang
    printed: list[str]
    said: str
    files: Files
    allocations: list[Allocation]

    def blames_memory(self) -> bool:
        return "memory" in (self.said + "".join(self.printed)).lower()


def files_in(folder: Path) -> Files:
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def unattended(command: list[str], folder: Path, variables: dict[str, str]) -> Ending:
    done = subprocess.run(
        command, cwd=folder, env=variables, input=b"", capture_output=True, timeout=SECONDS_ALLOWED
    )
    return done.returncode, done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace")


@dataclass
class Trial:
    """A command, and the folder that it starts from each time."""

    shim: Path
    folder: Path
    command: list[str]
    perform: Performer = unattended
    statuses: Collection[int] = (RUN_FAILED,)  # that may come with a message about memory
    optional: tuple[str, ...] = ()  # beginnings of names: files that may come out otherwise, and do no harm
    excuses: tuple[str, ...] = ()  # parts of lines that may be printed in place of what could not be found
    warms_cache: bool = False
    before: Files = field(init=False)
    unfailed: Outcome = field(init=False)
    failures: list[Allocation] = field(default_factory=list)  # that were really made to happen

    def __post_init__(self) -> None:
        self.before = files_in(self.folder)
        if self.warms_cache:
            self.run(NO_FAILURE)
            self.restore()
        self.unfailed = self.run({})
        self.restore()
        assert self.unfailed.allocations, "the shim was not loaded"

    def restore(self) -> None:
        now = files_in(self.folder)
        for name in now.keys() - self.before.keys():
            (self.folder / name).unlink()
        for name, content in self.before.items():
            if now.get(name) != content:
                (self.folder / name).write_bytes(content)

    def run(self, orders: dict[str, str]) -> Outcome:
        log = self.folder.with_name(self.folder.name + ".log")
        log.write_text("")
        variables = os.environ | SCRIBBLING | {"LD_PRELOAD": str(self.shim), "STARVE_LOG": str(log)} | orders
        status: int | None
        try:
            status, printed, said = self.perform(self.command, self.folder, variables)
        except (subprocess.TimeoutExpired, TimeoutError):
            status, printed, said = None, "", ""
        rows = [row.split() for row in log.read_text().splitlines()]
        allocations = [Allocation(row[0], row[1], tuple(row[2:]), Path(self.command[0])) for row in rows]
        return Outcome(status, printed.splitlines(), said, files_in(self.folder), allocations)

    def changes_in(self, outcome: Outcome) -> list[str]:
        """The files that are not as the command leaves them with enough memory."""
        wanted, found = self.unfailed.files, outcome.files
        return sorted(name for name in wanted | found if wanted.get(name) != found.get(name))

    def difference_in(self, outcome: Outcome) -> str | None:
        unfailed = self.unfailed
        if outcome.status != unfailed.status:
            return f"status {outcome.status}"
        if wrong := [name for name in self.changes_in(outcome) if not name.startswith(self.optional)]:
            return f"{wrong} differ"
        if outcome.printed != unfailed.printed:
            return f"it printed {[line[:200] for line in outcome.printed if line not in unfailed.printed]}"
        return None if outcome.said == unfailed.said or "memory" in outcome.said else "it said something else"

    def harm_in(self, outcome: Outcome) -> str | None:
        """A file that was there is as it was or should become; or else the next run makes it so."""
        new = outcome.files.keys() - self.unfailed.files.keys() - self.before.keys()
        if strays := sorted(name for name in new if not name.startswith(self.optional)):
            return f"it left {strays}"
        at_risk = (
            name for name in self.changes_in(outcome) if name in self.before or name.startswith("cache/")
        )
        if any(outcome.files.get(name) != self.before.get(name) for name in at_risk):
            difference = self.difference_in(self.run(NO_FAILURE))
            return difference and f"it spoilt a file: in the next run, {difference}"
        return None

    def fault_in(self, outcome: Outcome, allocation: Allocation) -> str | None:
        """It must do as with enough memory; or say why not, print nothing false and spoil nothing."""
        if outcome.status is None or outcome.status < 0:
            return f"signal {-outcome.status}" if outcome.status else "a hang"
        if outcome.status == NOT_LOADED and outcome.blames_memory() and self.loads_libraries():
            return self.harm_in(outcome)  # the loader itself has given up
        if outcome.status not in self.statuses or not outcome.blames_memory():
            return self.difference_in(outcome) or self.harm_in(outcome)
        new_lines = [line for line in outcome.printed if line not in self.unfailed.printed]
        if false := [
            line[:200] for line in new_lines if not any(part in line for part in ("memory", *self.excuses))
        ]:
            return f"it printed {false}"
        return self.harm_in(outcome)

    def fail(self, allocation: Allocation, for_good: bool) -> str | None:
        """Gives a fault, if there is one."""
        orders = {"STARVE_CALLER": allocation.caller, "STARVE_COUNT": allocation.count}
        outcome = self.run(orders | ({"STARVE_FOR_GOOD": "1"} if for_good else {}))
        self.failures += outcome.allocations
        fault = self.fault_in(outcome, allocation)
        if LAST_RESORT in outcome.said and not self.may_crash(allocation, for_good):
            fault = "a crash"
        if outcome.status and allocation.is_foreign and (allocation.is_in_loading or not for_good):
            fault = self.harm_in(outcome) if fault else None  # how such a library fails is not ours to choose
        self.restore()
        manner = "for good" if for_good else "once"
        return fault and f"{fault}, when this failed {manner}: {allocation}\n{outcome.said[-400:]}"

    def loads_libraries(self) -> bool:
        return any(allocation.is_in_loading for allocation in self.unfailed.allocations)

    def may_crash(self, allocation: Allocation, for_good: bool) -> bool:
        """Only libraries are excused a crash, and only if it is caught."""
        suspects = self.unfailed.allocations if for_good else [allocation]
        return any(
            suspect.is_foreign or UNCHECKED_IN_GSL.intersection(map(suspect.function, suspect.frames))
            for suspect in suspects
        )

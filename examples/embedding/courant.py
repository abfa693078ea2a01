"""A model that `courant build --lib` has made, as a Python object. It needs only NumPy."""

import ctypes
import re
from pathlib import Path
from types import TracebackType

import numpy as np
from numpy.typing import ArrayLike, NDArray

NAME, SIZE, DOUBLE = ctypes.c_char_p, ctypes.c_size_t, ctypes.c_double
VALUES = np.ctypeslib.ndpointer(np.float64, flags="C_CONTIGUOUS")
SHAPE = SIZE * 3

# What each function of courant.h takes after the run.
ARGUMENTS: dict[str, list[type]] = {
    "set": [NAME, DOUBLE],
    "configure": [NAME, NAME],
    "advance_to": [DOUBLE],
    "advance": [ctypes.c_int64],
    "shape": [NAME, ctypes.POINTER(ctypes.c_int), SHAPE],
    "read": [NAME, VALUES, SIZE],
    "write": [NAME, VALUES, SIZE],
    "time": [],
    "has_ended": [],
    "error": [],
    "destroy": [],
}


def program_function(library: Path) -> str:
    name = re.sub(rb"\W", b"_", library.stem.removeprefix("lib").encode()).decode()
    return f"{'model_' if name[:1].isdigit() else ''}{name}_program"


class CourantError(RuntimeError):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class Run:
    """`run["u"]` is a copy of a field, var, param, axis or a set's ends; assigning writes a field or var."""

    def __init__(self, library: str | Path, **params: float) -> None:
        path = Path(library).resolve()
        self._library = ctypes.CDLL(str(path))
        for name, arguments in ARGUMENTS.items():
            getattr(self._library, f"courant_{name}").argtypes = [ctypes.c_void_p, *arguments]
        self._library.courant_time.restype = DOUBLE
        self._library.courant_error.restype = ctypes.c_char_p
        program = getattr(self._library, program_function(path))
        program.restype = self._library.courant_create.restype = ctypes.c_void_p
        self._run = self._library.courant_create(ctypes.c_void_p(program()))
        if not self._run:
            raise MemoryError
        self.set(**params)

    def _call(self, function: str, *arguments: object) -> None:
        encoded = (each.encode() if isinstance(each, str) else each for each in arguments)
        status = getattr(self._library, f"courant_{function}")(self._run, *encoded)
        if status:
            raise CourantError(status, self._library.courant_error(self._run).decode())

    def set(self, **params: float) -> None:
        for name, value in params.items():
            self._call("set", name, value)

    def configure(self, option: str, value: object) -> None:
        self._call("configure", option, str(value))

    def advance_to(self, time: float) -> None:
        self._call("advance_to", time)

    def advance(self, steps: int) -> None:
        self._call("advance", steps)

    @property
    def time(self) -> float:
        return float(self._library.courant_time(self._run))

    @property
    def has_ended(self) -> bool:
        return bool(self._library.courant_has_ended(self._run))

    def shape(self, name: str) -> tuple[int, ...]:
        rank, lengths = ctypes.c_int(), SHAPE()
        self._call("shape", name, ctypes.byref(rank), lengths)
        return tuple(lengths[: rank.value])

    def __getitem__(self, name: str) -> NDArray[np.float64]:
        values = np.empty(self.shape(name))
        self._call("read", name, values, values.size)
        return values

    def __setitem__(self, name: str, values: ArrayLike) -> None:
        whole = np.array(np.broadcast_to(values, self.shape(name)), dtype=np.float64, order="C")
        self._call("write", name, whole, whole.size)

    def close(self) -> None:
        run, self._run = self._run, None
        status = self._library.courant_destroy(run)
        if status:
            raise CourantError(status, "the run had failed, or its files could not be finished")

    def __enter__(self) -> "Run":
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        try:
            self.close()
        except CourantError:
            if error is None:  # else the first failure says more
                raise

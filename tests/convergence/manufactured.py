"""Measures orders by the method of manufactured solutions.

A problem is a model with gaps. Each field is given a smooth solution, and SymPy fills each `...` with what
makes that solution exact:

    field u = number                      # or `vector`, or a formula; `on faces` and `var` as usual
    let J = -k*grad(u)                    # k is a positive coefficient, and wind a vector, that both vary
    dt(u) = -div(J) + ...
    on x.min, x.max: dot(J, normal) = ... # several conditions are separated by `;`
    check dx(u)                           # measures that error; without any, those of the states

Many problems share one model, so that they are compiled once. It is run with n cells and with 2n.
"""

import math
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from textwrap import dedent

import pytest
import sympy as sp
from geometries import t

SLACK = 0.3  # how far a measured order may fall under the promised one

# A case that docs/numerics.md lists among the limits. Mending it makes the test fail until this is removed.
KNOWN_LIMIT = pytest.mark.xfail(reason="a known limit", raises=AssertionError, strict=True)


@dataclass(frozen=True)
class Problem:
    label: str
    text: str
    order: int | None = None  # the most that is promised, if that may be less than the grid's
    # Undamped centred schemes are stable in the root mean square, but not in the largest error.
    is_undamped: bool = False


def written(value):
    if isinstance(value, sp.MatrixBase):
        return "[" + ", ".join(map(written, value)) + "]"
    return sp.sstr(value, order="none")


@cache
def vocabulary(geometry):
    """What the language's names mean in the continuum."""

    def derivative(letters):
        return lambda f: f.diff(*(axes[letter] for letter in letters))

    def carried(f, v, scheme=None):
        return f * v.T if isinstance(f, sp.MatrixBase) else f * v

    axes = {str(axis): axis for axis in geometry.axes}
    derivatives = ["x", "xx", "xxx", "xxxx", "y", "yy", "z", "xy", "xxyy", "xyy", "xxy", "yyy", "r", "rr"]
    return {
        **axes,
        **{f"d{letters}": derivative(letters) for letters in derivatives},
        **{name: getattr(geometry, name) for name in ("grad", "div", "curl", "laplacian")},
        **{name: getattr(sp, name) for name in ("sin", "cos", "exp", "transpose")},
        **dict.fromkeys(("centered", "upwind1", "upwind3", "weno5")),
        "t": t,
        "dt": lambda f: f.diff(t),
        "dtt": lambda f: f.diff(t, 2),
        "dot": lambda a, b: a.dot(b),
        "integral": geometry.integral,
        "harmonic": lambda k: k,
        "advect": lambda f, v, scheme=None: geometry.along(f, v),
        "upwind": carried,
        "flux": lambda physical, q, speed, scheme=None: physical,
        "k": geometry.number(5).subs(t, 0) / 2,
        "wind": geometry.vector(3).subs(t, 0),
    }


class Filler:
    """Turns one problem into lines of a model."""

    def __init__(self, geometry, problem, suffix, in_mean=False):
        self.geometry, self.in_mean = geometry, in_mean or problem.is_undamped
        self.meanings = dict(vocabulary(geometry))
        self.declared, self.states, self.checks, self.lines = [], [], [], []
        for line in dedent(problem.text).strip().splitlines():
            keyword = re.match(r"\w+", line)[0]
            getattr(self, f"_{keyword}")(line)
        self.checks = self.checks or self.states
        errors = [f'print "{problem.label}: {check} | {{{self._error(check)}:.6e}}"' for check in self.checks]
        own = re.compile(rf"(?<![\w.])({'|'.join(self.declared)})\b(?![^|\n]*\| )")
        self.text = own.sub(rf"\1_{suffix}", "\n".join(self.lines + errors))

    def exact(self, text, **more):
        if over := re.search(r"over = (\w+\.\w+)", text):
            text, more = text.replace(over[1], f"'{over[1]}'"), self._on_wall(over[1]) | more
        value = eval(text.replace("^", "**"), {**self.meanings, **more})
        return sp.Matrix(value) if isinstance(value, list) else value

    def _on_wall(self, wall):
        normal = self.geometry.normal(wall)
        return {"normal": normal, "dn": lambda f: self.geometry.along(f, normal)}

    def _norm(self, error):
        if self.checks is not self.states or not self.in_mean:
            return f"max(abs({error}))"
        return f"sqrt(sum(({error})^2)/sum(1 + 0*({error})))"

    def _error(self, check):
        exact = self.exact(check)
        if not isinstance(exact, sp.MatrixBase):
            return self._norm(f"{check} - ({written(exact)})")
        indices = [f"{i}, {j}" if exact.cols > 1 else i for i in range(exact.rows) for j in range(exact.cols)]
        parts = [
            self._norm(f"({check})[{i}] - ({written(part)})") for i, part in zip(indices, exact, strict=True)
        ]
        return f"max(0, {', '.join(parts)})"

    def _declare(self, name, value):
        self.declared.append(name)
        self.meanings[name] = value

    def _field(self, line):
        head, solution = line.split(" = ")
        name, seed = head.split()[1], len(self.states)
        is_made = solution in ("number", "vector")
        self._declare(name, getattr(self.geometry, solution)(seed) if is_made else self.exact(solution))
        self.states.append(name)
        self.lines.append(f"{head} = {written(self.meanings[name])}")

    _var = _field

    def _let(self, line):
        name, definition = line.removeprefix("let ").split(" = ", 1)
        self._declare(name, self.exact(definition))
        self.lines.append(line)

    def _dt(self, line):
        left, right = line.removesuffix(" + ...").split(" = ", 1)
        self.lines.append(f"{left} = {right} + ({written(self.exact(left) - self.exact(right))})")

    def _dtt(self, line):
        self._dt(line)
        velocity = line.split(" = ")[0].replace("dtt", "dt")
        self.lines.append(f"at start: {velocity} = {written(self.exact(velocity))}")

    def _on(self, line):
        walls, where, conditions = re.fullmatch(r"on (.*?)( where .*)?: (.*)", line).groups("")
        ends = [wall for wall in self.geometry.walls if wall != "hole"]
        walls = walls.replace("boundary", ", ".join(self.geometry.walls)).replace("walls", ", ".join(ends))
        for wall in filter(None, walls.split(", ")):
            there = self._on_wall(wall)
            lefts = [condition.removesuffix(" = ...") for condition in conditions.split("; ")]
            block = "; ".join(f"{left} = {written(self.exact(left, **there))}" for left in lefts)
            self.lines.append(f"on {wall}{where} {{ {block} }}")

    def _check(self, line):
        self.checks.append(line.removeprefix("check "))


@cache
def filled(geometry, problem, suffix, in_mean):
    """The same text serves each order, and SymPy takes longer over it than the runs do."""
    return Filler(geometry, problem, suffix, in_mean).text + "\n"


def preamble(geometry, order):
    lines = [f"param n = {geometry.cells}", f"option order = {order}", f"grid {geometry.text}"]
    if geometry.level is not None:
        lines.append(f"exclude hole where {written(geometry.level)} > 0")
    return "\n".join(lines) + "\n"


def errors_of(courant, model, settings, warning=None):
    """Runs a model that prints lines of `label | error`, once for each setting.

    It must draw no warning but the one that is given, and must draw that.
    """

    def run(setting):
        result = courant("run", name, "--threads", 1, "--set", setting)
        warnings = [line for line in result.stderr.splitlines() if "warning" in line]
        assert bool(warnings) == bool(warning), result.stderr
        assert all(warning in line for line in warnings), result.stderr
        rows = (line.rsplit(" | ", 1) for line in result.stdout.splitlines())
        return {label: float(error) for label, error in rows}

    name = courant.write(model)
    with ThreadPoolExecutor() as pool:
        return list(pool.map(run, settings))


def shortfalls_of(coarse, fine, promised, refinement):
    """`promised` gives the order for each label."""
    assert coarse
    shortfalls = {}
    for label, error in coarse.items():
        order = math.log(error / fine[label], refinement)
        row = f"{label}: {error:.2e} then {fine[label]:.2e} is order {order:.2f} of {promised(label)}"
        print(row)
        if not order >= promised(label) - SLACK:
            shortfalls[label] = row
    return shortfalls


def assert_orders(coarse, fine, promised, refinement=2):
    shortfalls = shortfalls_of(coarse, fine, promised, refinement)
    assert not shortfalls, "\n".join(shortfalls.values())


def model_of(geometry, order, problems, until, in_mean):
    shared = vocabulary(geometry)
    model = preamble(geometry, order)
    model += "".join(f"let {name} = {written(shared[name])}\n" for name in ("k", "wind"))
    model += "".join(filled(geometry, problem, i, in_mean) for i, problem in enumerate(problems))
    return model + (f"integrate to {until}\n" if until else "")


def measure(
    courant, geometry, order, problems, until=None, *, refinement=2, warning=None, in_mean=None, finest=None
):
    """The error is the largest at any point; with `in_mean`, a solution's is the root mean square.

    That is the default at a pole or an excluded region, whose nearest cells may lose a logarithm or more.

    An error of the next order may hide the leading one on small grids. So the problems that fall short are
    measured again on grids twice as fine, for as long as n stays within `finest`. By default that allows
    it once, and only for a solution's largest error, which settles later than the mean does.
    """
    if in_mean is None:
        in_mean = geometry.has_pole or geometry.level is not None
    if finest is None:
        finest = 2 * refinement * geometry.cells if until and not in_mean else 0
    caps = {problem.label: min(problem.order or order, geometry.promised(order)) for problem in problems}
    cells = geometry.cells
    while problems:
        model = model_of(geometry, order, problems, until, in_mean)
        coarse, fine = errors_of(courant, model, [f"n={n * cells}" for n in (1, refinement)], warning)
        shortfalls = shortfalls_of(coarse, fine, lambda label: caps[label.split(": ")[0]], refinement)
        cells *= 2
        assert not shortfalls or refinement * cells <= finest, "\n".join(shortfalls.values())
        short = {label.split(": ")[0] for label in shortfalls}
        problems = [problem for problem in problems if problem.label in short]

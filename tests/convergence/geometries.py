"""The grids on which orders are measured, and their calculus in SymPy.

The calculus follows from each system's map to Cartesian space, so it shares no formula with the compiler.
"""

import re
from dataclasses import dataclass, replace
from functools import cache, cached_property

import sympy as sp

t = sp.Symbol("t")
x, y, z, theta, phi = sp.symbols("x y z theta phi", real=True)
r = sp.Symbol("r", positive=True)


@dataclass(frozen=True)
class Frame:
    """Three orthogonal coordinates. Vectors have their components along the local unit vectors."""

    coordinates: tuple
    position: tuple

    @cached_property
    def _tangents(self):
        return sp.Matrix(self.position).jacobian(self.coordinates)

    @cached_property
    def scales(self):
        squares = (self._tangents.T * self._tangents).diagonal()
        return [sp.sqrt(sp.trigsimp(square)).replace(sp.Abs, lambda size: size) for square in squares]

    @cached_property
    def _units(self):
        return self._tangents * sp.diag(*(1 / scale for scale in self.scales))

    @cached_property
    def _turning(self):
        return [(self._units.T * self._units.diff(q)).applyfunc(sp.trigsimp) for q in self.coordinates]

    @cached_property
    def _handedness(self):
        return sp.sign(self._units.subs(dict.fromkeys(self.coordinates, 1)).evalf().det())

    def grad(self, f):
        if not isinstance(f, sp.MatrixBase):
            return sp.Matrix([f.diff(q) / h for q, h in zip(self.coordinates, self.scales, strict=True)])
        along = zip(self.coordinates, self.scales, self._turning, strict=True)
        return sp.Matrix.hstack(*((f.diff(q) + turning * f) / h for q, h, turning in along))

    def div(self, v):
        return self.grad(v).trace()

    def curl(self, v):
        g = self.grad(v)
        return self._handedness * sp.Matrix([g[2, 1] - g[1, 2], g[0, 2] - g[2, 0], g[1, 0] - g[0, 1]])

    def laplacian(self, f):
        if isinstance(f, sp.MatrixBase):
            return self.grad(self.div(f)) - self.curl(self.curl(f))
        return self.div(self.grad(f))


_around_axis = (r * sp.cos(theta), r * sp.sin(theta), z)
_around_centre = (r * sp.sin(theta) * sp.cos(phi), r * sp.sin(theta) * sp.sin(phi), r * sp.cos(theta))
CARTESIAN = Frame((x, y, z), (x, y, z))
POLAR = Frame((r, theta, z), _around_axis)
AXISYMMETRIC = Frame((r, z, theta), _around_axis)
SPHERICAL = Frame((r, theta, phi), _around_centre)


def padded(v):
    return sp.Matrix([*v, 0, 0][:3]) if isinstance(v, sp.MatrixBase) else v


@dataclass(frozen=True)
class Geometry:
    name: str
    text: str  # declares the grid, with a number of cells in proportion to n
    frame: Frame
    smooth: tuple  # a function of these is smooth everywhere, through poles and periodic ends too
    walls: tuple
    cells: int = 16  # the coarser n
    level: sp.Expr | None = None  # positive inside the excluded region `hole`
    has_sines: bool = True  # in its solutions; see `monotone`

    def __str__(self):
        return self.name

    @property
    def axes(self):
        return self.frame.coordinates[: self.text.count(" cells ")]

    @property
    def is_cartesian(self):
        return self.frame is CARTESIAN

    @property
    def has_pole(self):
        return " r in 0.." in self.text

    def places(self, *wanted):
        """Those that the grid allows: nodes and edges would have points on a pole."""
        return [place for place in wanted if not self.has_pole or place in ("cells", "faces")]

    def promised(self, order):
        return min(order, 4) if self.walls else order

    def normal(self, wall):
        if wall == "hole":
            slope = self.grad(self.level)
            return slope / sp.sqrt(slope.dot(slope))
        axis, end = wall.split(".")
        return sp.Matrix([(1 if end == "max" else -1) * (str(q) == axis) for q in self.axes])

    def _range(self, q):
        """A direction without an axis is a whole turn, or one unit."""
        found = re.search(rf"\b{q} in ([\d.]+?)\.\.([\d.]+) cells n(?: mapped ([^,]+))?", self.text)
        if not found:
            return (0, 2 * sp.pi if q == theta else 1)
        mapped = sp.sympify(found[3] or q, {str(q): q})
        return tuple(mapped.subs(q, sp.Rational(end)) for end in found.group(1, 2))

    def integral(self, f, over):
        """Over a wall of a grid that is not spherical."""
        axis, end = over.split(".")
        scales = dict(zip(self.frame.coordinates, self.frame.scales, strict=True))
        across = next(q for q in scales if str(q) == axis)
        del scales[across]
        on_wall = (f * sp.prod(scales.values())).subs(across, self._range(across)[end == "max"])
        return sp.integrate(on_wall, *((q, *self._range(q)) for q in scales))

    # ---- Solutions with no symmetry that could hide an error; each seed gives another ----

    def monotone(self, cells=None):
        """With exponentials for sines.

        Where a wall's error outweighs the rest, it goes with one high derivative there. A sine's may be
        near 0, and then the next term hides the order on all but very fine grids.
        """
        return replace(self, has_sines=False, cells=cells or self.cells)

    def rippled(self, factor, cells):
        """With shorter waves in its solutions."""
        return replace(self, smooth=tuple(factor * s for s in self.smooth), cells=cells)

    def number(self, seed):
        if not self.has_sines:
            slopes = [
                sp.Rational((-1) ** i * (9 + (3 * seed + 4 * i) % 7), 14) for i in range(len(self.smooth))
            ]
            return (2 + sp.sin(t + seed)) * sp.exp(
                sum(a * s for a, s in zip(slopes, self.smooth, strict=True))
            )
        factors = [
            sp.sin(sp.Rational(9 + (3 * seed + 4 * i) % 7, 10) * s + sp.Rational(2 + seed + 3 * i, 7) + t)
            for i, s in enumerate(self.smooth)
        ]
        return 2 + sp.prod(factors)

    def vector(self, seed):
        if self.frame is CARTESIAN:
            return sp.Matrix([self.number(seed + i) for i in range(len(self.axes))])
        parts = [sp.cos(self.smooth[i - 1] + seed + t) * self.grad(s) for i, s in enumerate(self.smooth)]
        return sum(parts[1:], parts[0])

    # ---- The operators, on values with as many components as the grid has axes ----

    def _trimmed(self, value):
        count = len(self.axes)
        return value[:count, :count] if isinstance(value, sp.MatrixBase) else value

    def grad(self, f):
        return self._trimmed(self.frame.grad(padded(f)))

    def div(self, v):
        if v.cols > 1:
            return sp.Matrix([self.div(v[row, :].T) for row in range(v.rows)])
        return self.frame.div(padded(v))

    def curl(self, v):
        if not isinstance(v, sp.MatrixBase):
            return self._trimmed(self.frame.curl(sp.Matrix([0, 0, v])))
        result = self.frame.curl(padded(v))
        return result[2] if v.rows == 2 else result

    def laplacian(self, f):
        return self._trimmed(self.frame.laplacian(padded(f)))

    def along(self, f, direction):
        slope = self.grad(f)
        return slope * direction if isinstance(f, sp.MatrixBase) else slope.dot(direction)


def _ends(*axes):
    return tuple(f"{axis}.{end}" for axis in axes for end in ("min", "max"))


@cache
def _geometries():
    turn = "0..2*pi cells 2*n periodic"
    plane = _around_axis[:2]
    square = "x in 0..1 cells n, y in 0..1 cells n"
    off_centre = (x - 0.513) ** 2 + (y - 0.478) ** 2
    meridian = (r**2, r * sp.cos(theta))
    return [
        Geometry("line", "x in 0..1 cells n", CARTESIAN, (2 * x,), _ends(x), 32),
        Geometry("box", "x in 0..1 cells n, y in 0..1.5 cells n", CARTESIAN, (x, y), _ends(x, y)),
        Geometry(
            "cube",
            "x in 0..1 cells n, y in 0..1.2 cells n, z in 0..0.8 cells n",
            CARTESIAN,
            (x, y, z),
            _ends(x, y, z),
            12,
        ),
        Geometry("ring", f"x in {turn}", CARTESIAN, (sp.sin(x),), (), 24),
        Geometry("torus", f"x in {turn}, y in {turn}", CARTESIAN, (sp.sin(x) / 2, sp.cos(y) / 2), ()),
        Geometry("stretched line", "x in 0..1 cells n mapped (x + x^2)/2", CARTESIAN, (2 * x,), _ends(x), 32),
        Geometry("graded line", "x in 0..1 cells n mapped x + x^2/4", CARTESIAN, (2 * x,), _ends(x), 32),
        Geometry(
            "narrowing line", "x in 0..1 cells n mapped 1 - exp(-2*x)", CARTESIAN, (2 * x,), _ends(x), 32
        ),
        Geometry("squeezed line", "x in 0..1 cells n mapped x^2", CARTESIAN, (2 * x,), _ends(x), 8),
        Geometry(
            "stretched ring",
            "x in 0..2*pi cells 2*n mapped x + sin(x)/4 periodic",
            CARTESIAN,
            (sp.sin(x),),
            (),
            32,
        ),
        Geometry(
            "stretched box",
            "x in 0..1 cells n mapped sinh(x), y in 0..1 cells n mapped y + y^2/4",
            CARTESIAN,
            (x, y),
            _ends(x, y),
        ),
        Geometry(
            "stretched cube",
            "x in 0..1 cells n mapped sinh(x), y in 0..1 cells n mapped y + y^2/4, z in 0..0.8 cells n",
            CARTESIAN,
            (x, y, z),
            _ends(x, y, z),
            12,
        ),
        Geometry("rod", "polar r in 0..1 cells n", POLAR, (r**2,), ("r.max",), 48),
        Geometry(
            "stretched rod", "polar r in 0..1 cells n mapped (2*r + r^2)/3", POLAR, (r**2,), ("r.max",), 32
        ),
        Geometry("bead", "spherical r in 0..1 cells n", SPHERICAL, (r**2,), ("r.max",), 32),
        Geometry(
            "sector", "polar r in 1..2 cells n, theta in 0..0.7 cells n", POLAR, plane, _ends(r, theta), 28
        ),
        Geometry("annulus", "polar r in 1..2 cells n", POLAR, (2 * r,), _ends(r), 32),
        Geometry(
            "stretched annulus", "polar r in 1..2 cells n mapped r/2 + r^2/4", POLAR, (2 * r,), _ends(r), 32
        ),
        Geometry(
            "tube", "cylindrical r in 1..2 cells n, z in 0..1 cells n", AXISYMMETRIC, (r, z), _ends(r, z)
        ),
        Geometry("disc", f"polar r in 0..1 cells n/2, theta in {turn}", POLAR, plane, ("r.max",)),
        Geometry(
            "cylinder",
            "cylindrical r in 0..1 cells n, z in 0..1 cells n",
            AXISYMMETRIC,
            (r**2, z),
            ("r.max", *_ends(z)),
        ),
        Geometry(
            "ball", "spherical r in 0..1 cells n, theta in 0..pi cells n", SPHERICAL, meridian, ("r.max",), 8
        ),
        Geometry(
            "pipe",
            f"cylindrical r in 1..2 cells n, theta in {turn}, z in 0..1 cells n",
            POLAR,
            (plane[0] / 3, plane[1] / 3, z),
            _ends(r, z),
            12,
        ),
        Geometry(
            "piece of a shell",
            "spherical r in 1..2 cells n, theta in 0.6..1.4 cells n, phi in 0..0.8 cells n",
            SPHERICAL,
            (r, theta, phi),
            _ends(r, theta, phi),
            12,
        ),
        Geometry(
            "pierced sector",
            "polar r in 1..2 cells n, theta in 0..0.7 cells n",
            POLAR,
            plane,
            (*_ends(r, theta), "hole"),
            16,
            0.0731 - (plane[0] - 1.413) ** 2 - (plane[1] - 0.508) ** 2,
        ),
        Geometry(
            "pierced cube",
            f"{square}, z in 0..1 cells n",
            CARTESIAN,
            (x, y, z),
            (*_ends(x, y, z), "hole"),
            12,
            0.0731 - off_centre - (z - 0.491) ** 2,
        ),
        Geometry("pierced box", square, CARTESIAN, (x, y), (*_ends(x, y), "hole"), 16, 0.0731 - off_centre),
        Geometry("cut-out disc", square, CARTESIAN, (x, y), ("hole",), 16, off_centre - 0.1711),
    ]


def named(names):
    """The geometries in a list such as "box, disc"."""
    by_name = {geometry.name: geometry for geometry in _geometries()}
    return [by_name[name] for name in names.split(", ")]


def cases(names_by_order):
    """Pairs of a geometry and an order, for pytest.mark.parametrize."""
    return [(geometry, order) for order, names in names_by_order.items() for geometry in named(names)]


def in_the_plane(names):
    """Orders 6 and 8 are slow to compile with two axes, so only the first geometry is taken at those."""
    return cases({2: names, 4: names} | dict.fromkeys((6, 8), names.split(", ")[0]))

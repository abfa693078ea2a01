"""`courant explain`, against closed forms and against what runs really do."""

import math
import re

import pytest

LINE = "grid x in 0..1 cells 50 periodic\n"
PLANE = "grid x in 0..1 cells 24 periodic, y in 0..1 cells 20 periodic\n"
BOX = "grid x in -1..1 cells 24, y in -1..1 cells 20\n"


def explain(courant, model, *options, status=0):
    return courant("explain", courant.write(model), *options, status=status).stdout


def entries(text, label):
    """What stands beside each such label, with the lines that go on from it."""
    found = re.findall(rf"^    {label}\s+(.*(?:\n {{17}}.*)*)", text, re.MULTILINE)
    return [" ".join(each.split()) for each in found]


def number_in(text, label, after=""):
    return float(re.search(after + r"([0-9.]+(?:e[-+][0-9]+)?)", entries(text, label)[0]).group(1))


# ---- The stable step ----

WALLS = "grid x in 0..1 cells 40, y in 0..2 cells 48\n"
CUBE = "grid " + ", ".join(f"{axis} in 0..1 cells 16 periodic" for axis in "xyz") + "\n"
COLD = "\non boundary: u = 0"

LIMITED = {
    "heat": (LINE, "dt(u) = 0.3*dxx(u)", "euler"),
    "heat between walls": (WALLS, "dt(u) = laplacian(u)" + COLD, "rk4"),
    "heat in 3D": (CUBE, "dt(u) = laplacian(u)", "ssprk3"),
    "heat at order 6": (WALLS, "option order = 6\ndt(u) = laplacian(u)" + COLD, "midpoint"),
    "heat in a small good conductor": (
        WALLS,
        "dt(u) = div((1 + 9*exp(-((x - 0.8)^2 + (y - 1.5)^2)/0.01))*grad(u))" + COLD,
        "euler",
    ),
    "heat in a disc": (
        "grid polar r in 0..1 cells 16, a in 0..2*pi cells 32 periodic\n",
        "dt(u) = laplacian(u)" + COLD,
        "euler",
    ),
    "wave": (LINE, "dtt(u) = 9*dxx(u)", "verlet"),
    "wave between walls": (WALLS, "option order = 4\ndtt(u) = laplacian(u)" + COLD, "rk4"),
    "wave in 3D": (CUBE, "dtt(u) = laplacian(u)", "yoshida4"),
    "staggered wave": (PLANE, "field v on faces\ndt(u) = -div(v)\ndt(v) = -grad(u)", "ssprk3"),
    "upwind": (LINE, "dt(u) = -advect(u, 2, scheme = upwind1)", "euler"),
    "centred transport": (PLANE, "dt(u) = -advect(u, [1, -2], scheme = centered)", "rk4"),
    "third-order transport": (
        WALLS.replace("40", "40 periodic").replace("48", "48 periodic"),
        "dt(u) = -advect(u, [1, 3])",
        "ssprk3",
    ),
    "transport in 3D": (CUBE, "dt(u) = -advect(u, [1, 1, 0.5], scheme = upwind1)", "euler"),
    "transport and diffusion": (LINE, "dt(u) = -advect(u, 1) + 0.01*dxx(u)", "rk4"),
}


@pytest.mark.parametrize("name", LIMITED)
def test_runs_turn_unstable_within_five_percent_of_the_stable_step(courant, name):
    grid, equations, method = LIMITED[name]
    model = f"""{grid}param h = 1e-6
field u = random()
{equations}
integrate to 600*h step h with {method}
print max(abs(u))
"""
    limit = number_in(explain(courant, model, "--to", 100), "stable step")

    def largest(step):
        return float(courant.run(model, "--quiet", "--set", f"h={step}").stdout)

    assert largest(0.95 * limit) < 10
    assert largest(1.05 * limit) > 1e6


def test_the_stable_step_of_heat_is_the_textbook_one(courant):
    text = explain(courant, PLANE + "field u\ndt(u) = 2*laplacian(u)\nintegrate to 1 step 1e-3 with euler")
    limit = 1 / (2 * 2 * (24**2 + 20**2))
    assert number_in(text, "stable step") == pytest.approx(limit, rel=0.005)
    assert "3.9 times that, and so is NOT stable" in entries(text, "stable step")[0]


@pytest.mark.parametrize(
    ("settings", "culprit"),
    [(["D=1"], "D*dxx(u)"), (["v=100"], "advect(u, v)"), (["k=1e5"], "decay")],
)
def test_the_term_that_limits_the_step_is_named(courant, settings, culprit):
    model = f"""{LINE}param D = 1e-5
param v = 0.01
param k = 0.01
field u
let decay = k*u
2*dt(u) + advect(u, v) = D*dxx(u) - decay + sin(x)
integrate to 1 with rk4
"""
    assert entries(explain(courant, model, "--set", *settings), "limited by") == [f"{culprit} (line 7)"]


def test_terms_share_the_limit_as_they_share_the_fastest_rate(courant):
    text = explain(courant, LINE + "field u\ndt(u) = 0.3*dxx(u) - 1000*u\nintegrate to 1 with euler")
    assert entries(text, "limited by") == ["0.3*dxx(u) (line 3): 75% 1000*u (line 3): 25%"]


def test_an_imex_method_is_limited_by_its_explicit_terms(courant):
    model = LINE + "field u\ndt(u) = implicit(dxx(u)) - 40*u\nintegrate to 1 step 0.01 with imex_euler"
    text = explain(courant, model)
    assert number_in(text, "stable step") == pytest.approx(2 / 40, rel=1e-3)
    assert entries(text, "limited by") == ["40*u (line 3)"]
    assert number_in(text, "stiffness") == pytest.approx((4 * 50**2 + 40) / 40, rel=0.01)


@pytest.mark.parametrize(("theta", "verdict"), [(0.5, "is A-stable"), (0.4, "not A-stable")])
def test_an_implicit_method_is_judged_by_its_tableau(courant, theta, verdict):
    model = f"""integrator mine {{ a = [[{theta}]]; b = [1] }}
var q = 1
dt(q) = -q
integrate to 1 step 0.1 with mine
"""
    assert verdict in entries(explain(courant, model), "stable step")[0]


def test_euler_has_no_stable_step_for_waves(courant):
    text = explain(courant, LINE + "field u\ndtt(u) = dxx(u)\nintegrate to 1 step 1e-3 with euler")
    assert entries(text, "stable step")[0].startswith("none")


def test_a_steep_square_has_no_slope_at_zero(courant):
    model = (
        "var a = 1\nvar b\ndt(a) = -0.04*a\ndt(b) = 0.04*a - 3e7*b^2\nintegrate to 40 step 1e-4 with euler"
    )
    assert number_in(explain(courant, model), "stable step") == pytest.approx(2 / 0.04, rel=0.01)


def test_a_later_state_has_its_own_limit(courant):
    model = "var y = 1\nvar k = 1\ndt(k) = 10\ndt(y) = -k*y\nintegrate to 2 step 0.001 with euler"
    assert number_in(explain(courant, model), "stable step") == pytest.approx(2, rel=1e-3)
    assert number_in(explain(courant, model, "--at", 1), "stable step") == pytest.approx(2 / 11, rel=1e-3)


def test_implicit_damping_is_not_taken_for_instability(courant):
    model = (
        LINE + "field u = random()\ndt(u) = implicit(dxx(u)) - dx(u)\nintegrate to 50 step 0.1 with imex2\n"
    )
    assert entries(explain(courant, model), "stable step")[0].startswith("not known")
    courant.run(model + "expect abs(u) < 1")


def test_a_limit_that_a_wall_sets_is_told_from_one_that_holds_everywhere(courant):
    model = """
        param h = 0
        grid x in 0..1 cells 16
        field u on nodes
        dt(u) = dxx(u)
        on boundary: dn(u) = -h*u
        integrate to 1 with euler
    """
    assert entries(explain(courant, model), "where") == []
    ratio = (1 + math.hypot(1, 1000 / 16)) / 2  # of the mode that dies away from the wall
    assert number_in(explain(courant, model, "--set", "h=1000"), "where") == pytest.approx(ratio, rel=0.01)


@pytest.mark.parametrize(
    ("equation", "culprit"),
    [("var b\n1 - dt(b)/2 = b", "1 - dt(b)/2 = b"), ("var v = [1, 2]\ndt(v) = v", "v")],
)
def test_a_term_without_a_text_of_its_own_still_has_a_name(courant, equation, culprit):
    assert entries(explain(courant, equation), "limited by") == [f"{culprit} (line 2)"]


def test_a_term_in_an_imported_file_is_cited_there(courant):
    courant.write("def cooled(f) = 1e-6*dxx(f) - 90*f", "parts.pde")
    text = explain(courant, f'import "parts.pde"\n{LINE}field u\ndt(u) = cooled(u)\nintegrate to 1')
    assert entries(text, "limited by") == ["90*f (parts.pde, line 1)"]


@pytest.mark.parametrize(("r", "growth"), [(0.25, "none"), (0.3, "a step multiplies the worst wave by 1.4,")])
def test_a_step_block_has_a_stencil_and_von_neumanns_factor(courant, r, growth):
    grid = "grid x in 0..9 cells 9 periodic, y in 0..9 cells 9 periodic\n"
    text = explain(courant, f"{grid}field u\nstep: u += {r}*laplacian(u)\nintegrate to 9 step 1")
    assert entries(text, "stencil")[0].startswith("of the new u")
    assert entries(text, "growth")[0].startswith(growth)


# ---- Stiffness ----


@pytest.mark.parametrize(
    ("model", "ratio"),
    [
        ("var q = [1, 0]\ndt(q) = [[998, 1998], [-999, -1999]]*q", 1000),
        (
            "var q = [1, 0, 0]\ndt(q) = [-q[0], q[0] - 1e9*q[1], 1e9*q[1]]",
            1e9,
        ),  # and a mode that stands still
        ("var a\nvar b\ndtt(a) = 50*(b - a)\ndtt(b) = 50*(a - b)", 1),  # and a double one
        ("grid x in 0..1 cells 5000\nfield u\ndt(u) = dxx(u)" + COLD, 4 * 5000**2 / math.pi**2),
        (
            WALLS + "field u\ndt(u) = laplacian(u)\non boundary: dn(u) = 0",
            4 * (40**2 + 24**2) / (math.pi / 2) ** 2,
        ),
        ("option precision = single\n" + LINE + "field u\ndtt(u) = dxx(u)", 2 * 50 / (2 * math.pi)),
        (  # Stokes' least eigenvalue in the unit square is 52.3447
            "grid x in 0..1 cells 32, y in 0..1 cells 32\nfield v on faces\nfield p\n"
            "dt(v) = laplacian(v) - grad(p)\nsolve p: div(v) = 0\non boundary: v = [0, 0]",
            8 * 32**2 / 52.3447,
        ),
        (  # on too coarse a grid the disc meets the walls; 2.4048 is the first zero of J0
            "grid x in -1.05..1.05 cells 42, y in -1.05..1.05 cells 42\nexclude rim where x^2 + y^2 > 1\n"
            "field u\ndtt(u) = laplacian(u)\non rim: u = 0",
            math.sqrt(8) * 20 / 2.4048,
        ),
    ],
)
def test_the_stiffness_ratio(courant, model, ratio):
    text = explain(courant, model + "\nintegrate to 1 step 1e-12")
    assert number_in(text, "stiffness") == pytest.approx(ratio, rel=0.03)


def test_modes_that_rounding_makes_give_no_ratio(courant):
    """The matrix is triangular, so no mode is slower than 50, but a solver finds some that are."""
    model = "grid x in 0..1 cells 50\nfield u\ndt(u) = -advect(u, 1, scheme = upwind1)\non x.min: u = 0"
    assert entries(explain(courant, model), "stiffness")[0].startswith("no ratio")


# ---- Kinds of equation ----

SWELL = "field u = 2 + sin(2*pi*x)\n"
GAS = "field q = [1, {}, 2.5]\nlet v = q[1]/q[0]\nlet p = 0.4*(q[2] - q[0]*v^2/2)\n"

SOLVED = LINE + "field u\nfield w\n"

STRETCHED = "grid x in 0..1 cells 30 mapped (x + x^2)/2\nfield u\non boundary: u = 0\n"

KINDS = [
    # The scheme's error in a lower derivative must not decide the class.
    (STRETCHED + "dt(u) = 1e-6*dxx(u) - dx(u)", "linear; parabolic", "1 in time and 2"),
    (LINE + "field u\ndt(u) = dxx(u) - 1e-6*dxxxx(u)", "linear; parabolic", "1 in time and 4"),
    (LINE + "field u\ndt(u) = -1e-4*dxx(u) - advect(u, 1, scheme = upwind1)", "linear; ill-posed", "1 in"),
    (LINE + "field u\ndt(u) = 1e-4*dxx(u) - advect(u, 1, scheme = upwind1)", "linear; parabolic", "1 in"),
    (LINE + "field u\ndt(u) = 1e-6*dxx(u) - dx(sin(2*pi*x)*u)", "linear; parabolic", "1 in time and 2"),
    (SOLVED + "dt(u) = w\nsolve w: w - dxx(w) = -dx(u)", "linear; not classed", "1 in time and 0"),
    (SOLVED + "dt(u) = dxx(w) - dx(u)\nsolve w: w = -dxx(u)", "linear; not classed", "1 in time and 2"),
    (SOLVED + "dt(u) = dxx(u) - dxx(w)\nsolve w: w - dxx(w) = u", "linear; parabolic", "1 in time and 2"),
    (SOLVED + "dt(u) = -w\nsolve w: 2*w = u", "linear; an ordinary differential", "1 in time and 0"),
    (LINE + "field u\ndt(u) = dxx(u) - dx(u)", "linear; parabolic", "1 in time and 2 in space"),
    (LINE + "field u\ndt(u) = -1e-4*dxx(u) - advect(u, 1)", "linear; ill-posed (backward", "1 in time and 2"),
    (LINE + "field u\ndt(u) = -dxxxx(u) - dxx(u)", "linear; parabolic", "1 in time and 4 in space"),
    (LINE + "field u\ndt(u) = -advect(u, 1, scheme = weno5)", "linear; hyperbolic", "1 in time and 1"),
    (
        LINE + "param D = 0\nfield u\ndt(u) = D*dxx(u) - advect(u, 1, scheme = upwind1)",
        "linear; hyp",
        "1 in time and 1",
    ),
    (LINE + SWELL + "dt(u) = -u*dx(u) - dxxx(u)", "nonlinear; dispersive", "1 in time and 3 in space"),
    (LINE + "field u\ndtt(u) = -dxxxx(u)", "linear; dispersive", "2 in time and 4 in space"),
    (LINE + "field u\ndtt(u) = -dxx(u)", "linear; ill-posed (elliptic", "2 in time and 2 in space"),
    (LINE + "field u\ndtt(u) = dxx(u) + 0.1*dxx(dt(u))", "linear; parabolic", "2 in time and 2 in space"),
    (
        LINE + "field u\ndt(u) = u*(1 - u)",
        "nonlinear; an ordinary differential equation at",
        "1 in time and 0",
    ),
    (LINE + "field u\ndt(u) = shift(u, x, 1) - u", "linear; not classed", "1 in time and 0"),
    (LINE + "field u\ndt(u) = -variation(integral(dx(u)^2/2), u)", "linear; parabolic", "1 in time and 2"),
    (
        LINE + "field u = sin(2*pi*x)\ndt(u) = dxx(u^3 - u)",
        "nonlinear; mixed: parabolic and ill",
        "1 in time and 2",
    ),
    (
        LINE + GAS.format("0.5") + "dt(q) = -dx(flux([q[1], q[1]*v + p, (q[2] + p)*v], q, 3))",
        "nonlinear; hyperbolic",
        "1 in",
    ),
    (PLANE + "field u\ndt(u) = dxx(u) - dy(u)", "linear; degenerate parabolic", "1 in time and 2"),
    (
        PLANE + "field u = [0, 0]\ndtt(u) = laplacian(u) + 2*grad(div(u))",
        "linear; hyperbolic",
        "2 in time and 2",
    ),
    (
        PLANE + "field u = [0, 0]\ndt(u) = [[0, -1], [1, 0]]*laplacian(u)",
        "linear; dispersive",
        "1 in time and 2",
    ),
    (
        PLANE + "field u = [0, 0]\ndt(u) = [[1, 2], [2, 1]]*laplacian(u)",
        "linear; ill-posed",
        "1 in time and 2",
    ),
]


@pytest.mark.parametrize(("model", "kind", "order"), KINDS)
def test_equations_in_time_are_classed(courant, model, kind, order):
    text = explain(courant, model + "\nintegrate to 1e-9 step 1e-10 with euler")
    assert entries(text, "kind")[0].startswith(kind)
    assert entries(text, "order")[0].startswith(order)


@pytest.mark.parametrize(
    ("operator", "kind"),
    [
        ("dxx(u) + 1.9*dxy(u) + dyy(u)", "linear; elliptic"),
        ("dxx(u) + 2.1*dxy(u) + dyy(u)", "linear; hyperbolic"),
        ("dxx(u) + 2*dxy(u) + dyy(u)", "linear; parabolic"),
        ("dxx(u) - dy(u)", "linear; parabolic"),
        ("y*dxx(u) + dyy(u)", "linear; mixed: elliptic and hyperbolic"),
        ("laplacian(u) - u^3", "nonlinear; elliptic"),
    ],
)
def test_steady_equations_are_classed_by_their_discriminant(courant, operator, kind):
    text = explain(courant, f"{BOX}field u\nsolve u: {operator} - 1e4*u = 1{COLD}")
    assert entries(text, "kind") == [kind]


@pytest.mark.parametrize(("wind", "kind"), [("1", "not classed"), ("x^6", "elliptic")])
def test_a_wind_on_stretched_cells_does_not_make_a_steady_equation_hyperbolic(courant, wind, kind):
    grid = "grid x in 0..1 cells 30 mapped (x + x^2)/2, y in 0..1 cells 8\n"
    text = explain(courant, f"{grid}field u\nsolve u: 1e-4*laplacian(u) = {wind}*dx(u) + 1{COLD}")
    assert entries(text, "kind")[0].startswith(f"linear; {kind}")


def test_stokes_flow_is_an_elliptic_system(courant):
    model = BOX + "field v on faces\nfield p\nsolve v, p { laplacian(v) = grad(p); div(v) = 0 }\n"
    assert entries(explain(courant, model + "on boundary: v = [0, 0]"), "kind") == ["linear; elliptic"]


def test_each_part_of_a_mixed_system_has_its_own_kind(courant):
    model = f"""{LINE}field T
field a
field b
field c
dt(T) = dxx(T) - dx(b)
dt(a) = -dx(b)
dt(b) = -dx(a) - dx(T)
dt(c) = a*T - c
integrate to 1
"""
    assert entries(explain(courant, model), "kind") == [
        "linear; parabolic",
        "linear; hyperbolic, as a system with b",
        "linear; hyperbolic, as a system with a",
        "nonlinear, though linear in c alone; an ordinary differential equation at each point",
    ]


@pytest.mark.parametrize(("scheme", "order"), [("upwind1", 1), ("upwind3", 3), ("weno5", 5), ("mine", 2)])
def test_the_order_of_a_flux_is_found(courant, scheme, order):
    model = f"{LINE}def mine(w) = (3*w[2] - w[1])/2\nfield u\ndt(u) = -advect(u, 1, scheme = {scheme})"
    assert entries(explain(courant, model), "scheme") == [f"fluxes of order {order}"]


# ---- Stencils and walls ----


@pytest.mark.parametrize(
    ("model", "drawing"),
    [
        (
            "option order = 4\ngrid x in 0..20 cells 20 periodic\nfield u\ndt(u) = 12*7*dxx(u)",
            "on u, times 7: x -2 x -1 x 0 x +1 x +2 -1 16 -30 16 -1",
        ),
        (
            LINE + "field u\ndt(u) = -advect(u, 3)",
            "on u, times 25: x -2 x -1 x 0 x +1 -1 6 -3 -2",
        ),
        (
            "grid x in 0..9 cells 9 periodic, y in 0..9 cells 9 periodic\n"
            "field u\ndt(u) = 3*dxx(u) + 6*dy(u)",
            "on u, times 3: x -1 x 0 x +1 . 1 . y +1 1 -2 1 y 0 . -1 . y -1",
        ),
        (
            LINE + "field u\nfield v on faces\ndt(u) = 2*u - div(v)\ndt(v) = -grad(u)",
            "on u, at the point itself: 2 on v.x, times 50: x -1/2 x +1/2 1 -1",
        ),
    ],
)
def test_stencils_have_the_textbook_weights(courant, model, drawing):
    assert (
        entries(explain(courant, model), "stencil")[0] == f"of dt(u), alike at all points sampled {drawing}"
    )


def test_a_stencil_keeps_clear_of_an_excluded_region(courant):
    model = "grid x in -1..1 cells 40, y in -1..1 cells 40\nexclude rod where x^2 + y^2 < 0.1\nfield u\n"
    text = explain(courant, model + "dt(u) = laplacian(u)" + COLD)
    assert entries(text, "stencil")[0].endswith("times 400: x -1 x 0 x +1 . 1 . y +1 1 -4 1 y 0 . 1 . y -1")


def test_each_wall_has_its_condition(courant):
    model = """
        grid x in 0..1 cells 8, y in 0..1 cells 8, z in 0..1 cells 8 periodic
        field u
        dt(u) = laplacian(u)
        on boundary: u = 0
        on x.max: dn(u) = 1
        on y.min where x < 0.5: dn(u) = -u^4
    """
    walls = " ".join(explain(courant, model).split("Walls")[1].split("Time")[0].split())
    assert "x.min and y.max u = 0 (line 4): a value (Dirichlet)" in walls
    assert "x.max dn(u) = 1 (line 5): a slope (Neumann)" in walls
    assert "y.min u = 0 (line 4), on a part: a value" in walls
    assert "y.min dn(u) = -u^4 (line 6), on a part: a slope and a value together (Robin), nonlinear" in walls
    assert "z.min and z.max periodic" in walls


def test_fluxes_and_impedances_are_named(courant):
    model = """
        grid x in 0..1 cells 8
        field u
        let J = -2*grad(u)
        dtt(u) = -div(J)
        on x.min: dot(J, normal) = 1
        on x.max: dn(u) = -dt(u)
    """
    assert " ".join(explain(courant, model).split("Walls")[1].split("Time")[0].split()) == (
        "u x.min dot(J, normal) = 1 (line 5): a flux "
        "x.max dn(u) = -dt(u) (line 6): a slope and a rate together (an impedance)"
    )


def test_a_derivative_along_a_wall_is_not_taken_for_a_value(courant):
    model = BOX + "field u\ndt(u) = laplacian(u)\non boundary: dn(u) = 0\non y.min: dn(u) + dx(u) = 0"
    text = explain(courant, model)
    assert entries(text, "y.min") == ["dn(u) + dx(u) = 0 (line 5): an oblique derivative"]
    assert "(line 4): a slope (Neumann)" in text


def test_walls_cap_the_order_of_a_scheme(courant):
    text = explain(courant, "option order = 8\ngrid x in 0..1 cells 20\nfield u\ndt(u) = dxx(u)" + COLD)
    assert entries(text, "scheme") == ["centred differences of order 8; at most 4 beside walls"]


# ---- Solvers, memory and passes ----


@pytest.mark.parametrize(
    ("solve", "solver", "reason"),
    [
        ("solve u: laplacian(u) = 1", "fft", "the first that fits"),
        ("solve u: div((1 + x*y)*grad(u)) = 1", "multigrid, under conjugate gradients", "not fft: it needs"),
        ("solve u: laplacian(u) + x*y*dx(u) = 1", "multigrid, under GMRES", "not fft"),
        (
            "solve u with direct: laplacian(u) = exp(u)",
            "direct, in each step of Newton's",
            "the model names it",
        ),
    ],
)
def test_the_solver_is_the_one_that_a_run_uses(courant, solve, solver, reason):
    model = f"{WALLS}field u\n{solve}{COLD}\nprint max(u)"
    text = explain(courant, model)
    assert entries(text, "solver")[0].startswith(solver)
    assert reason in entries(text, "why")[0]
    assert f"by {solver.split(',')[0]}," in courant.run(model, "--stats").stderr


def test_the_effort_leaves_out_the_solves_of_the_study(courant):
    model = SOLVED + "dt(u) = w + sin(2*pi*x)\nsolve w: w - dxx(w) = u\nintegrate to 1 step 0.1 with euler"
    whole_run = re.search(r"(\d+) solves", courant.run(model, "--stats").stderr)
    assert 2 <= number_in(explain(courant, model), "effort", after=" in ") <= int(whole_run[1])


def test_a_grid_that_does_not_fit_is_still_explained(courant):
    model = "grid x in 0..1 cells 2e6 periodic, y in 0..1 cells 2e6 periodic\nfield u\ndt(u) = laplacian(u)\n"
    result = courant("explain", courant.write(model + "integrate to 1 step 1e-9 with euler"), status=3)
    assert entries(result.stdout, "arrays")[0].startswith("64 TB")
    assert entries(result.stdout, "order") == ["1 in time and 2 in space"]
    assert "is available" in result.stderr


LARGE = "grid x in 0..1 cells 256 periodic, y in 0..1 cells 256 periodic\nfield u\n"
HEAT = LARGE + "dt(u) = laplacian(u)\nintegrate to 1e-5 step 1e-6 with "


def test_stages_are_fused_with_their_updates_but_not_with_each_other(courant):
    text = explain(courant, HEAT + "rk4")
    assert entries(text, "passes")[0].startswith("4 over the grid, fused from ")
    assert "not fused with the last: it reads u at other points" in entries(text, "pass 2")[0]


def test_leapfrog_steps_share_a_pass(courant):
    text = explain(courant, LARGE + "dtt(u) = laplacian(u)\nintegrate to 1 step 1e-3 with verlet")
    assert entries(text, "passes")[0].startswith("1 over the grid")


@pytest.mark.parametrize(
    ("model", "options", "said"),
    [
        (HEAT + "euler", ["--threads", 1], "yes"),
        (HEAT + "euler", ["--threads", 4], "none: with so few cells"),
        (
            HEAT + "euler\nstep: u -= mean(u)",
            ["--threads", 1],
            "only between the points at which the whole grid must catch up: the reduction",
        ),
    ],
)
def test_tiles_are_as_a_run_has_them(courant, model, options, said):
    assert entries(explain(courant, model, *options), "tiles")[0].startswith(said)
    tiles = re.search(r"tiles: (\d+) sweeps in (\d+) passes", courant.run(model, "--stats", *options).stderr)
    assert (said == "yes") == bool(tiles and int(tiles[1]) > 2 * int(tiles[2]))


# ---- The command ----


def test_it_writes_and_prints_nothing_of_the_models(courant):
    model = (
        HEAT + 'euler\nat start { save u to "u.csv"; print "hello"; expect u == 1 }\nstep: draw u to "u.png"'
    )
    assert "hello" not in explain(courant, model)
    assert [path.name for path in courant.folder.iterdir()] == ["model.pde"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--at", "soon"], "--at needs a time"),
        (["--at", 2], "outside the run, which goes from 0 to 1"),
        (["--out", "folder"], "an option of 'run' alone"),
        (["--emit", "c"], "--emit takes ir, llvm, asm or opencl"),
        (["--set", "k=1"], "'k'"),
    ],
)
def test_a_wrong_call_is_refused(courant, options, message):
    model = courant.write("var q\ndt(q) = 1\nintegrate to 1")
    assert message in courant("explain", model, *options, status=2).stderr


def test_a_run_that_fails_on_the_way_says_why_and_keeps_the_rest(courant):
    result = courant(
        "explain", courant.write("var y = 1\ndt(y) = y^2\nintegrate to 2"), "--at", 1.5, status=3
    )
    assert entries(result.stdout, "kind") == ["nonlinear; an ordinary differential equation"]
    assert "error:" in result.stderr


# ---- Sets ----


def test_a_string_of_beads_has_its_sizes_pins_and_stable_step(courant):
    text = explain(
        courant,
        """particles beads count 12
        links springs on beads joining index, index + 1 where index < 11
        field u on beads = index
        dtt(u) = -diff(sum(9/2*(s.a.u - s.b.u)^2 for s in springs), u)
        on beads where index == 0 or index == 11: u = 0
        integrate to 1 step 0.1 with verlet""",
    )
    assert (entries(text, "beads"), entries(text, "springs")) == (["12"], ["11"])
    assert entries(text, "pinned") == ["u = 0 (line 5)"]
    assert number_in(text, "stable step") == pytest.approx(1 / (3 * math.sin(10 * math.pi / 22)), rel=0.02)
    assert "grid" not in text.replace("only a grid is cut", "")


def test_a_grid_beside_particles_is_still_classed(courant):
    model = "field u = x\nparticles dust count 3\nfield p on dust = 0.1*index\n"
    text = explain(courant, LINE + model + "dt(u) = dxx(u)\ndt(p) = u(p)\nintegrate to 1")
    assert entries(text, "kind") == [
        "linear; parabolic",
        "nonlinear; an ordinary differential equation for each element of dust",
    ]

"""`courant build`: a built program is the same model, and says what it cannot do."""

import os
import subprocess
from dataclasses import replace

import pytest

MODEL = """
    # A title.
    param n = 16          # cells along a side
    param D = 0.1         # diffusivity

    # where the source is
    param spot = [0.5, 0.25]
    param p = 2
    param name = "u"
    param file = "{name}_{n}.csv"
    param h = 0.5
    param scale = sqrt(D)
    grid x in 0..1 cells n, y in 0..1 cells n
    field u = random()
    dt(u) = D*laplacian(u) - u^p + scale*exp(-norm([x, y] - spot))
    on x.min, x.max, y.min: u = 0
    on y.max where x < h: u = 1
    on y.max where x >= 0.5: dn(u) = 0
    integrate to 0.01 step 0.001
    every 0.005: save u to file
    print "{name}: {mean(u):.17g} {u(h, 0.5):.17g}"
"""


def build(courant, model, *options):
    """Gives the program, to be called as `courant` itself is."""
    courant("build", courant.write(model), "-o", "program", *options)
    return replace(courant, program=courant.folder / "program")


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def libraries_of(program):
    listed = subprocess.run(["readelf", "-d", program.program], capture_output=True, text=True, check=True)
    return " ".join(line for line in listed.stdout.splitlines() if "NEEDED" in line)


def test_it_takes_the_options_of_run(courant):
    program = build(courant, MODEL)
    for number, options in enumerate(
        [
            [],
            ["--set", "n=21", "--set", "D=1/30", "--threads", "1"],
            ["--set", "spot=[pi/4, -2^-1]", "--set", "name=sub/v", "--set", "p=2.0"],
            ["--set", 'file="other.nc"', "--to", "0.0205", "--step", "5e-4"],
            ["--sweep", "D=0.1,0.2", "--sweep", "spot=[0,0],[1,1]"],
        ]
    ):
        printed = courant("run", "model.pde", *options, "--out", f"run{number}").stdout
        assert program(*options, "--out", f"built{number}").stdout == printed
        expected = files_in(courant.folder / f"run{number}")
        assert expected
        assert files_in(courant.folder / f"built{number}") == expected


def test_help_lists_params_with_their_comments(courant):
    program = build(courant, MODEL, "--set", "D=0.05")
    (courant.folder / "model.pde").unlink()
    lines = [" ".join(line.split()) for line in program("--help").stdout.splitlines()]
    assert "n = 16 cells along a side" in lines
    assert "D = 0.05 diffusivity" in lines
    assert "spot = [0.5, 0.25] where the source is" in lines
    assert "p = 2 (fixed when this was built)" in lines


def test_what_it_cannot_honour_is_refused(courant):
    program = build(courant, MODEL)
    for option, reason in {
        "--set=p=3": "'p', which is compiled in as an exponent",
        "--set=D=0": "rely on a derivative's factor being above 0",
        "--set=D=-1": "not a number (NaN)",
        "--set=h=0.25": "a part of this wall has no condition",
        "--set=h=2": "outside the grid",
        "--set=n=16.5": "not a whole number",
        "--set=n=2**-1": "not a whole number",
        "--set=n=0": "positive whole number of cells",
        "--set=n=2*D": "can work out only numbers",
        "--set=n=0,5": "a number has a decimal point",
        "--to=0,5": "a number has a decimal point",
        "--set=n=\N{MINUS SIGN}1": "the keyboard's signs",
        "--set=n=0x10": "can work out only numbers",
        "--set=spot=1": "not a vector of 2",
        '--set=name="u{n}"': "takes a plain string",
        "--set=m=1": "no param 'm'; its params are",
        "--set=n": "takes name=value",
        "--sweep=p=2,3": "nothing was run",
        "--method=euler": "has its method compiled in",
        "--to=steady": "build it again",
        "--view": "needs the compiler",
        "--frobnicate": "unknown option",
        "model.pde": "the model is built in",
    }.items():
        assert reason in program(option, "--out", "out", status=2).stderr, option
    assert not (courant.folder / "out").exists()


HOLE = """
    param r = 0.2
    grid x in 0..1 cells 16 periodic, y in 0..1 cells 16 periodic
    exclude disc where (x - 0.5)^2 + (y - 0.5)^2 < r^2
    field u = 1
    dt(u) = laplacian(u)
    on disc: u = 0
    integrate to 1e-3 step 1e-4
    print "{mean(u):.17g}"
"""
DISC = """
    param r = 0
    param n = 8
    grid polar s in r..1 cells 8, a in 0..2*pi cells n periodic
    field u = s*cos(a)
    print "{integral(u^2):.17g}"
"""
CHOICES = """
    param k = 3
    param way = "up"
    param loud = 1
    let is_up = way == "up"
    let word = if loud then "YES" else "yes"
    print "{sum([i^2 for i in 1..k])} {is_up} {word}"
"""


@pytest.mark.parametrize(
    ("model", "honoured", "refused"),
    [
        (HOLE, ["r=0.3"], ["r=0.01", "r=9"]),
        (DISC, ["n=12"], ["r=0.5", "n=9"]),
        (CHOICES, ["k=3"], ["k=4", "way=down", "loud=0"]),
    ],
    ids=["region", "pole", "choices"],
)
def test_params_that_shape_the_program(courant, model, honoured, refused):
    program = build(courant, model, "--cpu", "native")
    for setting in honoured:
        assert program("--set", setting).stdout == courant("run", "model.pde", "--set", setting).stdout
    for setting in refused:
        assert program("--set", setting, status=2).stdout == ""


def test_it_links_only_what_the_model_uses(courant):
    def symbols(program):
        return subprocess.run(["nm", program.program], capture_output=True, text=True, check=True).stdout

    plain = build(courant, "grid x in 0..1 cells 9\nfield u = x\nprint mean(u)")
    assert "sleef" not in libraries_of(plain)
    assert "png_" not in symbols(plain)
    rich = build(courant, 'grid x in 0..1 cells 9\nfield u = sin(x)\ndraw u to "u.png"')
    assert "png_" in symbols(rich)
    assert "LLVM" not in symbols(rich) + libraries_of(rich)


def test_a_stiff_run_needs_no_compiler(courant):
    model = 'var y = 0\ndt(y) = 1e6*(cos(t) - y)\nintegrate to 10\nprint "{y:.17g}"'
    result = build(courant, model)()
    assert "esdirk4 takes over" in result.stderr
    assert result.stdout == courant("run", "model.pde").stdout


@pytest.mark.skipif(os.uname().machine != "x86_64", reason="the levels are those of x86-64")
def test_a_processor_that_cannot_run_it_is_told(courant, monkeypatch):
    model = "grid x in 0..1 cells 100\nfield u = sin(x)\nexpect integral(u) == 1 - cos(1) within 1e-5"
    courant("build", courant.write(model), "-o", "plain", "--cpu", "x86-64")
    usual = build(courant, model)
    monkeypatch.setenv("GLIBC_TUNABLES", "glibc.cpu.hwcaps=-AVX2")
    assert "AVX2 and FMA (x86-64-v3), and this one is x86-64-v2" in usual(status=3).stderr
    replace(courant, program=courant.folder / "plain")()


@pytest.mark.parametrize(
    ("options", "status", "reason"),
    [
        (["-o", "model.pde"], 2, "the name of a model"),
        (["-o", "link"], 2, "the model's own text"),
        (["-o", "folder"], 3, "not a plain file"),
        (["-o", "model.pde/m"], 3, "Not a directory"),
        (["--cpu", "pentium"], 2, "--cpu takes"),
        (["--out", "x"], 2, "an option of 'run' alone"),
    ],
)
def test_bad_calls(courant, options, status, reason):
    name = courant.write("print 1\n")
    (courant.folder / "link").symlink_to(name)
    (courant.folder / "folder").mkdir()
    assert reason in courant("build", name, *options, status=status).stderr
    assert (courant.folder / name).read_text() == "print 1\n"


@pytest.mark.parametrize(
    ("variable", "tool", "reason"),
    [
        ("CC", "no-such-cc", "needs the linker 'no-such-cc'"),
        ("CC", "false", "the linker 'false' failed"),
        ("AR", "no-such-ar", "needs the archiver"),
    ],
)
def test_a_tool_that_fails_is_named_and_loses_nothing(courant, monkeypatch, variable, tool, reason):
    (courant.folder / "libmodel.so").write_text("the last one")
    monkeypatch.setenv(variable, tool)
    assert reason in courant("build", "--lib", courant.write("print 1"), status=3).stderr
    assert sorted(path.name for path in courant.folder.iterdir()) == ["libmodel.so", "model.pde"]
    assert (courant.folder / "libmodel.so").read_text() == "the last one"


def test_a_picture_s_range_is_checked_before_computing(courant):
    program = build(
        courant,
        """
        param top = 1
        grid x in 0..1 cells 8, y in 0..1 cells 8
        field u = x
        draw u to "u.png" with magma(range = 0..top)
        """,
    )
    assert "does not run upward" in program("--set", "top=0", status=2).stderr

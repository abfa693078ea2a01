"""Both sides of each limit in docs/limits.md, in a gigabyte of address space."""

import struct
import zlib
from dataclasses import replace

import pytest
from lsp_client import Client

CAP = ("prlimit", f"--as={10**9}", f"--stack={8 << 20}")
LINE = "grid x in 0..1 cells 16 periodic\nfield u = sin(x)\n"
CUBE = "grid " + ", ".join(f"{a} in 0..1 cells 8 periodic" for a in "xyz") + "\nfield u = sin(x)\n"
TOO_LARGE = "this model is too large: compiling it takes more than the limit of"
MEMORY, STACK = "768 MiB", "the compiler's stack"


@pytest.fixture
def capped(courant):
    return replace(courant, launcher=CAP)


def nest(opener, middle, closer, count):
    return opener * count + middle + closer * count


def lines(count, line):
    return "".join(line(i) + "\n" for i in range(count))


def doubling_defs(count, body):
    return "def f0(a) = a\n" + lines(count, lambda i: f"def f{i + 1}(a) = {body.replace('F', f'f{i}')}")


def doubling_procedures(count):
    calls = lines(count, lambda i: f"def p{i + 1}() {{ p{i}(); p{i}() }}")
    return f"var a\ndef p0() {{ a += 1 }}\n{calls}at start: p{count}()"


def else_ifs(count):
    return "var a\nat start { " + " else ".join(f"if a < {i} {{ a = 1 }}" for i in range(count)) + " }"


def tableau(stages):
    rows = f"[[if j < i then 1/i else 0 for j in 0..{stages - 1}] for i in 0..{stages - 1}]"
    return f"integrator m {{ a = {rows}; b = [1/{stages} for i in 1..{stages}] }}"


def fields(count):
    return "grid x in 0..1 cells 8, y in 0..1 cells 8\nintegrate to 1\n" + lines(
        count,
        lambda i: f"field u{i}\ndt(u{i}) = laplacian(u{i}) + u{(i + 1) % count}^2\non boundary: u{i} = {i}",
    )


def square_stencil(reach):
    ends = f"-{reach}..{reach}"
    rate = f"sum(sum(shift(shift(u, x, i), y, j) for i in {ends}) for j in {ends})"
    return f"{CUBE}dt(u) = {rate}\nintegrate to 1 step 1 with euler"


# A model of any size, a size that passes, one that does not, and what is then said.
SIZES = {
    "file": (lambda n: "#" * n, 16 << 20, (16 << 20) + 1, "16 MiB"),
    "brackets": (lambda n: "print " + nest("(", "1", ")", n), 1900, 100_000, "2000 levels"),
    "sum": (lambda n: "print 1" + " + 1" * n, 1998, 1999, "2000 levels"),
    "else if": (else_ifs, 900, 1100, "deeper than 1000"),
    "blocks": (lambda n: "var a\nat start {" + nest("if a {\n", "a = 1", "}", n) + "}", 900, 10_000, "2000"),
    "lets": (lambda n: "var a0\n" + lines(n, lambda i: f"let a{i + 1} = a{i} + 1"), 2900, 3100, "than 3000"),
    "lets in reverse": (
        lambda n: lines(n, lambda i: f"let a{i} = a{i + 1}") + f"var a{n}",
        2400,
        2600,
        "than 2500",
    ),
    "procedures": (doubling_procedures, 10, 60, "200000 statements"),
    "range": (lambda n: f"print sum(k for k in 1..{n})", 10_000, 10_001, "10000 values"),
    "comprehensions": (lambda n: "print sum(1" + " for k in 1..99" * n + ")", 2, 6, "2000000 operations"),
    "identity": (lambda n: f"print trace(identity({n}))", 256, 257, "256"),
    "inverse": (lambda n: f"print inverse(identity({n}))", 6, 7, "6"),
    "stages": (tableau, 32, 33, "32 stages"),
    "derivative": (lambda n: f"{LINE}print max(diff(u, x, {n}))", 16, 17, "16"),
    "shift": (lambda n: f"{LINE}print max(shift(u, x, {n}))", 1024, 1025, "1024"),
    "defs": (lambda n: doubling_defs(n, "F(a) + F(a + 1)") + f"print f{n}(1)", 12, 60, " more than "),
    "defs that make nothing": (
        lambda n: "var q\ndef first(a, b) = a\n" + doubling_defs(n, "first(F(a), F(a))") + f"print f{n}(q)",
        12,
        60,
        TOO_LARGE,
    ),
    "empty loops": (
        lambda n: "param v = [k for k in 1..99]\nat start {" + nest("for k in v {", "", "}", n) + "}",
        2,
        6,
        " more than ",
    ),
    "statements": (lambda n: "print 1\n" * n, 10_000, 2_000_000, MEMORY),
    "nested stencils": (
        lambda n: (
            f"{CUBE}def s(a) = a + sum(shift(a, k, 1) for k in axes)\nprint "
            + f"max({nest('s(', 'u', ')', n)})"
        ),
        10,
        64,
        "262144 points",
    ),
    "variations": (
        lambda n: f"{LINE}print max(" + nest("variation(integral(sin(u)*dx(", "u", ")^2), u)", n) + ")",
        2,
        20,
        TOO_LARGE,
    ),
    "fields": (fields, 200, 20_000, TOO_LARGE),
    "generators": (lambda n: "print sum(1" + " for k in 0..0" * n + ")", 1000, 200_000, STACK),
    "wide stencil": (square_stencil, 30, 100, STACK),
}


@pytest.mark.parametrize("kind", SIZES)
def test_a_model_passes_below_a_limit_and_is_refused_above_it(capped, kind):
    model, passing, failing, limit = SIZES[kind]
    capped("check", "-", stdin=model(passing))
    said = capped("check", "-", stdin=model(failing), status=2).stderr
    assert any(limit in line.partition("error:")[2] for line in said.splitlines()), said


def test_a_large_matrix_can_be_read_entry_by_entry(capped):
    capped.run("let m = identity(256)\nexpect sum(m[i, j] for i in 0..255 for j in 0..255) == 256")


def test_a_claim_that_doubles_sixty_times_is_judged(capped):
    model = "var q = {}\ndef d(a) = a and a\nexpect " + nest("d(", "q > 0", ")", 60)
    capped("check", "-", stdin=model.format(1))
    capped.run(model.format(-1), status=1)


def test_hundreds_of_excluded_regions_pass(capped):
    regions = lines(300, lambda i: f"exclude h{i} where (x - {i / 300})^2 + y^2 < 0.001")
    equation = "field u\ndt(u) = laplacian(u)\non boundary: u = 0\nintegrate to 1 step 1 with euler"
    capped("check", "-", stdin=f"grid x in 0..1 cells 32, y in 0..1 cells 32\n{regions}{equation}")


def test_high_order_round_an_obstacle_in_three_dimensions_passes(capped):
    model = """
        option order = 4
        grid x in 0..1 cells 32, y in 0..1 cells 32, z in 0..1 cells 32
        exclude ball where norm(position - [0.5, 0.5, 0.5]) < 0.2
        field v = [0, 0, 0]
        dt(v) = -advect(v, v, scheme = weno5) + 0.01*laplacian(v) + grad(div(v))
        on boundary: v = [0, 0, 0]
        integrate to 1
        """
    capped("check", capped.write(model))


def test_imports_nest_64_deep(capped):
    for level in range(65):
        capped.write(f'import "{level + 1}.pde"', f"{level}.pde")
    capped.write("param last = 1", "65.pde")
    capped("check", "1.pde")
    assert "more than 64 deep" in capped("check", "0.pde", status=2).stderr


def test_a_file_is_read_once_however_many_ways_lead_to_it(capped):
    for level in range(40):
        for side in "ab":
            capped.write(f'import "a{level + 1}.pde"\nimport "b{level + 1}.pde"', f"{side}{level}.pde")
    capped.write("param a = 1", "a40.pde")
    capped.write("param b = 1", "b40.pde")
    capped("check", "a0.pde")


def test_an_endless_file_is_refused(capped):
    assert "16 MiB" in capped("check", "/dev/zero", status=2).stderr
    assert "16 MiB" in capped.run('import "/dev/zero"', status=2).stderr


def test_the_budget_can_be_changed(capped, monkeypatch):
    model = capped.write(fields(20))
    monkeypatch.setenv("COURANT_BUDGET", "0.01")
    said = capped("check", model, status=2).stderr
    assert TOO_LARGE in said
    assert "COURANT_BUDGET=0.1 " in said
    monkeypatch.setenv("COURANT_BUDGET", "0.1")
    capped("check", model)


def test_the_formatter_leaves_a_file_that_is_too_large(capped):
    text = "print  1\n" * 1_000_000
    assert TOO_LARGE in capped("fmt", capped.write(text), status=2).stderr
    assert (capped.folder / "model.pde").read_text() == text


def test_the_language_server_names_the_limit_and_goes_on(courant):
    model, passing, failing, limit = SIZES["defs that make nothing"]
    client = Client(courant.program, courant.folder)
    client.initialize()
    assert [limit in each["message"] for each in client.diagnose(model(failing))] == [True]
    assert client.diagnose(model(passing)) == []
    client.close()


def png_header(side):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(b"\0"))


@pytest.mark.parametrize(
    ("model", "status", "limit"),
    [
        ('grid like "large.png"', 3, "12.8 GB of memory"),
        ('mesh "large.stl"\nfield u = x\nprint max(u)', 3, "the file has room for at most"),
        ("mesh sphere(13)\nfield u = x\nprint max(u)", 2, "GB of memory"),
        ("mesh sphere(14)\nfield u = x\nprint max(u)", 2, "at most 13"),
        ("mesh rectangle(1, 1, 20000, 20000)\nfield u = x\nprint max(u)", 2, "GB of memory"),
        ("particles p count 2e9\nfield w on p = index\nprint max(w)", 3, "GB of memory"),
        ("particles p count 3e9", 2, "2147483631"),
        ("grid x in 0..1 cells 2e9\nfield u = x\nprint max(u)", 3, "GB of memory"),
        ("grid x in 0..1 cells 2e9 + 1", 2, "2000000000"),
        (
            'grid x in 0..1 cells 600, y in 0..1 cells 600\ndraw x to "x.png" with image(zoom = 64)',
            2,
            "1073741824 in all",
        ),
    ],
)
def test_data_that_is_too_large_is_refused_before_it_is_made(capped, model, status, limit):
    (capped.folder / "large.png").write_bytes(png_header(40_000))
    (capped.folder / "large.stl").write_bytes(bytes(80) + struct.pack("<I", 2_000_000_000) + bytes(50))
    assert limit in capped.run(model, status=status).stderr

"""Models as editors save them, and as they are pasted from papers and from other languages."""

import codecs
import re
import subprocess

import pytest

PARTS = "# Größen\nparam θ = 0.25   # in °C\n"
MODEL = """\
# exit: 1
# prints: 3.25 at 20 °C
import "parts.pde"
var sum = θ +
  1
    + 2
at start {
  print "{sum} at 20 °C"
  expect sum == 0
}
"""


def outside_strings(text, old, new):
    return "".join(
        part if i % 2 else part.replace(old, new) for i, part in enumerate(re.split('(".*")', text))
    )


def crlf(text):
    return text.replace("\n", "\r\n")


SAVED = {
    "plain": str.encode,
    "marked": lambda text: codecs.BOM_UTF8 + text.encode(),
    "crlf": lambda text: crlf(text).encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16-le": lambda text: codecs.BOM_UTF16_LE + crlf(text).encode("utf-16-le"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "tabs": lambda text: outside_strings(text, " ", "\t").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "no-break spaces": lambda text: outside_strings(text, " ", "\N{NO-BREAK SPACE}").encode(),
    "two files joined": lambda text: text.replace("\nimport", "\n\N{BYTE ORDER MARK}import").encode(),
}


def save_both(courant, encode, model=MODEL):
    (courant.folder / "parts.pde").write_bytes(encode(PARTS))
    (courant.folder / "m.pde").write_bytes(encode(model))
    return encode(model)


@pytest.mark.parametrize("encode", SAVED.values(), ids=SAVED)
def test_a_model_runs_the_same_however_it_is_saved(courant, encode):
    saved = save_both(courant, encode)
    result = courant("run", "m.pde", status=1)
    assert result.stdout == "3.25 at 20 °C\n"
    assert result.stderr.startswith("m.pde:9:")
    piped = subprocess.run([courant.program, "-"], input=saved, cwd=courant.folder, capture_output=True)
    assert (piped.returncode, piped.stdout.decode()) == (1, result.stdout)


@pytest.mark.parametrize("encode", SAVED.values(), ids=SAVED)
def test_the_test_command_reads_its_comments(courant, encode):
    save_both(courant, encode)
    courant("test", "m.pde")
    save_both(courant, encode, MODEL.replace("3.25", "3.5"))
    assert "does not print '3.5 at 20 °C'" in courant("test", "m.pde", status=1).stdout


@pytest.mark.parametrize("form", ["cr", "tabs", "no last newline", "no-break spaces"])
def test_fmt_changes_only_white_space(courant, form):
    (courant.folder / "m.pde").write_bytes(SAVED[form]('param a=1\nprint a, "1\N{NO-BREAK SPACE}m"\n'))
    courant("fmt", "m.pde")
    assert (
        courant.folder / "m.pde"
    ).read_bytes() == 'param a = 1\nprint a, "1\N{NO-BREAK SPACE}m"\n'.encode()


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16-le", "utf-32"])
def test_another_encoding_is_refused_in_an_import_too(courant, encoding):
    save_both(courant, str.encode)
    (courant.folder / "parts.pde").write_bytes(PARTS.encode(encoding, "replace"))
    said = courant("check", "m.pde", status=2).stderr
    assert re.match(r"parts.pde:1:\d+: error: .*save the file as UTF-8", said)
    assert said.count("error:") == 1


HEAD = """\
param a = 2
param v = [1, 2]
param \N{GREEK SMALL LETTER MU} = 1
grid x in 0..1 cells 4
field u = x
"""
POINT = "a number has a decimal point, as in 0.5"
COMMENT = "a comment starts with '#'"

# Each line gets one error, which holds these words.
MISTAKES = {
    "print 1 \N{MINUS SIGN} 2": "the keyboard's '-'",
    "print 1e\N{EN DASH}3": "the keyboard's '-'",
    "print 2 \N{MULTIPLICATION SIGN} 3": "write '*'",
    "print 2·a": "write '*'",
    "print a²³": "write '^23'",
    "print 10⁻³": "write '^-3'",
    "print aⁿ": "write a^n",
    "print vᵀ": "write transpose(v)",
    "print √2": "write sqrt(x)",
    "print a ≤ 2": "write '<='",
    "print a ≠ 2": "write '!='",
    "print ‖v‖": "write norm(v)",
    "print π": "did you mean 'pi'?",
    "print \N{MATHEMATICAL ITALIC SMALL PI}": "did you mean 'pi'?",
    "print \N{MICRO SIGN}": "did you mean '\N{GREEK SMALL LETTER MU}', which only looks the same?",
    "print \N{MATHEMATICAL ITALIC SMALL A}": "did you mean 'a', which only looks the same?",
    "print \N{CYRILLIC SMALL LETTER A}": "did you mean 'a', which only looks the same?",
    "print 1 \N{FULLWIDTH PLUS SIGN} 2": "the keyboard's '+'",
    "print «a»": "these quotes are curly",
    'print "a”': "ends in a curly quote",
    "print a\N{ZERO WIDTH SPACE}b": "invisible character here, U+200B",
    "print 1\N{ZERO WIDTH SPACE}000": "invisible character here, U+200B",
    "print a\N{SOFT HYPHEN}b": "invisible character here, U+00AD",
    "# a comment\N{LINE SEPARATOR}print a": "is not a line end",
    "∂u/∂t = 1": "dt(u) or dx(u)",
    "du/dt = 1": "is written dt(u)",
    "u_t = 1": "is written dt(u)",
    "uₜ = 1": "is written dt(u)",
    "u\N{COMBINING DIAERESIS} = 1": "is written dtt(u)",
    "let w = u_xx": "'dxx(u)'",
    "let w = uxx": "'dxx(u)'",
    "let w = du/dx": "is written dx(u)",
    "let w = d^2u/dx^2": "is written dxx(u)",
    "let w = Δu": "'laplacian(u)'",
    "let w = ∇·v": "write div(v)",
    "let w = ∇\N{MULTIPLICATION SIGN}v": "write curl(v)",
    r"let w = \frac{a}{2}": "this is LaTeX",
    "print 2a": "is written 2*a",
    "print sin^2(a)": "sin(...)^2",
    "param c = 9.81 m/s^2": "a unit belongs in a comment",
    "param c = 0,5": POINT,
    "dt(u) = 0,5*u": POINT,
    "at start: u = 0,5": POINT,
    "integrate to 1 step 0,5": POINT,
    "print sin(0,5)": POINT,
    "print 2*(0,5)": POINT,
    "print [0,5; 0,5]": POINT,
    "param c = 1,000": "no mark between its thousands",
    "param c = 1 000": "between its thousands",
    "param c = 1'000": "between its thousands",
    "param c = 1.000.000": "between its thousands",
    "print 1.0d0": "written with 'e'",
    "print 1d-3": "written with 'e'",
    "print 1.5f": "no suffix",
    "print 1.0_dp": "no suffix",
    "print 0x10": "in decimal",
    "print 2j": "import complex",
    "% the plate's size": COMMENT,
    "! a remark": COMMENT,
    "-- a remark": COMMENT,
    "/* never closed": COMMENT,
    '"""A docstring."""': COMMENT,
    "param c = 1 % the speed": COMMENT,
    "param c = 1 % speed": COMMENT,
    "param c = 1; % speed": COMMENT,
    "```pde": "Markdown",
    "import numpy as np": "need none",
    "from pde import *": "need none",
    "print np.linalg.norm(v)": "needs no 'np'",
    "print std::sin(a)": "needs no 'std'",
    "print math.pi": "stand alone",
    "print M_PI": "did you mean 'pi'?",
    "let w = u[i][j]": "shift(u, x, 1)",
    "let w = u[1:-1]": "no slices",
    "print 1 if a else 2": "if c then a else b",
    'print f"{a}"': "remove this 'f'",
    "print a /= 2": "write '!='",
    "print a mod 2": "did you mean '%'?",
    "at start: u++": "write '+= 1'",
    "double c = 1.0;": "did you mean 'param'?",
}


@pytest.mark.parametrize("line", MISTAKES, ids=ascii)
def test_a_pasted_line_gets_the_spelling_to_use(courant, line):
    said = courant("check", "-", stdin=f"{HEAD}{line}\n", status=2).stderr
    assert said.startswith("<stdin>:6:")
    assert MISTAKES[line] in said.splitlines()[0]
    assert said.count("error:") == 1


def test_what_reads_oddly_as_a_list_gets_a_warning(courant):
    lines = ["0,5", "[0,5, 1,5]", "max(1,05)", "max(3*0,5)", "[1 -2]"]
    result = courant.run("".join(f"print {line}\n" for line in lines))
    assert result.stdout == "0 5\n[0, 5, 1, 5]\n5\n5\n[-1]\n"
    assert re.findall(r":(\d):\d+: warning: ", result.stderr) == list("12345")


def test_a_list_without_spaces_is_left_in_peace(courant):
    result = courant.run("""
        var p = 0; var q = 0;
        at start: p, q = 0,5
        print max(0,5), q, [[1,0], [0,1]][0,0], [1,2,3, 4,5,6][5], [0.5,1, 2][1], 2**3, 7 % q
        print [q - 1], [q-1], [1, -2], [k -1 for k in 0..1], [1, 2][1 -1]
        """)
    assert result.stdout == "5 5 1 6 1 8 2\n[4] [4] [1, -2] [-1, 0] 1\n"
    assert result.stderr == ""


@pytest.mark.parametrize("option", [("--set", "a=0,5"), ("--to", "0,5"), ("--step", "0,5")])
def test_a_decimal_comma_on_the_command_line(courant, option):
    model = "param a = 1\nvar q\ndt(q) = a\nintegrate to 1 step 0.1"
    assert POINT in courant.run(model, *option, status=2).stderr


def test_decimal_commas_in_a_sweep_get_a_warning_if_they_repeat_a_value(courant):
    model = "param a = 1\nprint a"
    assert "runs '0' more than once" in courant.run(model, "--sweep", "a=0,1,0,2").stderr
    assert "warning" not in courant.run(model, "--sweep", "a=1,10,0.1").stderr


SKETCHES = {
    "// A ball\nint x = 0;\n\nvoid setup() {\n  size(200, 200);\n}\n": 4,
    "float r = 3;\nfor (int i = 0; i < 9; i++) {\n  ellipse(i, i, r, r);\n}\n": 3,
    "background(0);\nellipse(50,50, 80,80);\n": 1,
}


@pytest.mark.parametrize("command", ["run", "check", "build", "explain", "verify"])
@pytest.mark.parametrize("sketch", SKETCHES)
def test_a_processing_sketch_gets_one_message(courant, command, sketch):
    said = courant(command, courant.write(sketch), status=2).stderr
    assert re.match(f"model.pde:{SKETCHES[sketch]}:1: error: .*Processing sketch", said)
    assert len(said.splitlines()) == 3


def test_a_model_with_a_line_of_java_is_no_sketch(courant):
    said = courant.run("param a = 1\nvoid f() { }\n", status=2).stderr
    assert "model.pde:2:" in said
    assert "Processing" not in said

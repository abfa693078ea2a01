"""`courant lsp`, as an editor uses it."""

import json
import os
import random
import re
import signal
import time
from pathlib import Path
from urllib.parse import unquote, urlparse

import pytest
from lsp_client import Client, framed

ROOT = Path(__file__).resolve().parents[2]
PLANE = "grid x in 0..1 cells 8, y in 0..2 cells 8 periodic\n"
MODEL = f"""# A title.

import fluids
{PLANE}
# How fast heat spreads,
# in square metres a second.
param D = 1/4
param wind = [1, 2*D]  # along each axis
field u = x
field vel on faces
exclude pipe where x^2 + y^2 < 0.1
def scaled(value, by = 2) = by*value  # made larger
"""


@pytest.fixture
def fresh(courant):
    client = Client(courant.program, courant.folder, "--stdio")
    yield client
    client.close()


@pytest.fixture
def client(fresh):
    fresh.initialize()
    yield fresh
    fresh.request("shutdown")
    fresh.notify("exit")
    assert fresh.close() == 0


def marks(client, text, name="model.pde"):
    return [(client.covered(text, each["range"]), each["message"]) for each in client.diagnose(text, name)]


def path_of(location):
    return Path(unquote(urlparse(location["uri"]).path))


# ---- Diagnostics ----


def test_diagnostics_follow_the_text_and_go_when_it_is_closed(client):
    assert marks(client, "param speed = 1\nprint 2*sped") == [
        ("sped", "unknown name 'sped'; did you mean 'speed'?")
    ]
    assert marks(client, "param speed = 1\nprint 2*speed") == []
    assert [each["severity"] for each in client.diagnose("var q = 1\ndt(q) = -q")] == [2]
    client.notify("textDocument/didClose", {"textDocument": {"uri": client.uri()}})
    assert client.next_diagnostics() == []
    assert client.ask_at("hover", "") is None


def test_notes_are_related_information(client):
    (error,) = client.diagnose("param a = 1\nparam a = 2\nprint a")
    (note,) = error["relatedInformation"]
    assert (error["severity"], error["range"]["start"]) == (1, {"line": 1, "character": 6})
    assert (note["message"], note["location"]["range"]["start"]) == (
        "the first is here",
        {"line": 0, "character": 6},
    )


def test_diagnostics_are_those_of_check_with_lowerings_too(courant, client):
    text = "grid x in 0..1 cells 1\noption order = 8\nfield u\non boundary: u = 0\nprint max(dxx(u))"
    said = re.findall(r":(\d+):\d+: error: (.*)", courant("check", courant.write(text), status=2).stderr)
    assert [
        (str(each["range"]["start"]["line"] + 1), each["message"]) for each in client.diagnose(text)
    ] == said
    assert "walls need at least" in said[0][1]


def test_an_error_in_an_imported_file_shows_at_the_import_or_the_call(courant, client):
    courant.write('import "inner.pde"\ndef first(v) = v[0]', "a b/outer.pde")
    courant.write("\n# é\nparam a = nothing", "a b/inner.pde")
    text = 'print 1\nimport "outer.pde"\nprint first(3)'
    at_import, at_call = client.diagnose(text, "a b/model.pde")
    assert client.covered(text, at_import["range"]) == '"outer.pde"'
    assert at_import["message"].startswith("in inner.pde, line 2: unknown name 'nothing'")
    assert path_of(at_import["relatedInformation"][0]["location"]) == courant.folder / "a b/inner.pde"
    assert client.covered(text, at_call["range"]) == "first(3)"


def test_an_unsaved_buffer_stands_for_its_file(courant, client):
    courant.write("param old = 1", "parts.pde")
    assert len(client.diagnose('import "parts.pde"\nprint fresh')) == 1
    client.edit("\nparam fresh = 2", "parts.pde")
    assert client.next_diagnostics() == []
    found = client.ask_at("definition", 'import "parts.pde"\nprint f')
    assert (found["uri"], found["range"]["start"]) == (client.uri("parts.pde"), {"line": 1, "character": 6})
    client.published.clear()
    client.notify("textDocument/didClose", {"textDocument": {"uri": client.uri("parts.pde")}})
    assert len(client.next_diagnostics()) == 1
    client.edit("param fresh = 3", "never saved.pde")
    assert client.diagnose('import "never saved.pde"\nprint fresh') == []


def test_a_file_of_declarations_may_be_for_any_grid(client):
    assert marks(client, "") == []
    assert marks(client, "field w = x\ndef f(u) = dxx(u) + dtheta(u)/r + norm(grad(u))") == []
    assert [mark for mark, _ in marks(client, "def f(speed) = sped*dx")] == ["sped"]
    for module in (ROOT / "stdlib").glob("*.pde"):
        assert marks(client, module.read_text(), module.name) == []


def test_data_is_found_from_the_file(courant, client):
    courant.write("1,2\n3,4", "sub/data.csv")
    text = 'grid like "data.csv"\nprint x.max'
    assert marks(client, text, "sub/model.pde") == []
    assert [mark for mark, _ in marks(client, text, "untitled:Untitled-1")] == ['"data.csv"']


def test_a_huge_grid_is_only_a_number(client):
    axes = ", ".join(f"{axis} in 0..1 cells 1e5 periodic" for axis in "xyz")
    assert marks(client, f"grid {axes}\nfield u\ndt(u) = laplacian(u)\nintegrate to 1") == []


# ---- Workers that are slow, or die ----


def stuck_worker(client):
    """Has the checker wait on a pipe that nothing writes to, and gives its process."""
    os.mkfifo(client.folder / "slow.pde")
    version = client.edit('import "slow.pde"\nprint 1')
    children = Path(f"/proc/{client.process.pid}/task/{client.process.pid}/children")
    while not children.read_text():
        time.sleep(0.01)
    return version, int(children.read_text())


def test_a_slow_model_holds_nothing_up(client):
    stuck_worker(client)
    place = {"textDocument": {"uri": client.uri()}, "position": {"line": 0, "character": 8}}
    numbers = [client.send("textDocument/hover", place) for _ in range(3)]
    assert len(client.diagnose("print a", "other.pde")) == 1
    assert "The time" in client.hover("print |t", "other.pde")
    numbers.append(client.send("textDocument/hover", place))  # now every worker is stuck
    assert client.diagnose("print 1") == []
    for number in numbers:
        client.notify("$/cancelRequest", {"id": number})
        assert client.response()["error"]["code"] == -32800


def test_requests_may_come_faster_than_their_answers(client):
    client.edit("print pi")
    place = {"textDocument": {"uri": client.uri()}, "position": {"line": 0, "character": 6}}
    numbers = [client.send("textDocument/hover", place) for _ in range(20)]
    responses = [client.response() for _ in numbers]
    assert sorted(each["id"] for each in responses if each["result"]) == numbers


def test_the_server_outlives_a_worker(client):
    version, worker = stuck_worker(client)
    os.kill(worker, signal.SIGILL)
    assert "internal error" in client.next_diagnostics(version=version)[0]["message"]
    assert client.diagnose("print 1") == []


def test_of_changes_that_come_together_only_the_last_is_checked(client):
    client.diagnose("print 0")
    changes = [
        {
            "textDocument": {"uri": client.uri(), "version": version},
            "contentChanges": [{"text": f"print a{version}"}],
        }
        for version in range(10, 20)
    ]
    client.write(b"".join(framed({"method": "textDocument/didChange", "params": each}) for each in changes))
    assert "a19" in client.next_diagnostics()[0]["message"]


# ---- Hover ----

HOVERS = {
    "print |D": "param D = 1/4\n\na number: 0.25\n\nHow fast heat spreads,\nin square metres a second.",
    "print wind|": "a vector of 2: [1, 0.5]\n\nalong each axis",
    "print max(|u)": "field u = x\n\na number, on cells",
    "print max(v|el)": "a vector of 2, on faces",
    "field |e on edges": "a vector of 2, on edges",
    "field |n on nodes": "a number, on nodes",
    "field |b on faces = [0, 0, 1]": "a vector of 3, on faces",
    "let |part = vel.y": "a number, on faces",
    "print max(vel.|y)": ".y\n\na number, on faces",
    "let |source = div(vel)": "a number, on cells",
    "let |bump = sin(x)": "a number, at every point",
    "var |m = outer([1, 2], [1, 2, 3])": "a 2 by 3 matrix",
    'param |name = "a#b"': 'param name = "a#b"\n\na string',
    "print |scaled(wind)": "def scaled(value, by = 2)\n\nhere it gives a vector of 2\n\nmade larger",
    "print scaled(1, |by = 3)": "def scaled(value, by = 2)",
    "let a = |advect(u, vel)": "v·∇f, taken from the side that the wind comes from.\n\nFrom advection.",
    "let a = advect(u, vel, scheme = |weno5)": "Jiang and Shu",
    "step: u = |semi_lagrangian(u, vel)": "Stam's transport",
    "let a = |laplacian(u)": "laplacian(f)\n\nhere it gives a number, on cells\n\nThe Laplacian",
    "let a = |dxy(u)": "each axis of `xy`",
    "print |dx": "The length of the axis",
    "print |dt": "The length of the current step",
    "|dt(u) = 0": "The derivative in time",
    "let a = |y": "the coordinate along a periodic axis, from 0 to 2 in 8 cells",
    "on x.|min: u = 0": "The low end",
    "on |pipe: u = 0": "an excluded region",
    "on |boundary: u = 0": "All walls",
    "integrate to 1 with |dopri5": "explicit method of order 5, with an error estimate\n\nDormand",
    "integrate to 1 with dopri5(|tolerance = 1e-3)": "allowed in a step",
    "param cg = 1\nsolve u with |cg: dxx(u) = 0": "Conjugate gradients",
    "solve u with cg(|tolerance = 1e-3): dxx(u) = 0": "relative residual",
    "param gamma = 1.4\nprint |gamma(5)": "The gamma function",
    "param gamma = 1.4\nprint gamma(|gamma)": "a number: 1.4",
    "|integrate to 1": "Advances the equations",
    "print 2|**3": "A power",
    "import |waves": (ROOT / "stdlib/waves.pde").read_text().splitlines()[0][2:],
    'print "D is {|D:.2f}"': "a number: 0.25",
    # Locals
    "def never(D) = 2*|D": "a parameter of never",
    "def f(a) = |a\nprint f(1), f(wind)": "a parameter of f: a number; or a vector of 2",
    "def never(f) { solve f: dxx(f) = |D }": "a number: 0.25",
    "step {\n  let D = 2*vel  # twice\n  vel = |D\n}": "let D = 2*vel\n\na vector of 2, on faces\n\ntwice",
    "print sum(|D for D in 1..3)": "the name in a loop: a number",
    # Broken text
    "param = = (\nprint |D": "a number: 0.25",
    "dt(u) = |D*laplacian(u": "a number: 0.25",
    "dt(u) = D*|laplacian(u": "The Laplacian",
    "step {\n  let D = vel\n  u = * 2\n  vel = |D\n}": "let D = vel",
    "step {\n  let D = vel\n  if norm(|D) < {\n  }\n}": "let D = vel",
    "step {\n  let D = vel\n  save |D to": "let D = vel",
    "def f(D) = sin(2*|D + ": "a parameter of f",
    "param lost = (1 +  # still typing\nprint |lost": "param lost = (1 +",
}


def test_hover(client):
    for marked, expected in HOVERS.items():
        assert expected in (client.hover(MODEL + marked) or ""), marked
    for marked in ["# |D", 'print "|D"', "print |unknown", "print |12", "\n|\n"]:
        assert client.hover(MODEL + marked) is None, marked


def test_hover_is_markdown_if_the_editor_shows_that(fresh):
    fresh.initialize({"textDocument": {"hover": {"contentFormat": ["markdown", "plaintext"]}}})
    shown = fresh.ask("hover", "param |a = 1  # is b*c*d")["contents"]
    assert shown == {
        "kind": "markdown",
        "value": "```courant\nparam a = 1\n```\n\na number: 1\n\nis b\\*c\\*d",
    }


def table(file, name):
    """The strings in one of the compiler's arrays."""
    return re.search(rf"\b{name}\[\w*\] = \{{(.*?)\}};", (ROOT / "compiler" / file).read_text(), re.S)[1]


def words(file, name):
    return re.findall(r'"(\w+)"', table(file, name))


def test_each_word_of_the_compilers_tables_has_help(client):
    builtins = re.findall(r'^    (?:\{|REDUCER\()"(\w+)"', table("model/builtins.c", "builtins"), re.M)
    operations = (ROOT / "compiler/ir/operation.h").read_text().partition("call them by name")[2]
    numeric = re.findall(r"^    OP_(\w+)", operations, re.M)
    functions = builtins + [name.lower() for name in numeric]
    methods = re.findall(r"^integrator (\w+)", (ROOT / "stdlib/integrators.pde").read_text(), re.M)
    library = re.findall(
        r"^def ([a-z]\w*)",
        "".join((ROOT / f"stdlib/{name}.pde").read_text() for name in ("advection", "sources")),
        re.M,
    )
    offered = {
        "print |": functions + words("model/names.c", "constant_names") + library + ["if", "not"],
        "integrate to 1 with |": methods + words("model/integrators.c", "gsl_methods"),
        "integrate to 1 with rk4(|": words("model/schedule.c", "option_names"),
        "solve u with |": words("model/solves.c", "solver_names"),
        'draw u to "a.png" with |': words("model/styles.c", "styles") + words("model/styles.c", "options"),
        "field u on |": words("model/declarations.c", "place_names"),
        "grid |": [*words("model/grid.c", "geometry_names"), "like"],
        "option |": words("model/check.c", "option_names"),
        "option precision = |": words("model/check.c", "precisions"),
        "integrator mine { | }": words("model/integrators.c", "entry_names"),
    }
    for marked, expected in offered.items():
        assert set(client.complete(marked)) == set(expected), marked
    keywords = re.findall(r'"([a-z]+)"', table("syntax/token.c", "spellings"))
    assert len(keywords) > 50
    for word in keywords:
        assert client.hover(f"print 1 |{word}"), word


def test_built_in_functions_show_the_compilers_parameters(client):
    shown = {item["label"]: item["detail"] for item in client.ask("completion", "print |")}
    rows = re.findall(r'^    \{"(\w+)", [^{\n]*\{(.*?)\}', table("model/builtins.c", "builtins"), re.M)
    assert len(rows) > 30
    for name, parameters in rows:
        assert re.findall(r"[( ]([a-zA-Z]+)", shown[name]) == re.findall(r"\w+", parameters)


def test_each_public_name_of_stdlib_has_a_comment(client):
    modules = client.complete("import |")
    assert modules == ["complex", "fluids", "images", "material_points", "solids", "transfers", "waves"]
    imports = PLANE + "".join(f"import {name}\n" for name in modules)
    items = client.ask("completion", imports + "print |") + client.ask("completion", "integrate to 1 with |")
    cards = {item["label"]: item["documentation"]["value"].split("\n\n") for item in items}
    cards = {name: card for name, card in cards.items() if card[-1].startswith("From ")}
    assert len(cards) > 50
    assert [name for name, card in cards.items() if not card[-2].endswith(".")] == []


# ---- Completion ----


def test_completion_knows_what_may_stand_there(client):
    exactly = {
        "on |": ["x.min", "x.max", "pipe", "boundary"],
        "on x.min, |: u = 0": ["x.min", "x.max", "pipe", "boundary"],
        "print mean(u, over = |": ["x.min", "x.max", "pipe", "boundary"],
        "on x.|": ["min", "max"],
        "print x.|": ["min", "max", "spacing", "periodic"],
        "on x.max: vel.| = 0": ["x", "y"],
        "param p = [1, 2, 3]\nprint p.|": ["x", "y", "z"],
        "step {\n  let w = 2*vel\n  u = sin(w.|\n}": ["x", "y"],
        "print D.|": [],
        "print sample(u, wind, |)": ["linear", "cubic"],
        "project u with cg(|": ["tolerance", "iterations", "weight"],
        'save u to "a.obj" with |': ["level", "points"],
        "print 1  # D|": [],
        'print "D|"': [],
        'print "{D} and |': [],
        "param |": [],
        "def f(a, |": [],
        "print 1.|": [],
    }
    for marked, expected in exactly.items():
        assert client.complete(MODEL + marked) == expected, marked
    among = {
        "|": ({"param", "integrate", "dt", "u"}, {"repeat", "pi"}),
        "step { | }": ({"repeat", "let", "u"}, {"param"}),
        "dt(u) = D*la|": (
            {"laplacian", "D", "scaled", "maccormack", "dxx", "dxy", "y"},
            {"param", "_width", "rk4"},
        ),
        'print "{|}"': ({"D"}, {"print"}),
        "at |": ({"start", "end", "D"}, {"steady"}),
        "integrate to |": ({"steady"}, {"start"}),
        "integrate to 1 |": ({"with", "step"}, {"D", "periodic"}),
        "integrator mine { a = [[0]]; b = [1] }\nintegrate to 1 with |": ({"mine", "rk4"}, {"D"}),
        "let a = advect(u, vel, |": ({"scheme = ", "D"}, set()),
        "def f(first, second) = sin(2*|": ({"first", "second"}, {"value"}),
        "print [k*| for k in 1..3]": ({"k"}, set()),
        "step {\n  let a = 1\n  if a > 0 { let b = 2 }\n  for k in 1..2 {\n    |\n  }\n  let c = 3\n}": (
            {"a", "k"},
            {"b", "c"},
        ),
        "def f(a) {\n  let b = 1\n  return if |": ({"a", "b"}, set()),
    }
    for marked, (present, absent) in among.items():
        offered = set(client.complete(MODEL + marked))
        assert (present - offered, absent & offered) == (set(), set()), marked
    assert (
        client.complete("print sum(k for k in 1..|", context={"triggerKind": 2, "triggerCharacter": "."})
        == []
    )


def test_signature_help_follows_the_argument(client):
    for marked, expected in [
        ("atan2(|", "y"),
        ("scaled(sin(1), [2, |", "by = 2"),
        ("advect(u, scheme = |)", "scheme = upwind3"),
    ]:
        result = client.ask("signatureHelp", f"{MODEL}print {marked}")
        (signature,) = result["signatures"]
        assert (
            signature["label"][slice(*signature["parameters"][result["activeParameter"]]["label"])]
            == expected
        )
    assert client.ask("signatureHelp", "print (|") is None


# ---- Definitions, references and the outline ----


def test_definition(client):
    # The declaration is marked with @.
    for marked in [
        "print |a\nparam @a = 1",
        "param a = 1\ndef never(@a) = |a",
        "param a = 1\nstep {\n  let @a = 2\n  print (\n  print |a\n}",
        "param @a = 1\nstep { let a = |a }",
        "print [|k for @k in 1..2]",
        "grid @r in 0..1 cells 4\nprint |r.max",
        "def @p(q) { q = 1 }\nvar v\nat start: |p(v)",
        "def f(a, @b) = a\nprint f(1, |b = 2)",
        "integrator @mine { a = [[0]]; b = [1] }\nintegrate to 1 with |mine",
        "print |a\nparam @a = (1 +",
    ]:
        found = client.ask("definition", marked.replace("@", ""))
        assert found["uri"] == client.uri()
        assert found["range"]["start"] == client.position(marked.replace("|", "").partition("@")[0]), marked
    assert client.ask("definition", "print |sin(1)") is None


def test_definition_reaches_stdlib_as_a_read_only_copy(client, cache):
    found = client.ask("definition", "import complex\nprint |modulus([3, 4])")
    text = path_of(found).read_text()
    assert text == (ROOT / "stdlib/complex.pde").read_text()
    assert client.covered(text, found["range"]) == "modulus"
    assert path_of(found).is_relative_to(cache)
    assert not path_of(found).stat().st_mode & 0o222
    assert client.ask("definition", "import |complex")["uri"] == found["uri"]


def test_references_and_the_outline(client):
    marked = 'param a = 1\ndef f(a) = a\nprint |a, "{a}"\nstep { print ( }'
    found = client.ask("references", marked, context={"includeDeclaration": True})
    assert [tuple(each["range"]["start"].values()) for each in found] == [(0, 6), (2, 6), (2, 11)]
    outline = client.request("textDocument/documentSymbol", {"textDocument": {"uri": client.uri()}})
    assert [(each["name"], each["kind"]) for each in outline] == [("a", 14), ("f", 12)]


# ---- Formatting ----


def test_formatting(client):
    def formatted(text):
        client.edit(text)
        edits = client.request(
            "textDocument/formatting", {"textDocument": {"uri": client.uri()}, "options": {}}
        )
        for edit in edits or []:
            start, end = (client.offset(text, edit["range"][side]) for side in ("start", "end"))
            text = text[:start] + edit["newText"] + text[end:]
        return text

    assert formatted("# 😀\nparam   𠮷=1\nprint 𠮷\n") == "# 😀\nparam 𠮷 = 1\nprint 𠮷\n"
    assert formatted("\ufeffparam a=1\r\nprint  a") == "\ufeffparam a = 1\r\nprint a\r\n"
    assert formatted("print 1\n\n\n\n\n") == "print 1\n"
    for untouched in ["print 1\n", "param a=(", "param a=1 # \ud800", "param a=1\0"]:
        assert formatted(untouched) == untouched


# ---- Columns ----


@pytest.mark.parametrize(("encoding", "column"), [(None, 17), ("utf-8", 22), ("utf-32", 15)])
def test_columns_count_the_agreed_unit(fresh, encoding, column):
    fresh.initialize({"general": {"positionEncodings": ["ebcdic", encoding]}})
    text = 'param 𠮷 = 1\nprint "😀é", 𠮷, θ₁'
    (error,) = fresh.diagnose(text)
    assert error["range"]["start"] == {"line": 1, "character": column}
    assert fresh.covered(text, error["range"]) == "θ₁"
    assert fresh.covered(text, fresh.ask("hover", text.replace(" 𠮷,", " |𠮷,"))["range"]) == "𠮷"


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_line_ends_and_a_byte_order_mark(client, line_end):
    text = f"\ufeffprint one{line_end}{line_end}# Its use.{line_end}param a = two{line_end}"
    assert {mark for mark, _ in marks(client, text)} == {"one", "two"}
    assert client.hover(text + "print |a") == "param a = two\n\nIts use."


def test_pasted_text_is_marked_where_it_stands(client):
    text = "print\t\N{NO-BREAK SPACE}𠮷²\nprint\N{ZERO WIDTH SPACE} [0,5, 1]"
    assert [mark for mark, _ in marks(client, text)] == ["²", ","]
    ((mark, message),) = marks(client, "// A ball\nvoid draw() {\n}")
    assert mark == "void draw() {"
    assert "Processing sketch" in message


def test_a_change_may_have_a_range(client):
    client.edit("print 𠮷 + 1\nparam b = 1")
    change = {
        "range": {"start": {"line": 0, "character": 6}, "end": {"line": 0, "character": 8}},
        "text": "b",
    }
    document = {"uri": client.uri(), "version": 99}
    client.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})
    assert client.next_diagnostics(version=99) == []


def test_a_position_past_the_end_is_the_end(client):
    client.edit("print pi\r\nprint t")
    for line, expected in [(0, "circumference"), (2**40, "The time")]:
        place = {"textDocument": {"uri": client.uri()}, "position": {"line": line, "character": 2**40}}
        assert expected in client.request("textDocument/hover", place)["contents"]["value"]


def test_text_that_is_not_unicode_is_pointed_at(client):
    assert "not UTF-8" in marks(client, "print 1 # \\\ud83d x")[0][1]
    assert marks(client, "# \\ud83d\nprint 1 # \udc00")[0][0] == "\udc00"
    assert "NUL" in marks(client, "print 1\0")[0][1]
    document = {"uri": client.uri("latin.pde"), "version": 1, "text": "# caf?"}
    opening = json.dumps({"method": "textDocument/didOpen", "params": {"textDocument": document}})
    client.write(framed(opening.encode().replace(b"?", b"\xe9")))
    assert client.next_diagnostics("latin.pde")[0]["range"]["start"] == {"line": 0, "character": 5}


# ---- The protocol ----


def test_broken_messages_get_an_error_and_spoil_no_other(client):
    for data, code in [
        (framed(b"{"), -32700),
        (framed(b""), -32700),
        (framed(b"[" * 100000), -32700),
        (framed(b'{"id": 1e999}'), -32700),
        (b"Content-Length: many\r\n\r\n{}", -32700),
        (b"Content-Length: -5\r\n\r\n{}", -32700),
        (b"Content-Length: 99999999999999999999999\r\n\r\n{}", -32700),
        (b"Content-Length: 100000\r\n\r\n{}", -32700),
        (b"Content-Length: 5\r\n\r\n{}", -32700),
        (b'Content-Length: 2\r\n\r\n{"id": 1}', -32700),
        (b"Content-Length: 2\r\n{}", -32700),
        (framed(b"[]"), -32600),
        (framed({"id": 1, "method": 2}), -32600),
        (framed({"id": [], "method": "shutdown"}), -32600),
        (framed({"id": "a", "method": "unknown"}), -32601),
        (framed({"id": 1, "method": "textDocument/hover", "params": [1]}), -32602),
        (b"Content-Type: text\r\n\r\n{}", None),
        (bytes(range(256)) * 300, None),
        (framed({"method": "unknown"}), None),
        (framed({"id": 5, "result": None}), None),
        (framed({"method": "textDocument/didOpen", "params": {"textDocument": {"uri": 1}}}), None),
        (framed({"method": "textDocument/didChange", "params": "text"}), None),
    ]:
        client.write(data)
        number = client.send("still/there")
        assert code is None or client.response()["error"]["code"] == code, data[:60]
        assert client.response()["id"] == number, data[:60]
    client.edit("print 1")
    for position in [None, {"line": "0", "character": 0}, {"line": 0, "character": -1}]:
        place = {"textDocument": {"uri": client.uri()}, "position": position}
        assert client.exchange("textDocument/hover", place)["error"]["code"] == -32602


def test_headers_may_come_in_any_case_order_and_pieces(client):
    body = b'{"id": "Content-Length: 3",\r\n"method": "unknown"}'
    for byte in b"Content-Type: a; charset=utf-8\r\ncontent-length:%d\r\nOther: 1\r\n\r\n%s" % (
        len(body),
        body,
    ):
        client.write(bytes([byte]))
    assert client.response()["id"] == "Content-Length: 3"


def test_the_order_of_a_session(fresh):
    assert fresh.exchange("shutdown")["error"]["code"] == -32002
    fresh.initialize()
    assert fresh.exchange("initialize", {})["error"]["code"] == -32600
    assert fresh.request("shutdown") is None
    assert fresh.exchange("textDocument/hover")["error"]["code"] == -32600
    fresh.notify("exit")
    assert fresh.process.wait() == 0


def test_an_end_without_shutdown_has_status_1(courant, fresh):
    fresh.notify("exit")
    assert fresh.process.wait() == 1
    assert courant("lsp", status=1).stdout == ""
    assert "takes no 'model.pde'" in courant("lsp", "model.pde", status=2).stderr


def test_a_model_cannot_import_the_protocol(client):
    assert client.diagnose('import "/dev/stdin"\nprint 1') == []


# ---- Half-typed text ----


def test_half_typed_examples(client):
    """COURANT_SEED and COURANT_ROUNDS widen the search, as for the property tests."""
    chance = random.Random(int(os.environ.get("COURANT_SEED", "1")))
    files = (
        sorted(ROOT.glob("examples/*/*.pde"))
        + sorted(ROOT.glob("stdlib/*.pde"))
        + sorted(ROOT.glob("tests/models/**/*.pde"))
    )
    for _ in range(int(os.environ.get("COURANT_ROUNDS", "20"))):
        whole = chance.choice(files).read_text(errors="replace")
        cut = chance.randrange(len(whole) + 1)
        text = whole[:cut] + chance.choice(["", whole[cut + chance.randrange(1, 12) :]])
        for each in client.diagnose(text):
            assert "internal error" not in each["message"], text
            client.covered(text, each["range"])
        for before in text[:cut], text[: chance.randrange(len(text) + 1)]:
            for method in "hover", "completion", "definition", "signatureHelp":
                client.ask_at(method, before)

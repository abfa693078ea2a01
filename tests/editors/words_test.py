"""Each editor's lists of words are the compiler's, and its colours fall on the right ones."""

import json
import re

import pytest
from babi.highlight import Grammars, highlight_line
from editing import EDITOR, GRAMMAR, REFUSED, ROOT, compilers_trees, compilers_words, in_vim

VIM = (EDITOR / "vim/syntax/courant.vim").read_text()
TEXTMATE = (EDITOR / "vscode/courant.tmLanguage.json").read_text()
QUERIES = (EDITOR / "tree-sitter/queries/highlights.scm").read_text()
RESERVED = compilers_words("statement", "reserved")
SOFT = compilers_words("soft")


def words_in(text, pattern, word=r"[a-z][a-z0-9_]*"):
    """The words in each match of the pattern's group."""
    return {each for found in re.findall(pattern, text, re.DOTALL) for each in re.findall(word, found)}


def source(path):
    return (ROOT / path).read_text()


def textmate_words(rule, scope=""):
    patterns = json.loads(TEXTMATE)["repository"][rule]["patterns"]
    matches = " ".join(each["match"] for each in patterns if each.get("name", "").startswith(scope))
    return words_in(matches, r"\(([a-z0-9_|]+)\)")


def test_the_keywords_of_vim():
    assert words_in(VIM, r"syntax keyword \w+ (?!contained)([a-z ]+?)(?: nextgroup|\n)") == RESERVED
    clauses = words_in(VIM, r"courantClause contained ([a-z ]+?)(?: nextgroup|\n)")
    assert clauses | words_in(VIM, r"courantLike contained '(\w+)") == SOFT


def test_the_keywords_of_textmate():
    assert textmate_words("reserved") | textmate_words("headings") & {"integrate"} == RESERVED
    assert textmate_words("clauses") | textmate_words("headings") - RESERVED == SOFT


def test_the_keywords_of_tree_sitter():
    grammar = json.loads((GRAMMAR / "src/grammar.json").read_text())
    assert {word["value"] for word in grammar["reserved"]["global"]} == RESERVED
    assert words_in(json.dumps(grammar["rules"]), r'"STRING", "value": "(\w+)"') == RESERVED | SOFT
    scanner = source("editor/tree-sitter/src/scanner.c")
    assert words_in(scanner, r"statement_words\[\] =(.*?);") == compilers_words("statement")


def compilers_functions():
    """What any model can call: the compiler's own functions, and the defs that need no import."""
    table = re.search(r"builtins\[\] = \{(.*?)\n\};", source("compiler/model/builtins.c"), re.DOTALL)[1]
    names = compilers_words("operation") | words_in(table, r'\n    \w*[{(]"(\w+)"')
    for module in words_in(source("compiler/model/modules.c"), r"prelude_names\[\] = \{(.*?)\}"):
        names |= words_in(source(f"stdlib/{module}.pde"), r"\ndef ([a-z]\w*)")
    return names


def test_the_built_in_functions():
    functions = compilers_functions()
    assert words_in(VIM, r"s:functions =<< trim END(.*?)END") == functions
    assert textmate_words("names", "support.function.builtin") == functions
    assert words_in(QUERIES, r"#any-of\? @function.builtin(.*?)\)") == functions


def test_the_built_in_values():
    values = words_in(source("compiler/model/names.c"), r"constant_names\[\] = \{(.*?)\}")
    for path in ROOT.glob("compiler/model/*.c"):
        values |= words_in(path.read_text(), r'is_keyword\([^"()]*"(\w+)"\)')
    assert {"pi", "steady"} <= values
    assert words_in(VIM, r"s:constants =<< trim END(.*?)END") == values
    assert textmate_words("names", "constant") == values
    assert words_in(QUERIES, r"#any-of\? @constant.builtin(.*?)\)") == values


# The model is this in small letters. What is in capitals must be coloured as a keyword, and nothing else.
SAMPLE = """\
IMPORT fluids  # if only
OPTION order = 4
PARAM cells = 8; VAR step = count + per
LET θlet, for2, like = u₁
GRID polar r IN 0..1. CELLS cells PERIODIC MAPPED r^2, like IN 0..(1) CELLS 2*cells MAPPED mapped PERIODIC
GRID LIKE "grid.png"
GRID like IN 0..1 CELLS 4
MESH sphere(5)
EXCLUDE hole WHERE NOT x < 1 AND within OR y.from > 2
PARTICLES dust COUNT count(cell) PER CELL
LINKS rods ON dust JOINING index, joining
LINKS near ON dust WITHIN within
FIELD u ON cells = IF periodic THEN from ELSE steps
DEF length(from, count) { RETURN count - from }
INTEGRATOR mine { order = 1 }
ON boundary: u = 0
INTEGRATE FROM from TO 1e3 STEP step WITH rk4
INTEGRATE STEP 1 WITH rk4 FROM 0 TO steady
STEP { step = 1; SOLVE u { u = 1 }; PROJECT u: u = 1 }
EVERY steps STEPS: PRINT "if \\" # {{for}} {IF step THEN 1 ELSE 2:.1f} to", [k FOR k IN v]
WHEN t > 1 { REPEAT 2 { WHILE 1 { STOP } } }
AT end { SAVE u TO "u.nc"; DRAW u TO "u.png" }
EXPECT v[0] == pi WITHIN within
"""
MODEL = SAMPLE.lower()

# The kind of colour that a part of a line must have.
COLOURS = [
    ("print 0..1", "0", "number"),
    ("print 0..1", "..", "operator"),
    ("print 1.5e-3*u₂", "1.5e-3", "number"),
    ("print t₀", "t₀", "plain"),
    ("print u2", "u2", "plain"),
    ("print sin(x)", "sin", "function"),
    ("print dxy(u)", "dxy", "function"),
    ("param gamma = 1", "gamma", "plain"),
    ("print dt(u)", "dt", "function"),
    ("print 2*dt", "dt", "constant"),
    ('print "a # b" # c', '"a # b"', "string"),
    ('print "a # b" # c', "# c", "comment"),
    ('print "{{a {pi:.2f} b"', "pi", "constant"),
    ('print "{{a {pi:.2f} b"', "a ", "string"),
    ('print "{{a {pi:.2f} b"', ' b"', "string"),
]

# The first of these with which a highlighter's name for a colour begins decides its kind.
KINDS = {
    "operator": ("keyword.operator.symbol", "operator", "Operator"),
    "keyword": ("keyword", "storage", "Keyword", "Statement", "Conditional", "Repeat", "Include"),
    "number": ("constant.numeric", "Number"),
    "constant": ("constant", "Constant"),
    "function": ("support.function", "function.builtin", "Function"),
    "string": ("string", "String"),
    "comment": ("comment", "Comment"),
    "plain": ("",),
}


def textmate_colours(folder, lines):
    (folder / "source.courant.json").write_text(TEXTMATE)
    compiler = Grammars(str(folder)).compiler_for_scope("source.courant")
    state, colours = compiler.root_state, []
    for line in lines:
        state, regions = highlight_line(compiler, state, line + "\n", first_line=not colours)
        colours.append([region.scope[-1] for region in regions for _ in range(region.start, region.end)])
    return colours


def vim_colours(name, folder, lines, colour, plugins=()):
    (folder / "m.pde").write_text("\n".join(lines) + "\n")
    script = f"""
        let g:courant_lsp = 0
        edit m.pde
        if exists('b:ts_highlight')
          lua vim.treesitter.get_parser():parse()
        endif
        function Colour(row, column)
          let [row, column] = [a:row, a:column]
          return {colour}
        endfunction
        let g:result = map(getline(1, '$'),
            \\ {{i, line -> map(range(strchars(line)), {{_, k -> Colour(i + 1, byteidx(line, k) + 1)}})}})
    """
    return in_vim(name, folder, script, plugins=[EDITOR / "vim", *plugins])


GROUP = "synIDattr(synID(row, column, 1), 'name')"
LINKED_GROUP = rf"empty({GROUP}) ? '' : matchstr(execute('highlight ' . {GROUP}), 'links to \zs\w\+')"
LAST_CAPTURE = (
    "get(v:lua.vim.treesitter.get_captures_at_pos(0, row - 1, column - 1), -1, {'capture': ''}).capture"
)
HIGHLIGHTERS = {
    "textmate": textmate_colours,
    "vim": lambda *given: vim_colours("vim", *given, LINKED_GROUP),
    "old-nvim": lambda *given: vim_colours("old-nvim", *given, LINKED_GROUP),
    "tree-sitter": lambda *given: vim_colours("new-nvim", *given, LAST_CAPTURE, plugins=[GRAMMAR]),
}


def kinds_of_colour(highlighter, folder, lines):
    def kind(colour):
        return next(kind for kind, starts in KINDS.items() if colour.startswith(starts))

    return [list(map(kind, line)) for line in HIGHLIGHTERS[highlighter](folder, lines)]


def test_the_sample_is_a_model_with_every_keyword():
    assert compilers_trees([MODEL]) != [REFUSED]
    assert {word.lower() for word in re.findall("[A-Z]+", SAMPLE)} == RESERVED | SOFT


@pytest.mark.parametrize("highlighter", HIGHLIGHTERS)
def test_keywords_are_coloured_only_where_they_are_keywords(highlighter, tmp_path):
    lines = MODEL.splitlines()
    shown = [
        "".join(
            letter.upper() if kind == "keyword" else letter for letter, kind in zip(line, kinds, strict=False)
        )
        for line, kinds in zip(lines, kinds_of_colour(highlighter, tmp_path, lines), strict=True)
    ]
    assert shown == SAMPLE.splitlines()


@pytest.mark.parametrize("highlighter", HIGHLIGHTERS)
def test_other_colours(highlighter, tmp_path):
    found = kinds_of_colour(highlighter, tmp_path, [line for line, _, _ in COLOURS])
    for (line, part, expected), kinds in zip(COLOURS, found, strict=True):
        assert set(kinds[line.index(part) :][: len(part)]) == {expected}, (line, part)

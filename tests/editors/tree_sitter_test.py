"""The tree-sitter grammar takes what the compiler takes, and groups it in the same way."""

import random
import re
import subprocess
from collections import defaultdict

import pytest
from editing import FETCHED, GRAMMAR, REFUSED, compilers_trees, output_of, project_models, write_all

LIBRARY = ["--lib-path", GRAMMAR / "parser/courant.so", "--lang-name", "courant"]
NODE = re.compile(r"^( *)(?:\w+: )?\((\w+)[^\[]*\[(\d+), (\d+)\] - \[(\d+), (\d+)\]", re.MULTILINE)
OPERATIONS = {
    "binary_expression",
    "unary_expression",
    "if_expression",
    "range",
    "comparison",
    "member",
    "index",
}
SEQUENCES = {"source_file", "block", "relation_block", "tableau"}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))


def printed_trees(folder, texts):
    command = [FETCHED / "tree-sitter", "parse", *LIBRARY, *write_all(folder, texts)]
    printed = subprocess.run(command, capture_output=True, text=True, cwd=GRAMMAR, timeout=300)
    trees = re.split(r"^(?=\()", printed.stdout, flags=re.MULTILINE)[1:]
    assert len(trees) == len(texts), printed.stderr
    return trees


def spelt_out(text, tree):
    """The text with parentheses round each operation of the tree, and a line for each statement."""
    content = bytearray(text.encode())
    line_starts = [0, *(end.end() for end in re.finditer(b"\n", content))]
    marks, ancestors = defaultdict(bytes), []
    for indent, kind, *corners in NODE.findall(tree):
        row, column, last_row, last_column = map(int, corners)
        begin, end = line_starts[row] + column, line_starts[last_row] + last_column
        ancestors[len(indent) // 2 :] = [kind]
        parent = ancestors[-2] if len(ancestors) > 1 else None
        if kind == "comment":
            content[begin:end] = b" " * (end - begin)
        elif parent in SEQUENCES:
            marks[end] = b"\0" + marks[end]
        # Parentheses would break a chain such as a < b < c, and hide a constraint.
        elif kind in OPERATIONS and not (kind == "comparison" and parent in ("comparison", "relation")):
            marks[begin] += b"("
            marks[end] = b")" + marks[end]
    marked = b"".join(marks[at] + content[at : at + 1] for at in range(len(content) + 1)).decode()
    return re.sub(r"\0[\s;]*", "\n", re.sub(r"\s*\n\s*", " ", marked)).lstrip()


def assert_parsed_alike(folder, texts):
    """Punctuation that tree-sitter's grouping calls for must change nothing for the compiler."""
    trees = printed_trees(folder, list(texts.values()))
    assert [name for name, tree in zip(texts, trees, strict=True) if re.search("ERROR|MISSING", tree)] == []
    explicit = list(map(spelt_out, texts.values(), trees))
    pairs = zip(texts, compilers_trees(list(texts.values())), compilers_trees(explicit), strict=True)
    assert [name for name, plain, marked in pairs if plain != marked or plain == REFUSED] == []


def test_the_corpus():
    assert "failed parses: 0" in output_of(FETCHED / "tree-sitter", "test", *LIBRARY, cwd=GRAMMAR)


def test_the_grouping_is_spelt_out(tmp_path):
    text = "a = -b^2 + c*d\n  - 1\nstep { stop }\n"
    (tree,) = printed_trees(tmp_path, [text])
    assert spelt_out(text, tree) == "a = (((-(b^2)) + (c*d)) - 1)\nstep { stop\n}\n"


def test_every_model_of_the_project(tmp_path):
    assert_parsed_alike(tmp_path, project_models())


# Each capital stands for one of its own forms. A space may become any kind of gap.
FORMS = {
    "N": "a|θ₁|_k|like|step|steps|cells|cell|count|from|per|periodic|mapped|within|joining|order|thenar",
    "O": "+|-|*|/|%|^|**|==|!=|<|<=|>|>=|..|and|or",
    "E": "N|N|1|1.|.5|2e-3|0..1|E O E|E O E|E O E|-E|+E|not E|(E)|N(E, N = E,)|N.N|N[E]|[E, E]"
    '|"#{{\\"{N:8.3f} {-N}"'
    "|if E then E else E|[E for N in E where E]|N(E for N in E, N = E)",
    "R": "E = E|E <= E|E = E where E for N in E",
    "B": "{ S }|{\nS\nS\n}|{\n  S\n  S; S\n}|{}",
    "S": "E = E|E = E|E, E += E, E where E|N(E)|param N = E|let N, N = E|var N|field N on N = E|option N = E"
    '|def N(N, N = E) = E|def N() B|import N|import "a"|integrator N { N = E\n N = E }|grid like E|mesh E'
    "|grid polar N in 0..1 cells E periodic mapped E, N in 0..1 cells E|exclude N where E|stop|return E"
    "|particles N count E per cell where E|links N on N joining E, E where E|links N on N within E"
    "|on E, E where E: R|on E {\n  R\n  R\n}|solve E with E: R|project E { R; R }|step B|step: S|at E: S"
    "|integrate from E to E step E with N|every E steps B|when E B|if E B else if E B else B|repeat E B"
    "|while E B|for N in E B|print E, E|expect E within E|save E, N = E to E|draw E to E with E, E",
}
GAPS = [" "] * 60 + ["\n", "\n  ", "\n    ", "\r\n\t", " # a\n\n # b\n   ", "\N{NO-BREAK SPACE}", ""]


def random_text(chance, form, depth=0):
    def expand(found):
        forms = FORMS[found[0]].split("|")
        is_deep = depth > 3 and found[0] in "ES"
        return random_text(chance, chance.choice(forms[:4] if is_deep else forms), depth + 1)

    return re.sub("[A-Z]", expand, form)


def test_random_texts(tmp_path):
    chance = random.Random(1)
    texts = [random_text(chance, chance.choice(["S", "S\nS", "  S\n  S\n"])) for _ in range(4000)]
    texts = [re.sub(" ", lambda _: chance.choice(GAPS), text) for text in texts]
    taken = {text: text for text, tree in zip(texts, compilers_trees(texts), strict=True) if tree != REFUSED}
    assert len(taken) > 1000
    assert_parsed_alike(tmp_path, taken)


@pytest.mark.parametrize("half_typed", ["u = 1 +", "u = sin(", 'print "a', "field", "on x.min:", "u = [1, 2"])
def test_a_mistake_spares_the_lines_after_it(tmp_path, half_typed):
    (tree,) = printed_trees(tmp_path, [f"param a = 1\n{half_typed}\nparam b = 2\nparam c = 3\n"])
    assert re.search("ERROR|MISSING", tree)
    assert "(param_declaration [3, 0] - [3, 11]" in tree

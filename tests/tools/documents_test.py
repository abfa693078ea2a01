"""Every ```pde block of the README and of docs/ is a whole model, and does what its comments say.

Every link leads somewhere.
"""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^( *)```pde\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
DOCUMENTS = sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/**/*.md")])


def models():
    for document in DOCUMENTS:
        text = document.read_text(encoding="utf-8")
        for block in BLOCK.finditer(text):
            line = text.count("\n", 0, block.start()) + 1
            yield pytest.param(block[2], id=f"{document.name}:{line}")


def test_the_documents_have_models():
    assert list(models())


@pytest.mark.parametrize("model", list(models()))
def test_a_model_in_a_document(courant, model):
    assert courant("test", courant.write(model)).stdout == "1 passed, 0 failed\n"


def prose_of(document):
    return re.sub(r"```.*?```", "", document.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors_of(document):
    headings = re.findall(r"^#+ (.*)", prose_of(document), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("document", [*DOCUMENTS, ROOT / "examples/README.md"], ids=lambda path: path.name)
def test_links_lead_somewhere(document):
    for link in re.findall(r'(?:]\(|src=")(?!http)([^)"]+)', re.sub(r"`.*?`", "", prose_of(document))):
        name, _, anchor = link.partition("#")
        target = document.parent / name if name else document
        assert target.exists(), link
        assert not anchor or anchor in anchors_of(target), link

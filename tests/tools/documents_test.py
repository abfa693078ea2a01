"""Every ```pde block of the README and of docs/ is a whole model, and does what its comments say."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^( *)```pde\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)


def models():
    for document in sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/**/*.md")]):
        text = document.read_text(encoding="utf-8")
        for block in BLOCK.finditer(text):
            line = text.count("\n", 0, block.start()) + 1
            yield pytest.param(block[2], id=f"{document.name}:{line}")


def test_the_documents_have_models():
    assert list(models())


@pytest.mark.parametrize("model", models())
def test_a_model_in_a_document(courant, model):
    assert courant("test", courant.write(model)).stdout == "1 passed, 0 failed\n"

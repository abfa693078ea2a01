"""The folders of compiler/ and runtime/ depend on each other in one direction only."""

import re
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def folders_included():
    graph = defaultdict(set)
    for top in ("compiler", "runtime"):
        for path in (ROOT / top).rglob("*"):
            if path.suffix in (".c", ".h", ".y", ".re"):
                folder = str(path.parent.relative_to(ROOT))
                found = re.findall(
                    r'^#include "((?:compiler|runtime).*)/', path.read_text("utf-8"), re.MULTILINE
                )
                graph[folder] |= set(found) - {folder}
    return graph


def test_no_circle():
    order = list(TopologicalSorter(folders_included()).static_order())
    assert order.index("runtime/base") < order.index("runtime/host") < order.index("compiler/commands/run")


def test_the_runtime_knows_nothing_of_the_compiler():
    used = {
        other
        for folder, others in folders_included().items()
        if folder.startswith("runtime")
        for other in others
    }
    assert {folder.split("/")[0] for folder in used} == {"runtime"}

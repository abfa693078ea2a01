"""`courant fmt` on files and folders. tests/unit/format_test.c has the style itself."""

import codecs
import os
import resource
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
ROUGH = "step{\n\tθ=2 * θ # 温度 🔥\n}"
NEAT = "step {\n  θ = 2*θ   # 温度 🔥\n}\n"
SKETCHES = [
    "// A ball\nint x=0;\nvoid setup() {\n  size(200, 200);\n}\n",
    "size(200,200);\nfloat r=3;\n",
    "class Ball {\n  float x;\n}\n",
    "background(0);\nellipse(50,50,80,80);\n",
]


def put(courant, name, text):
    return courant.folder / courant.write(text, name)


def text_of(path):
    return path.read_text(encoding="utf-8")


def test_the_examples_and_the_library_are_formatted(courant):
    result = courant("fmt", "--check", ROOT / "examples", ROOT / "stdlib")
    assert result.stdout + result.stderr == ""


def test_the_model_tests_are_formatted_or_left_alone(courant):
    originals = ROOT / "tests/models"
    shutil.copytree(originals, courant.folder / "m")
    errors = courant("fmt", "m", status=2).stderr
    refused = {line.split(":")[0] for line in errors.splitlines() if line.startswith("m/")}
    assert "m/syntax/missing_star.pde" in refused
    for name in refused:
        original = (originals / name.removeprefix("m/")).read_bytes()
        assert b"# exit: 2" in original
        assert (courant.folder / name).read_bytes() == original
    assert courant("fmt", "--check", "m", status=2).stdout == ""


def test_check_lists_and_changes_nothing(courant):
    rough = put(courant, "a/rough.pde", ROUGH)
    put(courant, "a/neat.pde", NEAT)
    assert courant("fmt", "a", "--check", status=1).stdout == "a/rough.pde\n"
    assert text_of(rough) == ROUGH


def test_standard_input(courant):
    assert courant("fmt", "-", stdin=ROUGH).stdout == NEAT
    assert courant("fmt", "--check", "-", stdin=ROUGH, status=1).stdout == "<stdin>\n"
    assert courant("fmt", "--check", "-", stdin=NEAT).stdout == ""
    assert courant("fmt", "-", stdin="a = (", status=2).stdout == ""


def test_a_bad_file_does_not_stop_the_others(courant):
    broken = put(courant, "a.pde", "a=1\nb = 2 3\n")
    latin = courant.folder / "b.pde"
    latin.write_bytes(b"a=1 # 20\xb0C\n")
    rough = put(courant, "c.pde", ROUGH)
    errors = courant("fmt", "a.pde", "b.pde", "missing.pde", "c.pde", status=2).stderr
    assert "a.pde:2:" in errors
    assert "b.pde:1:9: error: this is not UTF-8" in errors
    assert "missing.pde" in errors
    assert text_of(broken) == "a=1\nb = 2 3\n"
    assert latin.read_bytes() == b"a=1 # 20\xb0C\n"
    assert text_of(rough) == NEAT


def test_a_folder_is_searched_for_its_own_models(courant):
    found = put(courant, "work/deep/m.pde", ROUGH)
    others = [put(courant, name, ROUGH) for name in ["work/notes.txt", "work/.old/m.pde", "other/m.pde"]]
    (courant.folder / "work/link").symlink_to("../other")
    (courant.folder / "work/lost.pde").symlink_to("nowhere")
    courant("fmt", "work")
    assert text_of(found) == NEAT
    assert [text_of(path) for path in others] == [ROUGH] * 3
    courant("fmt", "work/link", "work/notes.txt", "work/.old")
    assert [text_of(path) for path in others] == [NEAT] * 3


@pytest.mark.parametrize("sketch", SKETCHES)
def test_a_processing_sketch_is_left_alone(courant, sketch):
    path = put(courant, "ball.pde", sketch)
    assert "Processing sketch" in courant("fmt", ".").stderr
    assert "Processing sketch" in courant("fmt", "ball.pde", status=2).stderr
    assert text_of(path) == sketch


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [(codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le"), (codecs.BOM_UTF16_BE, "utf-16-be")],
)
def test_the_encoding_and_the_line_ends_stay(courant, mark, encoding, end):
    path = courant.folder / "m.pde"
    path.write_bytes(mark + ROUGH.replace("\n", end).encode(encoding))
    courant("fmt", path)
    assert path.read_bytes() == mark + NEAT.replace("\n", end).encode(encoding)
    courant("fmt", "--check", path)


def test_a_formatted_file_is_not_touched(courant):
    path = put(courant, "m.pde", NEAT)
    os.utime(path, (0, 0))
    path.chmod(0o444)
    courant("fmt", path)
    assert path.stat().st_mtime == 0


def test_links_and_permissions_stay(courant):
    path = put(courant, "real/m.pde", ROUGH)
    path.chmod(0o750)
    link = courant.folder / "link.pde"
    link.symlink_to("real/m.pde")
    courant("fmt", link)
    assert link.is_symlink()
    assert text_of(path) == NEAT
    assert path.stat().st_mode & 0o7777 == 0o750
    assert list(path.parent.iterdir()) == [path]


def test_a_read_only_file_is_left_alone(courant):
    path = put(courant, "m.pde", ROUGH)
    path.chmod(0o444)
    assert "read-only" in courant("fmt", path, status=3).stderr
    assert text_of(path) == ROUGH


@pytest.mark.uncounted
def test_a_write_that_fails_leaves_the_file_whole(courant):
    path = put(courant, "m.pde", ROUGH)
    result = subprocess.run(
        [courant.program, "fmt", path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8, 8)),
        restore_signals=False,  # Python ignores SIGXFSZ, so the write fails as on a full disk
        capture_output=True,
        encoding="utf-8",
    )
    assert (result.returncode, "cannot rewrite" in result.stderr) == (3, True)
    assert text_of(path) == ROUGH
    assert list(courant.folder.iterdir()) == [path]


def test_wrong_calls_change_nothing(courant):
    path = put(courant, "m.pde", ROUGH)
    assert "which models?" in courant("fmt", status=2).stderr
    assert "--chek" in courant("fmt", path, "--chek", status=2).stderr
    assert text_of(path) == ROUGH

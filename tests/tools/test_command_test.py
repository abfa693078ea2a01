"""`courant test`, which must fail when it should for the other suites to mean anything."""

import pytest

RAMP = """
    grid x in 0..1 cells 16
    field u = x
    print "{max(u):.6f}"
    save u to "u.nc"
    draw u to "u.png"
"""


def summary(result):
    return result.stdout.splitlines()[-1]


def test_models_are_found_in_folders_and_counted(courant):
    courant.write("expect 1 == 1", "suite/true.pde")
    courant.write("expect 1 == 2", "suite/deeper/false.pde")
    courant.write("# exit: 1\nexpect 1 == 2", "suite/meant_to_be_false.pde")
    courant.write("# test: skip\nnot a model", "suite/part.pde")
    result = courant("test", "suite", status=1)
    assert "suite/deeper/false.pde: exits with 1, not 0" in result.stdout
    assert summary(result) == "2 passed, 1 failed"


def test_a_model_gets_its_options(courant):
    courant.write("# test with: --set n=2\nparam n = 1\nexpect n == 2")
    assert summary(courant("test", ".")) == "1 passed, 0 failed"


@pytest.mark.parametrize("arguments", [[], ["."], ["absent"], [".", "--frobnicate"], [".", "--timeout", "0"]])
def test_nothing_to_test_is_an_error(courant, arguments):
    assert "error" in courant("test", *arguments, status=2).stderr


def test_a_model_that_never_ends_fails(courant):
    courant.write("var n = 0\nat start { while n >= 0 { n += 1 } }")
    assert "ran out of time" in courant("test", ".", "--timeout", "1", status=1).stdout


def test_a_golden_folder_must_have_every_model(courant):
    courant.write(RAMP)
    assert "no golden output" in courant("test", ".", "--golden", "gold", status=1).stdout
    courant("test", ".", "--golden", "gold", "--update")
    assert summary(courant("test", "model.pde", "--golden", "gold")) == "1 passed, 0 failed"
    assert sorted(path.name for path in courant.folder.rglob("*.*")) == ["model.golden", "model.pde"]


def test_a_golden_output_allows_rounding_and_notices_a_flip(courant):
    courant("test", courant.write(RAMP), "--update")
    courant("test", courant.write(RAMP.replace("u = x", "u = x*(1 + 1e-12)")))
    result = courant("test", courant.write(RAMP.replace("u = x", "u = 1 - x")), status=1)
    assert "differs from model.golden" in result.stdout


def test_a_failing_model_writes_no_golden_output(courant):
    courant("test", courant.write("expect 1 == 2"), "--update", status=1)
    assert not (courant.folder / "model.golden").exists()


def test_two_models_cannot_share_a_golden_output(courant):
    courant.write("print 1", "a/same.pde")
    courant.write("print 2", "b/same.pde")
    assert "rename one" in courant("test", ".", "--golden", "gold", status=2).stderr

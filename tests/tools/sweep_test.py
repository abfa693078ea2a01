"""--sweep, and what the seed decides."""

import pytest

PRODUCT = """
    param a = 1
    param b = [1, 1]
    param label = "none"
    grid x in 0..1 cells a
    print label, a*b[1]
    save product = a*b[1] to "result.csv"
    expect a != 2
"""


def test_every_combination_runs_in_a_folder_of_its_own(courant):
    result = courant.run(PRODUCT, "--sweep", "a=3,5", "--sweep", "b=[0,7],[0,11]", "--out", "runs")
    assert result.stdout.split()[1::2] == ["21", "33", "35", "55"]
    for a in [3, 5]:
        for b in [7, 11]:
            rows = (courant.folder / f"runs/a={a}/b=[0,{b}]/result.csv").read_text().split()
            assert float(rows[1].split(",")[1]) == a * b


def test_a_comma_in_a_string_does_not_split_it(courant):
    assert courant.run(PRODUCT, "--sweep", 'label="x,y",z').stdout == "x,y 1\nz 1\n"


def test_a_failed_run_sets_the_status_and_the_others_still_run(courant):
    assert courant.run(PRODUCT, "--sweep", "a=1,2,3", status=1).stdout.split()[1::2] == ["1", "2", "3"]


def test_a_mistake_in_the_last_value_shows_before_the_first_run(courant):
    result = courant.run(PRODUCT, "--sweep", "a=1,3,0", status=2)
    assert result.stdout == ""
    assert "a=0" in result.stderr


def test_a_mistake_in_the_model_is_reported_once(courant):
    assert courant.run(PRODUCT, "--sweep", "c=1,2,3", status=2).stderr.count("error:") == 1


@pytest.mark.parametrize(
    "options",
    [
        ["--sweep", "a=1,,3"],
        ["--sweep", "a"],
        ["--set", "a=1", "--sweep", "a=3"],
        ["--sweep=a=1", "--sweep=a=3"],
    ],
)
def test_a_malformed_or_contested_sweep_is_refused(courant, options):
    assert "--sweep" in courant.run(PRODUCT, *options, status=2).stderr


def test_a_misspelt_option_gets_the_nearest(courant):
    assert "'--sweep'" in courant.run(PRODUCT, "--sweeep", "a=1", status=2).stderr


def test_draws_depend_on_the_seed_and_not_on_other_statements(courant):
    model = "param s = 0\noption seed = s\nvar q = random()\nat start: q += gaussian()\nprint q\n"
    draws = courant.run(model, "--sweep", "s=0,1,2").stdout.split()
    assert len(set(draws)) == 3
    assert (
        courant.run("var other = random()\nat start: other = random()\n" + model).stdout.split() == draws[:1]
    )

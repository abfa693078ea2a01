"""The commands and options of `courant`."""

import re

import pytest

DECAY = """
    param rate = 1
    param amount = 1
    var y = amount
    dt(y) = -rate*y
    integrate to 1 step 0.5 with euler
    print "{t:.12g} {steps:.12g} {y:.12g}"
"""

NOISY_PLATE = """
    grid x in 0..600 cells 600, y in 0..500 cells 500 periodic
    field u = random()
    dt(u) = 0.2*laplacian(u) - u^3
    on boundary: u = 0
    integrate to 10 step 0.5 with rk4
    print "{integral(u):.17g} {max(u):.17g}"
"""


def test_help_names_every_command_and_option(courant):
    text = courant("--help").stdout
    for word in ["run", "check", "test", "--set", "--to", "--step", "--method", "--out", "--threads"]:
        assert word in text


def test_version(courant):
    assert re.match(r"courant \d+\.\d+\.\d+\b", courant("--version").stdout)


@pytest.mark.parametrize(
    ("options", "end", "steps", "y"),
    [
        ([], 1, 2, 0.5**2),
        (["--set", "rate=0.5"], 1, 2, 0.75**2),
        (["--set=rate=0.5", "--set", "amount=2"], 1, 2, 2 * 0.75**2),
        (["--to", "2"], 2, 4, 0.5**4),
        (["--step", "0.25"], 1, 4, 0.75**4),
        (["--method", "midpoint"], 1, 2, (1 - 0.5 + 0.5**2 / 2) ** 2),
    ],
)
def test_options_take_the_place_of_what_the_model_says(courant, options, end, steps, y):
    printed = courant.run(DECAY, *options).stdout
    assert [float(word) for word in printed.split()] == pytest.approx([end, steps, y], rel=1e-11)


@pytest.mark.parametrize(
    ("options", "culprit"),
    [
        (["--frobnicate"], "--frobnicate"),
        (["--to"], "--to"),
        (["--threads", "many"], "many"),
        (["--method", "rk44"], "rk44"),
        (["--set", "rate"], "rate"),
    ],
)
def test_a_bad_option_is_named_and_nothing_runs(courant, options, culprit):
    result = courant.run(DECAY, *options, status=2)
    assert culprit in result.stderr
    assert result.stdout == ""


def test_an_unknown_param_lists_the_known_ones(courant):
    said = courant.run(DECAY, "--set", "speed=2", status=2).stderr
    for name in ["speed", "rate", "amount"]:
        assert name in said


def test_a_missing_model_is_named(courant):
    assert "absent.pde" in courant("run", "absent.pde", status=2).stderr


def test_run_is_the_default_command(courant):
    assert courant(courant.write(DECAY)).stdout == "1 2 0.25\n"


def test_a_dash_reads_standard_input(courant):
    assert courant("run", "-", stdin='print "{6*7:d}"\n').stdout == "42\n"


def test_out_makes_its_folder_and_takes_the_files(courant):
    courant.run('save answer = 42 to "a.csv"', "--out", "results/today")
    assert "42" in (courant.folder / "results/today/a.csv").read_text()
    assert not (courant.folder / "a.csv").exists()


def test_threads_do_not_change_a_bit(courant):
    one, two, five = (courant.run(NOISY_PLATE, "--threads", count).stdout for count in [1, 2, 5])
    assert float(one.split()[0]) > 0
    assert one == two == five


def test_check_runs_nothing(courant):
    result = courant("check", courant.write('print 1\nsave a = 1 to "a.csv"\nexpect 1 == 2\n'))
    assert (result.stdout, result.stderr) == ("", "")
    assert not (courant.folder / "a.csv").exists()


def test_check_shows_the_place_the_line_a_caret_and_the_mend(courant):
    said = courant("check", courant.write("param speed = 1\nprint 2*sped\n"), status=2).stderr
    lines = said.splitlines()
    assert lines[0].startswith("model.pde:2:9: error:")
    assert lines[1].endswith("print 2*sped")
    assert lines[2].index("^") == lines[1].index("sped")
    assert "speed" in said

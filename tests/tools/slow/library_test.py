"""`courant build --lib`, through the examples that drive it from C and from Python."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import checkpoint_reader
import numpy as np
import pytest

EMBEDDING = Path(__file__).resolve().parents[3] / "examples/embedding"
sys.path.insert(0, str(EMBEDDING))
from courant import CourantError, Run  # noqa: E402

HEAT = """
    param n = 32
    param D = 0.01
    param p = 1
    param wind = [0, 0]
    grid x in 0..1 cells n, y in 0..2 cells 2*n periodic
    field u = random()
    field v on faces = [x, y]
    var gain = 0
    dt(u) = D*laplacian(u) + gain*u^p
    on boundary: u = 0
    integrate to 1 step 0.01 with rk4
    at start: print 1
"""


def library_of(courant, model, name="model"):
    courant("build", "--lib", courant.write(model), "-o", name)
    return courant.folder / f"lib{name}.so"


def output_of(*command, folder):
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout


def refusal(status, action, *arguments, **named):
    with pytest.raises(CourantError) as caught:
        action(*arguments, **named)
    assert caught.value.status == status
    return str(caught.value)


@pytest.mark.parametrize(
    "link", ["-L. -lplate -Wl,-rpath,$ORIGIN", "libplate.a -lgsl -lz -lsleef -lm"], ids=["shared", "static"]
)
@pytest.mark.uncounted
def test_the_example_in_c(courant, link):
    courant("build", "--lib", EMBEDDING / "plate.pde")
    flags = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", "-I."]
    output_of("cc", *flags, EMBEDDING / "thermostat.c", *link.split(), folder=courant.folder)
    assert output_of("./a.out", folder=courant.folder).endswith("t = 20.0  centre = 0.2500\n")


def test_the_example_in_python(courant):
    courant("build", "--lib", EMBEDDING / "plate.pde")
    printed = output_of(sys.executable, EMBEDDING / "calibrate.py", folder=courant.folder)
    assert float(printed.split()[2]) == pytest.approx(-np.log(0.7) / (4 * np.pi**2), rel=1e-3)


TWO_MODELS = """
    #include <stdio.h>
    #include "one.h"
    #include "two.h"
    int fail(void) { return 1; } // the runtime has a function of this name
    static void hear(void *user, int kind, const char *text) {
        printf("%s %d %s\\n", (char *)user, kind, text);
    }
    int main(void) {
        CourantRun *runs[] = {courant_create(one_program()), courant_create(two_program())};
        for (int i = 0; i < 2; i++) {
            courant_listen(runs[i], hear, (void *)"heard");
            printf("%d\\n", courant_advance(runs[i], 0));
            courant_destroy(runs[i]);
        }
        return courant_advance(NULL, 1) != COURANT_BAD_CALL || courant_destroy(NULL) != COURANT_OK;
    }
"""


@pytest.mark.parametrize(
    "link",
    [
        "cc -L. -lone -ltwo -Wl,-rpath,$ORIGIN",
        "cc libone.a libtwo.a -lpng -lgif -lgsl -lz -lm",
        "c++ -L. -lone -ltwo -Wl,-rpath,$ORIGIN",
    ],
)
@pytest.mark.uncounted
def test_two_models_in_one_program(courant, link):
    library_of(courant, "print 1", "one")
    library_of(courant, 'grid x in 0..1 cells 4\nfield u = x\ndraw u to "u.png"\nexpect 1 > 2', "two")
    compiler, *flags = link.split()
    output_of(compiler, courant.write(TWO_MODELS, "main.c"), *flags, folder=courant.folder)
    lines = output_of("./a.out", folder=courant.folder).splitlines()
    assert lines[:2] == ["heard 0 1", "0"]
    assert lines[2].startswith("heard 3 model.pde:4:")
    assert lines[3:] == ["1"]
    assert (courant.folder / "u.png").exists()


def test_it_shows_only_its_interface(courant):
    library_of(courant, HEAT)
    names = output_of("nm", "-D", "--defined-only", "-j", "libmodel.so", folder=courant.folder).split()
    header = (courant.folder / "model.h").read_text()
    assert names
    assert [name for name in names if f"{name}(" not in header] == []


def test_stretches_and_threads_give_the_bits_of_one_run(courant, capfd):
    library = library_of(courant, HEAT)
    courant("run", "model.pde", "--checkpoint", "whole.ckpt")
    expected = checkpoint_reader.numbers(courant.folder / "whole.ckpt", "state u")

    def in_stretches(steps):
        with Run(library) as run:
            run.advance_to(0.123)
            assert run.time == 0.12
            while not run.has_ended:
                run.advance(steps)
            assert run.time == 1
            return tuple(run["u"].flat)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(in_stretches, [1, 7, 30, 1000] * 2)) == [expected] * 8
    assert capfd.readouterr() == ("", "")


def test_shapes_and_names(courant):
    with Run(library_of(courant, HEAT), n=4) as run:
        run.configure("set", "wind=[1, -2]")
        assert run["wind"].tolist() == [1, -2]
        assert (run.shape("u"), run.shape("v.x"), run.shape("v.y"), run.shape("gain")) == (
            (8, 4),
            (8, 5),
            (8, 4),
            (),
        )
        assert run["x"].tolist() == [0.125, 0.375, 0.625, 0.875]
        assert (run["v.x"] == run["x_face"]).all()
        assert (run["y_face"] == run["v.y"].T).all()


@pytest.mark.parametrize(
    "method", ["step 0.001 with rk4", "with dopri5(tolerance = 1e-9)", "with rk4", "step 0.001 with esdirk4"]
)
def test_changes_in_the_middle_of_a_run_take_effect(courant, method):
    model = f"""
        param D = 0.01
        grid x in 0..1 cells 32
        field u = 0
        field k = 0
        dt(u) = D*dxx(u) - k*u
        on boundary: u = 0
        integrate to 1 {method}
    """
    rate = (64 * np.sin(np.pi / 64)) ** 2  # of the discrete mode
    with Run(library_of(courant, model)) as run:
        mode = np.sin(np.pi * run["x"])
        run.advance_to(0.1)
        run["u"] = mode
        run.advance_to(0.4)
        run.set(D=0.2)
        run.advance_to(0.7)
        run["k"] = 2
        run.advance_to(1)
        assert run["u"] == pytest.approx(mode * np.exp(-rate * (0.003 + 0.12) - 0.6), rel=1e-6)


def test_a_solved_field_is_current_when_it_is_read(courant):
    model = """
        param k = 1
        grid x in 0..1 cells 32
        field f = 1
        field p
        solve p: -k*dxx(p) = f
        on boundary: p = 0
    """
    with Run(library_of(courant, model)) as run:
        parabola = run["x"] * (1 - run["x"]) / 2
        assert run["p"] == pytest.approx(parabola, abs=2e-4)
        run["f"] = 3
        assert run["p"] == pytest.approx(3 * parabola, abs=6e-4)
        run.set(k=6)
        assert run["p"] == pytest.approx(parabola / 2, abs=1e-4)


def test_a_bad_call_changes_nothing(courant):
    library = library_of(courant, HEAT)
    with Run(library) as run, Run(library) as undisturbed:
        run.set(n=0)
        assert "positive whole number" in refusal(2, run.advance, 1)
        run.set(n=32)
        run.advance(10)
        assert "no param 'E'" in refusal(2, run.set, E=1)
        assert "shapes the grid" in refusal(2, run.set, n=8)
        assert "compiled in" in refusal(2, run.set, p=2)
        assert "not one number" in refusal(2, run.set, wind=1)
        assert "NaN" in refusal(2, run.set, D=np.nan)
        assert "positive and finite" in refusal(2, run.configure, "step", -1)
        assert "before the first values" in refusal(2, run.configure, "threads", 1)
        assert "unknown option" in refusal(2, run.configure, "colour", 1)
        assert "cannot go to 0" in refusal(2, run.advance_to, 0)
        assert "ends at t = 1" in refusal(2, run.advance_to, 2)
        assert "cannot end at 1e-09" in refusal(2, run.configure, "to", 1e-9)
        assert "negative" in refusal(2, run.advance, -1)
        assert "its fields and vars are" in refusal(2, run.shape, "w")
        assert "cannot be written" in refusal(2, run.__setitem__, "D", 1)
        assert "NaN" in refusal(2, run.__setitem__, "u", np.nan)
        assert "has 2048 values" in refusal(2, run._call, "read", "u", np.empty(3), 3)
        run.advance_to(1)
        undisturbed.advance_to(1)
        assert (run["u"] == undisturbed["u"]).all()
        assert "has ended" in refusal(2, run.advance, 1)
        assert "has ended" in refusal(2, run.configure, "to", 2)


def test_a_name_that_c_does_not_allow(courant):
    with Run(library_of(courant, HEAT, "2-my model")) as run:
        assert run.shape("D") == ()


def test_a_failed_run_says_why_and_can_be_read(courant, capfd):
    run = Run(library_of(courant, HEAT))
    run["gain"] = 1e300
    for _ in range(2):
        assert "'u' became" in refusal(3, run.advance_to, 1)
    assert run["gain"] == 1e300
    refusal(3, run.close)
    assert capfd.readouterr() == ("", "")


def test_it_keeps_checkpoints(courant):
    library = library_of(courant, HEAT)
    path = courant.folder / "run.ckpt"
    with Run(library) as run:
        run.configure("checkpoint", path)
        run.advance(37)
    shutil.copy(path, courant.folder / "copy.ckpt")
    courant("run", "model.pde", "--resume", "copy.ckpt", "--checkpoint", "copy.ckpt")
    with Run(library) as run:
        run.configure("resume", path)
        run.advance(0)
        assert run.time == 0.37
        run.advance_to(1)
        assert tuple(run["u"].flat) == checkpoint_reader.numbers(courant.folder / "copy.ckpt", "state u")


SHEET = """
    param n = 2
    param k = 1
    mesh rectangle(2, 1, n, 1)
    links ties on vertices joining index, index + 2 where index < 3
    field u = 0
    field pull on ties = 0
    dt(u) = 0
    dt(pull) = k*length*(b.u - a.u)
    on vertices where u == 0 and index == 4: u = 7
    integrate to 2 step 1 with euler
"""


def test_a_mesh_and_its_fields(courant):
    with Run(library_of(courant, SHEET), n=3) as run:
        position = np.column_stack([run["x"], run["y"], run["z"]])
        a, b, c = position[run["triangles"].astype(int).T]
        assert np.cross(b - a, c - a) == pytest.approx(np.tile([0, 0, 2 / 3], (6, 1)))
        assert (run.shape("u"), run.shape("edges"), run.shape("hinges")) == ((8,), (13, 2), (5, 4))
        assert run["ties"].tolist() == [[0, 2], [1, 3], [2, 4]]

        run["u"] = [1, 2, 4, 8, 16, 32, 64, 128]
        run.advance(1)
        run.set(k=10)
        run.advance(1)
        assert run["u"].tolist() == [1, 2, 4, 8, 7, 32, 64, 128]
        lengths = np.linalg.norm(position[2:5] - position[:3], axis=1)
        assert run["pull"] == pytest.approx(11 * lengths * [3, 6, 3])

        assert "shapes the grid, the mesh or a set" in refusal(2, run.set, n=4)
        assert "cannot be written" in refusal(2, run.__setitem__, "triangles", 0)
        assert "or set with ends 'tets'" in refusal(2, run.shape, "tets")

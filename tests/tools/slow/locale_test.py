"""Under a locale with a decimal comma, every number is read and written as under any other."""

import os
import subprocess

import pytest

GERMAN = "de_DE.ISO-8859-1"
TABLE = "time,flux\n0.0,1.25\n1.5,2.75\n"
SHEET = "v 0.5 0.25 0\nv 1.5 0.25 0\nv 0.5 1.234567890123456789012 0\nf 1 2 3\n"
GRID = """
    param a = 0.5
    grid x in 0..1.5 cells 128, y in 0..1 cells 128
    field u = a*x*y + load("start.csv")
    var q = 0
    dt(q) = lookup("table.csv", "flux", t)
    integrate to 0.5 step 0.25
    every 0.25 {
      print "{t} {q:.3f} {a:.2e}"
      save q to "q.csv"
      save u to "u.csv"
      save u to "u.nc"
      save u to "u.pvd"
      save u to "u_{t}.obj"
      draw u to "u.gif" with title = "t = {t}"
    }
    draw q to "q.png"
    expect q == 0.125 within 0.5
"""
MESH = """
    param a = 0.5
    mesh "sheet.obj"
    field pos = a*position
    print "{integral(x)}"
    save pos to "sheet_out.obj"
    save pos to "sheet_out.pvd"
    expect a == 0.125
"""

# It prints a number of its own before and after, to show that its locale is set and is given back.
HOST = r"""
    #include <locale.h>
    #include <stdio.h>
    #include "model.h"
    static void hear(void *user, int kind, const char *text) {
        fprintf(kind == COURANT_PRINT ? stdout : stderr, "%s\n", text);
    }
    int main(void) {
        if (!setlocale(LC_ALL, ""))
            return 9;
        printf("%.1f\n", 0.5);
        CourantRun *run = courant_create(model_program());
        courant_listen(run, hear, NULL);
        if (courant_configure(run, "out", "hosted") || courant_configure(run, "set", "a=0.25") ||
            courant_set(run, "a", 0.75) || courant_configure(run, "checkpoint-every", "0.5"))
            return 8;
        const int status = courant_advance_to(run, END);
        courant_destroy(run);
        printf("%.1f\n", 0.5);
        return status;
    }
"""


@pytest.fixture(scope="module")
def german(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locales")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", folder / GERMAN], check=True)
    return {"LOCPATH": str(folder), "LC_ALL": GERMAN}


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("model", "end", "number"), [(GRID, 0.5, "0.5 0.750 7.50e-01"), (MESH, 0, "0.41")], ids=["grid", "mesh"]
)
def test_the_locale_changes_nothing(courant, german, model, end, number):
    def run(*command):
        result = subprocess.run(
            command, cwd=courant.folder, env=os.environ | german, capture_output=True, encoding="utf-8"
        )
        assert result.returncode == 1, result.stderr
        assert "0.125" in result.stderr
        assert "0.75" in result.stderr
        return result.stdout

    courant.write(TABLE, "table.csv")
    courant.write("0.5,1.5\n2.5,3.25\n", "start.csv")
    courant.write(SHEET, "sheet.obj")
    printed = courant.run(model, "--set", "a=0.75", "--out", "usual", status=1).stdout
    assert number in printed
    courant("build", "model.pde")
    courant("build", "--lib", "model.pde")
    link = [f"-DEND={end}", "-I.", "-L.", "-lmodel", "-Wl,-rpath,$ORIGIN"]
    subprocess.run(["cc", courant.write(HOST, "host.c"), *link], cwd=courant.folder, check=True)

    assert run(courant.program, "model.pde", "--set", "a=0.75", "--out", "run") == printed
    assert run("./model", "--set", "a=0.75", "--out", "built") == printed
    assert run("./a.out") == f"0,5\n{printed}0,5\n"
    usual = files_in(courant.folder / "usual")
    assert len(usual) >= 3
    for name in ["run", "built", "hosted"]:
        assert files_in(courant.folder / name) == usual, name

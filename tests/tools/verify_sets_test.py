"""What `courant verify` refines in a model with a mesh, particles or links, and what it says of the rest."""

import pytest
from verify_test import EXACT, check_estimates, number, table, verify

DECAY = "\nvar q = 1\ndt(q) = -q\nintegrate to 0.1 step 0.01 with euler\n"
DUST = "grid x in 0..1 cells 8 periodic\nfield u = sin(2*pi*x)\n"
SQUARE = "mesh rectangle(1, 1, 2, 2)\nfield u = x\n"

# A free bar rings in its lowest mode, whose displacement goes as sin(pi t)/pi.
BAR = """
    import material_points
    grid x in 0..2 cells 16, y in 0..0.5 cells 4 periodic
    particles bar count 4 per cell where 0.5 < x < 1.5
    field pos on bar = position
    field vel on bar = [1e-3*cos(pi*(x - 0.5)), 0]
    field L on bar = [[-1e-3*pi*sin(pi*(x - 0.5)), 0], [0, 0]]
    field F on bar = identity
    step { material_point_step(pos, vel, L, F, corotated_stress(F, 1/2, 0)) }
    integrate to 0.75 step 0.3*dx
    var swing
    at end: swing = 2*mean((p.pos.x - p.x)*cos(pi*(p.x - 0.5)) for p in bar)/1e-3
    print abs(swing - sin(pi*t)/pi)
"""


def test_a_mesh_may_be_split_in_three(courant):
    check_estimates(courant, EXACT / "drum_mesh.pde", "--refine", 3)


@pytest.mark.parametrize(
    ("model", "factor", "text"), [("heat_sphere", 3, "4, 8"), ("drum_mesh", 2, "from 3")]
)
def test_finer_meshes_must_keep_the_vertices(courant, model, factor, text):
    assert text in courant("verify", EXACT / f"{model}.pde", "--refine", factor, status=2).stderr


def test_material_points_are_refined_with_their_cells_and_steps(courant):
    output = verify(courant, BAR, "--only", "swing,vel", status=1).stdout
    rows = table(output)
    assert "steps" not in rows["swing"]
    assert rows["swing"]["total"].startswith("~")
    assert 0.5 < number(rows["swing"]["total"]) / float(courant.run(BAR).stdout) < 2
    assert rows["vel"]["total"] == "?"
    assert "The error of vel from cells is unknown" in output


@pytest.mark.parametrize(
    ("model", "reason"),
    [
        ('mesh "flat.obj"\nfield u = x\ndt(u) = laplacian(u)', "comes from a file"),
        (
            SQUARE + "dt(u) = laplacian(u)\non vertices where index == 0: u = 0",
            ":4 is written for the mesh's own",
        ),
        (SQUARE + "dt(u) = laplacian(u) + random_load\nfield random_load = random()", "other random numbers"),
        (
            DUST + "particles p count 1 per cell\nlinks l on p within 0.2",
            ":4 joins particles that are seeded",
        ),
        (
            DUST + "particles p count 5\ndt(u) = count(near(p.pos, x, dx))\nfield pos on p = index/5",
            "fixed count",
        ),
        (
            DUST + "particles p count 9\nlinks l on p within dx\nfield pos on p = index/9",
            ":4 makes other elements",
        ),
    ],
)
def test_cells_that_cannot_be_refined_leave_the_steps_measured(courant, model, reason):
    courant.write("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "flat.obj")
    output = verify(courant, model + DECAY, status=1).stdout
    row = table(output)["q"]
    assert (row["cells order"], row["cells"], row["total"]) == ("-", "?", "?")
    assert number(row["steps order"]) == pytest.approx(1, abs=0.02)
    assert reason in output


@pytest.mark.parametrize(
    "rate",
    [
        "-diff(sum((e.a.u - e.b.u)^2 for e in edges), u)",
        "count(vertices)",
        "sum(u)",
        "area",
        "sum(1 for e in incident(edges))",
    ],
)
def test_a_mesh_whose_elements_are_the_model_is_kept(courant, rate):
    output = verify(courant, f"{SQUARE}dt(u) = {rate}{DECAY}").stdout
    assert "cells" not in table(output)["u"]
    assert "The mesh is not refined: model.pde:3 is written for the mesh's own elements" in output


def test_a_grid_that_is_only_a_box_is_kept(courant):
    output = verify(courant, "grid x in 0..1 cells 4\nparticles dust count 2 per cell" + DECAY).stdout
    assert "cells" not in table(output)["q"]
    assert "Not refined: dust." in output


def test_a_field_on_triangles_has_no_error_from_finer_ones(courant):
    model = SQUARE + "field heat on triangles\ndt(heat) = u^2\ndt(u) = -u"
    rows = table(verify(courant, model + DECAY, status=1).stdout)
    assert rows["heat"]["cells"] == "?"
    assert number(rows["heat"]["steps order"]) == pytest.approx(1, abs=0.02)
    assert rows["u"]["limit"] == "steps"


def test_particles_that_are_reordered_are_compared_by_index(courant):
    model = """
        particles dust count 9000
        field pos on dust = [random(), random()]
        field start on dust = pos
        field crowd on dust
        step { pos, crowd = (1 - dt)*pos, count(near(pos, pos, 0.01)) }
        integrate to 1 step 0.05
        print sqrt(mean(norm(pos - exp(-t)*start)^2))
    """
    error = number(table(verify(courant, model, "--only", "pos").stdout)["pos"]["total"])
    assert error == pytest.approx(float(courant.run(model).stdout), rel=0.06)

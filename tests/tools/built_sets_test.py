"""Meshes, particles and links in built programs, sweeps, the cache and checkpoints."""

import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import checkpoint_reader

KEPT = Path(__file__).resolve().parents[1] / "checkpoints"

SHEET = """
    param w = 1
    param n = 4
    param beads_count = 9
    param reach = 1
    mesh rectangle(w, 1, n, 3)
    particles beads count beads_count
    links springs on beads joining index, (index + reach) % beads_count
    field u = random()
    field q on beads = random()
    dt(u) = 0.01*laplacian(u) + mean(q)
    dt(q) = -diff(sum((s.a.q - s.b.q)^4 for s in springs), q) + 0.01*noise()
    on beads where q > 0.6: q = 1
    integrate to 1 step 1/16
    print "{count(vertices)} {count(springs)} {integral(1 + 0*u):.9g} {mean(u):.17g}"
"""
SURFACE = """
    param file = "shape.obj"
    mesh file
    field u = 1
    dt(u) = 0
    integrate to 2 step 1
    print integral(u)
"""
TETRAHEDRON = """
    $MeshFormat
    2.2 0 8
    $EndMeshFormat
    $Nodes
    4
    1 0 0 0
    2 3 0 0
    3 0 2 0
    4 0 0 5
    $EndNodes
    $Elements
    1
    1 4 0 1 2 3 4
    $EndElements
"""


def plate(width, faces="f 1 2 3\nf 1 3 4\n"):
    return f"v 0 0 0\nv {width} 0 0\nv {width} 1 0\nv 0 1 0\n{faces}"


def build(courant, model, name="model.pde"):
    courant("build", courant.write(model, name), "-o", "program")
    return replace(courant, program=courant.folder / "program")


def has_symbol(program, name):
    return f" {name}\n" in subprocess.check_output(["nm", program.program], text=True)


def test_a_built_program_takes_other_sizes_and_resumes_to_the_same_bits(courant):
    program = build(courant, SHEET)
    settings = ["--set=w=2.5", "--set=n=7", "--set=beads_count=40", "--set=reach=3"]
    printed = courant("run", "model.pde", *settings, "--checkpoint", "whole.ckpt").stdout
    assert printed.startswith("32 40 2.5 ")
    program(*settings, "--to", "0.25", "--checkpoint", "relay.ckpt")
    relay = [*settings, "--resume", "relay.ckpt", "--checkpoint", "relay.ckpt"]
    courant("run", "model.pde", *relay, "--to", "0.5")
    assert program(*relay).stdout == printed
    whole, relayed = (checkpoint_reader.state(courant.folder / f"{name}.ckpt") for name in ("whole", "relay"))
    assert relayed == whole

    sweep = ["--sweep", "n=1,20", "--sweep", "beads_count=2,30"]
    lines = program(*sweep).stdout
    assert lines == courant("run", "model.pde", *sweep).stdout
    assert [line.split()[:2] for line in lines.splitlines()] == [
        [v, s] for v in ("8", "84") for s in ("2", "30")
    ]

    for setting, reason in [
        ("w=-1", "must be positive"),
        ("n=2.5", "whole"),
        ("beads_count=-1", "whole"),
        ("reach=9", "joins 0 to itself"),
    ]:
        assert reason in program("--set", setting, status=2).stderr
    assert has_symbol(program, "courant_shape_mesh")
    assert not has_symbol(program, "courant_read_mesh")


def test_a_built_program_reads_its_mesh_when_it_runs(courant):
    courant.write(plate(2), "source/shape.obj")
    program = build(courant, SURFACE, "source/model.pde")
    assert not has_symbol(program, "courant_input_readers")
    (courant.folder / "elsewhere").mkdir()
    program = replace(program, folder=courant.folder / "elsewhere")
    assert program().stdout == "2\n"
    courant.write(plate(3), "shape.obj")  # beside the program
    assert program().stdout == "3\n"
    program.write(plate(4), "given.obj")
    assert program("--set", "file=given.obj").stdout == "4\n"
    assert "cannot read 'absent.obj'" in program("--set", "file=absent.obj", status=3).stderr
    program.write(TETRAHEDRON, "solid.msh")
    assert "built for a surface; build it again" in program("--set", "file=solid.msh", status=2).stderr


def test_a_changed_mesh_is_not_hidden_by_the_cache(courant):
    for width in (2, 3):
        courant.write(plate(width), "shape.obj")
        assert courant.run(SURFACE).stdout == f"{width}\n"
    for text, size in [(TETRAHEDRON, 5), (TETRAHEDRON.replace("1 4 0 1 2 3 4", "1 2 0 1 2 3"), 3)]:
        courant.write(text, "shape.msh")
        assert courant.run(SURFACE, "--set", "file=shape.msh").stdout == f"{size}\n"


def test_a_checkpoint_of_other_sets_is_refused(courant):
    courant.run(SHEET, "--checkpoint", "run.ckpt")
    for setting, reason in [
        ("n=5", "it is from another mesh: it has 20 vertices, and this run has 24"),
        ("w=2", "it is from another mesh: it has as many vertices, but in other places"),
        ("beads_count=10", "it has 9 beads, and this run has 10"),
        ("reach=2", "it has as many springs, but they join other beads"),
    ]:
        assert reason in courant.run(SHEET, "--resume", "run.ckpt", "--set", setting, status=2).stderr


def test_a_checkpoint_goes_with_what_a_mesh_file_holds(courant):
    courant.write(plate(2), "shape.obj")
    courant.run(SURFACE, "--to", "1", "--checkpoint", "run.ckpt")
    courant.write(plate(2, "f 1 2 4\nf 2 3 4\n"), "shape.obj")
    assert "they join other vertices" in courant.run(SURFACE, "--resume", "run.ckpt", status=2).stderr
    courant.write(f"# a comment\n{plate(2)}", "shape.obj")
    assert courant.run(SURFACE, "--resume", "run.ckpt").stderr == "courant: note: resuming at t = 1\n"


def test_a_kept_checkpoint_of_sets_opens(courant):
    for ending in ("pde", "ckpt"):
        shutil.copy(KEPT / f"format_1_sets.{ending}", courant.folder)
    assert "resuming at t = 2" in courant("run", "format_1_sets.pde", "--resume", "format_1_sets.ckpt").stderr

"""Sums over elements give the same bits with any number of threads, on sets large enough to share."""

import subprocess
from pathlib import Path

import checkpoint_reader
import pytest

# No count is a multiple of a vector's lanes or of the threads.
MESH = """
    mesh rectangle(1, 1, 181, 150)
    field pos = position + 1e-3*[random(), random(), random()]
    field u = random()
    let stretch = sum((norm(e.a.pos - e.b.pos) - e.length)^2 for e in edges)
    let swell = sum(norm(cross(s.b.pos - s.a.pos, s.c.pos - s.a.pos)) for s in triangles)
    dt(pos) = -diff(stretch + swell, pos) - mean(pos)
    dt(u) = 1e-5*laplacian(u) - integral(u^2)*u
    on boundary: u = 0
    integrate to 0.04 step 0.01 with euler
    print "{stretch:.17g} {swell:.17g} {max(pos.z):.17g}"
"""
# The second links all end at a few beads, which so have hundreds of them.
LINKS = """
    particles beads count 50021
    links springs on beads joining index, (7*index + 3) % 50021 where index % 5 != 0 and index != 25010
    links spokes on beads joining index, index % 97 where index >= 97
    field pos on beads = [random(), random()]
    let E = sum(norm(s.a.pos - s.b.pos)^3 for s in springs) + sum(norm(s.a.pos - s.b.pos) for s in spokes)
    dt(pos) = -diff(E, pos) - mean(pos)
    integrate to 0.004 step 0.001 with euler
    print "{E:.17g} {min(pos.x):.17g}"
"""
MORE_THAN_A_PIPE_HOLDS = f'at end {{ for i in 1..2000 {{ print "{"." * 1000}" }} }}'


def run_with(courant, threads):
    """Gives its first line and its last state. A full pipe holds it up, so its threads can be counted."""
    command = [courant.program, "run", "model.pde", "--threads", str(threads), "--checkpoint", "end.ckpt"]
    with subprocess.Popen(command, cwd=courant.folder, stdout=subprocess.PIPE, text=True) as process:
        printed = process.stdout.readline()
        started = list(Path(f"/proc/{process.pid}/task").iterdir())
        assert len(started) >= threads, "the sets are too small to be shared"
        process.stdout.read()
    assert process.returncode == 0
    return printed, checkpoint_reader.state(courant.folder / "end.ckpt")


@pytest.mark.parametrize("precision", ["double", "single"])
@pytest.mark.parametrize("model", [MESH, LINKS], ids=["mesh", "links"])
def test_the_same_bits(courant, model, precision):
    courant.write(f"{model}    option precision = {precision}\n    {MORE_THAN_A_PIPE_HOLDS}\n")
    assert run_with(courant, 1) == run_with(courant, 2) == run_with(courant, 3)


# Its factors are large enough to share, and its folds would magnify any difference.
CLOTH = """
    mesh rectangle(1, 1, 17, 14)
    field pos = position
    let stretch = sum(50*(norm(e.a.pos - e.b.pos) - e.length)^2 for e in edges)
    dtt(pos) = -diff(stretch, pos)/1e-3 + [0, 0, -9.81]
    on vertices where y == 0 and (x == 0 or x == 1): pos = position
    integrate to 70/64 step 1/64 with backward_euler
"""


def test_implicit_cloth_has_the_same_bits_and_resumes_to_them(courant):
    courant.run(CLOTH, "--threads", 1, "--checkpoint", "alone.ckpt")
    courant.run(CLOTH, "--threads", 3, "--to", 1, "--checkpoint", "relay.ckpt")
    courant.run(CLOTH, "--threads", 2, "--resume", "relay.ckpt", "--checkpoint", "relay.ckpt")
    alone, relay = (checkpoint_reader.state(courant.folder / name) for name in ("alone.ckpt", "relay.ckpt"))
    assert alone == relay

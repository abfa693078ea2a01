"""A real surface's operators and bending forces, against formulas of their own in NumPy."""

from pathlib import Path

import numpy as np
import pytest

FISH = Path(__file__).resolve().parents[2] / "examples/meshes/data/fish_low_resolution.obj"
LINES = [line.split() for line in FISH.read_text().splitlines()]
POINTS = np.array([line[1:4] for line in LINES if line[:1] == ["v"]], dtype=float)
FACES = np.array([[int(end.split("/")[0]) - 1 for end in line[1:]] for line in LINES if line[:1] == ["f"]])
WEIGHTS = np.sin(np.arange(len(POINTS)) ** 2.0)  # so that one number notices any vertex


def weighted(courant, declarations, value):
    model = f'mesh "{FISH}"\n{declarations}\nprint "{{sum(sin(index^2)*({value})):.17g}}"'
    return float(courant.run(model).stdout)


def test_the_laplacian_is_the_cotangent_formula(courant):
    u = np.sin(3 * POINTS[:, 0]) * POINTS[:, 1] + POINTS[:, 2] ** 2
    flows, areas = np.zeros(len(u)), np.zeros(len(u))
    for turn in range(3):
        tip, a, b = np.roll(FACES, turn, axis=1).T
        sides = POINTS[a] - POINTS[tip], POINTS[b] - POINTS[tip]
        lengths = np.prod(np.linalg.norm(sides, axis=2), axis=0)
        angle = np.arccos(np.sum(sides[0] * sides[1], axis=1) / lengths)
        np.add.at(flows, a, (u[b] - u[a]) / np.tan(angle) / 2)
        np.add.at(flows, b, (u[a] - u[b]) / np.tan(angle) / 2)
        np.add.at(areas, tip, lengths * np.sin(angle) / 6)
    for value in ("laplacian(u)", "div(grad(u))"):
        found = weighted(courant, "field u = sin(3*x)*y + z^2", value)
        assert found == pytest.approx(WEIGHTS @ (flows / areas), rel=1e-9)


def folding(points):
    """The sum over all inner edges of the cosine between the normals of their triangles."""
    normals = np.cross(points[FACES[:, 1]] - points[FACES[:, 0]], points[FACES[:, 2]] - points[FACES[:, 0]])
    normals /= np.sqrt(np.sum(normals**2, axis=1))[:, None]
    face_of = {(face[i - 1], face[i]): number for number, face in enumerate(FACES) for i in range(3)}
    pairs = np.array([(number, face_of[b, a]) for (a, b), number in face_of.items() if a < b])
    return np.sum(normals[pairs[:, 0]] * normals[pairs[:, 1]])


def test_the_force_on_hinges_is_the_gradient_of_their_energy(courant):
    declarations = """field pos = position
def unit(p, q, r) = cross(q - p, r - p)/norm(cross(q - p, r - p))
let E = sum(dot(unit(h.a.pos, h.b.pos, h.c.pos), unit(h.b.pos, h.a.pos, h.d.pos)) for h in hinges)"""
    nudge = 1e-30j * np.outer(WEIGHTS, [1, 2, 3])  # a complex step has no rounding to fear
    found = weighted(courant, declarations, "dot(diff(E, pos), [1, 2, 3])")
    assert found == pytest.approx(folding(POINTS + nudge).imag * 1e30, rel=1e-9)

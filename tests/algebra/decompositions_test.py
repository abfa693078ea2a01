"""svd and polar against NumPy's, and their derivatives against differences of NumPy's."""

import numpy as np
import pytest

EPSILON = {"double": 2.0**-52, "single": 2.0**-23}
CASES = [(2, "double"), (3, "double"), (2, "single"), (3, "single")]
ALONG = np.array([[0.3, -0.7, 0.2], [0.9, 0.1, -0.4], [-0.5, 0.6, 0.8]])
ACROSS = np.array([[-0.6, 0.2, 0.5], [0.4, 0.7, 0.9], [0.1, -0.8, 0.3]])


def rotations(random, count, size):
    q = np.linalg.qr(random.normal(size=(count, size, size)))[0]
    q[:, :, 0] *= np.linalg.det(q)[:, None]
    return q


def with_values(rows, size, each):
    """For each row, the diagonal matrix of its last values, and that matrix between random rotations."""
    random = np.random.default_rng(1)
    diagonal = np.array([np.diag(row[-size:]) for row in rows], dtype=float)
    many = np.repeat(diagonal, each, axis=0)
    turned = rotations(random, len(many), size) @ many @ rotations(random, len(many), size)
    return np.concatenate([diagonal, turned])


def signed_svd(f):
    u, s, vt = np.linalg.svd(f)
    for frame in (u, vt.mT):
        sign = np.sign(np.linalg.det(frame))
        frame[:, :, -1] *= sign[:, None]
        s[:, -1] *= sign
    return u, s, vt.mT


def evaluate(courant, matrices, precision, text, names, *options):
    """Runs `text` with a matrix in each cell of the field `given`; gives each name's components by cell."""
    count, size, _ = matrices.shape
    for i, j in np.ndindex(size, size):
        np.save(courant.folder / f"f{i}{j}.npy", matrices[:, i, j])
    rows = ", ".join("[" + ", ".join(f'load("f{i}{j}.npy")' for j in range(size)) + "]" for i in range(size))
    saves = "".join(f'save all = components({name}) to "{name}.npy"\n' for name in names)
    head = f"option precision = {precision}\ngrid x in 0..1 cells {count}\nfield given = [{rows}]\n"
    courant.run(head + text + saves, *options)
    return [np.load(courant.folder / f"{name}.npy").astype(float).reshape(-1, count).T for name in names]


def hard_matrices(size, precision):
    random = np.random.default_rng(2)
    gaps = 10.0 ** -np.arange(1, 18)
    rows = [
        [1, 1, 1],
        [2, 1, 1],
        [2, 2, 1],
        [1, 1, -1],
        [1, 2, 3],
        [-1, -1, -1],
        [1, 1, 0],
        [0, 1, 0],
        [0, 0, 0],
    ]
    for gap in gaps:
        rows += [[1 + gap, 1, 1 - gap], [3, 1, -1 - gap], [1, 1 - gap, gap], [1, gap, gap**2], [gap, 1, -gap]]
    shape = (10000, size, size)
    graded = random.normal(size=shape) * 10.0 ** random.uniform(-9, 0, size=shape)
    whole = random.integers(-1, 2, size=shape)
    plain = np.concatenate([with_values(rows, size, 50), random.normal(size=shape), graded, whole])
    extreme = 1e25 if precision == "single" else 1e250
    some = plain[abs(plain).max(axis=(1, 2)) > 1e-3][::10]  # so that no result is subnormal
    matrices = np.concatenate([plain, some * extreme, some / extreme])
    return matrices.astype(np.float32).astype(float) if precision == "single" else matrices


def check_factors(courant, size, precision, *options):
    f = hard_matrices(size, precision)
    text = "let U, s, V = svd(given)\nlet R, S = polar(given)\n"
    u, s, v, r, stretch = evaluate(courant, f, precision, text, ["U", "s", "V", "R", "S"], *options)
    u, v, r, stretch = (m.reshape(f.shape) for m in (u, v, r, stretch))
    tolerance = 24 * EPSILON[precision]
    for rotation in (u, v, r):
        assert abs(rotation.mT @ rotation - np.eye(size)).max() < tolerance
        assert abs(np.linalg.det(rotation) - 1).max() < 2 * tolerance
    assert (s[:, :-1] >= abs(s[:, 1:])).all()
    assert (stretch == stretch.mT).all()
    expected = signed_svd(f)[1]
    allowed = tolerance * expected[:, :1]
    assert (abs(s - expected) <= allowed).all()
    assert (abs(u * s[:, None] @ v.mT - f) <= allowed[:, None]).all()
    assert (abs(r @ stretch - f) <= allowed[:, None]).all()
    assert (abs(v * s[:, None] @ v.mT - stretch) <= 2 * allowed[:, None]).all()


@pytest.mark.parametrize(("size", "precision"), CASES)
def test_factors(courant, size, precision):
    check_factors(courant, size, precision)


def test_factors_on_a_device(courant):
    check_factors(courant, 3, "double", "--backend", "opencl")


def of_polar(f):
    u, _, v = signed_svd(f)
    r = u @ v.mT
    size = f.shape[1]
    return (r * ALONG[:size, :size] + r.mT @ f * ACROSS[:size, :size]).sum(axis=(1, 2))


def of_values(f):
    s = signed_svd(f)[1]
    return np.exp(s / 2).sum(axis=1) + s.prod(axis=1) ** 2 / 10


def of_frames(f):
    u, s, v = signed_svd(f)
    size = f.shape[1]
    return (u * np.exp(s / 2)[:, None] @ v.mT * ALONG[:size, :size]).sum(axis=(1, 2))


# A number made of the factors; the same by NumPy; the powers of the rounding unit that two derivatives reach.
FUNCTIONS = {
    "polar": ("dot(R, A) + dot(S, B)", of_polar, (1, 1)),
    "values": ("sum(exp(c/2) for c in s) + product(c for c in s)^2/10", of_values, (1, 1 / 2)),
    "frames": ("dot(U*diag(exp(s/2))*transpose(V), A)", of_frames, (1 / 2, 1 / 3)),
}


def derivatives(courant, f, precision, formula, *options):
    """Along A, and then along B too: forward, and then with the first of the two in reverse."""
    size = f.shape[1]
    text = f"""
        param A = {ALONG[:size, :size].tolist()}
        param B = {ACROSS[:size, :size].tolist()}
        var a; var b
        field u
        let U, s, V = svd(given + (a + u)*A + b*B)
        let R, S = polar(given + (a + u)*A + b*B)
        let e = {formula}
        let back = diff(sum(e), u)
        let slopes = [diff(e, a), diff(diff(e, a), b), back, diff(back, b)]
    """
    return evaluate(courant, f, precision, text, ["slopes"], *options)[0].T


def differences(function, f):
    """Central ones, with a step of Richardson's extrapolation."""
    size = f.shape[1]

    def at_step(h):
        a, b = h * ALONG[:size, :size], h * ACROSS[:size, :size]
        mixed = function(f + a + b) - function(f + a - b) - function(f - a + b) + function(f - a - b)
        return np.array([(function(f + a) - function(f - a)) / (2 * h), mixed / (4 * h * h)])

    return (4 * at_step(1e-3) - at_step(2e-3)) / 3


def check_derivatives(courant, size, precision, name, *options):
    formula, function, powers = FUNCTIONS[name]
    rows = [[1, 1, 1], [2, 1, 1], [2, 2, 1], [1.7, 1.2, 0.6], [2, 2, -1], [2, 1.5, -0.5], [1, 1, 0]]
    for gap in 10.0 ** -np.arange(1, 16):
        rows += [[1 + gap, 1, 1 - gap], [2, 1 + gap, 1]]
    f = with_values(rows, size, 20)
    found = derivatives(courant, f, precision, formula, *options)
    expected = differences(function, f)
    for row, slopes in enumerate(found):
        own_error = (1e-9, 3e-8)[row % 2]  # of the differences
        assert abs(slopes - expected[row % 2]).max() < own_error + 50 * EPSILON[precision] ** powers[row % 2]


@pytest.mark.parametrize("name", FUNCTIONS)
@pytest.mark.parametrize(("size", "precision"), CASES)
def test_derivatives(courant, size, precision, name):
    check_derivatives(courant, size, precision, name)


def test_derivatives_on_a_device(courant):
    check_derivatives(courant, 2, "double", "values", "--backend", "opencl")


DEGENERATE = [[0, 0, 0], [0, 1, 0], [1, 1, -1], [2, 1, -1]]


@pytest.mark.parametrize("precision", EPSILON)
def test_derivatives_are_finite_where_the_rotation_is_not_unique(courant, precision):
    formula = " + ".join(formula for formula, _, _ in FUNCTIONS.values())
    assert np.isfinite(derivatives(courant, with_values(DEGENERATE, 3, 20), precision, formula)).all()


def test_a_sum_of_squares_is_smooth_even_there(courant):
    f = with_values(DEGENERATE, 3, 20)
    found = derivatives(courant, f, "double", "dot(s, s)/2")
    assert abs(found[0::2] - (f * ALONG).sum(axis=(1, 2))).max() < 1e-13
    assert abs(found[1::2] - (ALONG * ACROSS).sum()).max() < 1e-6

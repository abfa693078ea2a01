"""A grid of 1, 2 or 3 cells along an axis gives the right answer, or is refused with the reason."""

import pytest

# Each line is steady under its conditions, and every stencil is exact for it.
AXES = {
    "periodic": ("periodic", "2", ""),
    "value": ("", "2 + x", "on x.min, x.max: u = 2 + x"),
    "Robin": ("", "2 + x", "on x.min: dn(u) = -1\non x.max: dn(u) + u = 4"),
}


@pytest.mark.parametrize("cells", [1, 2, 3])
@pytest.mark.parametrize("order", [2, 4, 8])
@pytest.mark.parametrize("kind", AXES)
def test_works_or_is_refused(courant, kind, order, cells):
    periodic, line, conditions = AXES[kind]
    model = f"""
option order = {order}
grid x in 0..1 cells {cells} {periodic}, y in 0..1 cells 5 periodic
field u = {line}
dt(u) = laplacian(u)
{conditions}
integrate to 0.01 step 0.001 with rk4
expect u == {line} within 1e-12
"""
    # Above order 2, the polynomial at a wall goes through three cells for a value, and more for a slope.
    if order > 2 and (kind == "Robin" or (kind == "value" and cells < 3)):
        assert "use more cells" in courant.run(model, status=2).stderr
    else:
        courant.run(model)

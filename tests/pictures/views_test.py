"""Pictures in three dimensions: surfaces and volumes."""

import numpy as np
import pytest
from reading import VIRIDIS_HIGH, at, coloured, data_area, extent, frames, middle, near, picture, stage

CUBE = "grid x in -1..1 cells 24, y in -1..1 cells 24, z in -1..1 cells 24"


def project(point, azimuth, elevation, shape):
    """Where the camera puts a point of CUBE, and the pixels in a length of 1."""
    turn, rise = np.radians([azimuth, elevation])
    right = [-np.sin(turn), np.cos(turn), 0]
    up = [-np.sin(rise) * np.cos(turn), -np.sin(rise) * np.sin(turn), np.cos(rise)]
    scale = min(shape[1] / np.abs(right).sum(), shape[0] / np.abs(up).sum()) / 2
    return scale * np.array([right, up]) @ point, scale


@pytest.mark.parametrize(("azimuth", "elevation"), [(-60, 25), (110, -40), (-90, 90)])
def test_a_ball_is_round_and_where_the_camera_says(courant, azimuth, elevation):
    camera = f"azimuth = {azimuth}, elevation = {elevation}"
    courant.run(f"""
        {CUBE} mapped z + 0.2*(z^2 - 1)
        field u = max(0, 1 - norm([x - 0.4, y + 0.2, z - 0.3])/0.5)
        draw u to "volume.png" with volume({camera}), range = 0.2..0.5
        draw u to "level.png" with surface(level = 0.2, {camera})
    """)
    fog = coloured(stage(picture(courant, "volume.png")))
    level = coloured(picture(courant, "level.png")[60:-60, 92 : 92 + fog.shape[1]])
    centre, scale = project([0.4, -0.2, 0.3], azimuth, elevation, fog.shape)
    for mask, within in ((fog, 0.15), (level, 0.03)):
        assert middle(mask) == pytest.approx(centre, abs=2)
        assert extent(mask) == pytest.approx((0.8 * scale, 0.8 * scale), rel=within)


def test_near_things_hide_far_ones_and_are_lit_from_above(courant):
    courant.run(f"""
        {CUBE}
        field u = exp(-12*(x^2 + (y + 0.5)^2 + z^2)) - exp(-12*(x^2 + (y - 0.5)^2 + z^2))
        draw u to "front.png" with volume(azimuth = -90, elevation = 0), coolwarm(range = -0.3..0.3)
        draw u to "back.png" with volume(azimuth = 90, elevation = 0), coolwarm(range = -0.3..0.3)
        draw u to "level.png" with surface(level = 0.2, azimuth = -90, elevation = 0), gray
    """)
    front, back = (stage(picture(courant, name)) for name in ("front.png", "back.png"))
    assert at(front, 0.5, 0.5)[0] > at(front, 0.5, 0.5)[2] + 50
    assert at(back, 0.5, 0.5)[2] > at(back, 0.5, 0.5)[0] + 50
    for shown in (front, picture(courant, "level.png")[60:-60, 92 : 92 + front.shape[1]]):
        assert at(shown, 0.5, 0.62).sum() > 1.15 * at(shown, 0.5, 0.38).sum()


def test_a_volume_shows_a_cylinder_in_its_true_shape(courant):
    courant.run("""
        grid cylindrical r in 0.5..1 cells 4, theta in 0..2*pi cells 8 periodic, z in 0..0.4 cells 2
        field u = 1
        draw u to "a.png" with volume(azimuth = -90, elevation = 90), range = 0..1
    """)
    ring = coloured(stage(picture(courant, "a.png")))
    width, height = extent(ring)
    assert width == pytest.approx(height, abs=4)
    assert ring.sum() / (width * height) == pytest.approx(0.75 * np.pi / 4, abs=0.04)


def test_heights_fill_the_box_and_keep_their_scale_in_an_animation(courant):
    courant.run("""
        grid x in -1..1 cells 33, y in -1..1 cells 33
        field h = 1e-6*exp(-9*(x^2 + y^2))
        draw h to "a.png" with surface(azimuth = -90, elevation = 0)
        draw h to "b.png" with surface
        draw h to "b.gif" with surface
        draw h to "a.gif" with surface(elevation = 0)
        draw h = h/2 to "a.gif" with surface(elevation = 0)
    """)
    hill = coloured(stage(picture(courant, "a.png")))
    assert extent(hill)[1] / hill.shape[1] == pytest.approx(0.4, abs=0.01)
    first, second = (extent(coloured(stage(frame)))[1] for frame in frames(courant, "a.gif"))
    assert second == pytest.approx(first / 2, abs=3)
    assert np.abs(picture(courant, "b.gif") - picture(courant, "b.png")).mean() < 1  # its own palette


def test_points_give_true_proportions(courant):
    courant.run("""
        grid a in 0..2*pi cells 48 periodic, b in 0..1 cells 8
        field u = 1
        draw u to "disc.png" with points = [b*cos(a), b*sin(a)], range = 0..1
        draw u to "tube.png" with points = [cos(a), sin(a), 8*b], azimuth = 0, elevation = 0
    """)
    width, height = extent(near(data_area(picture(courant, "disc.png")), VIRIDIS_HIGH))
    assert width == pytest.approx(height, abs=2)
    assert width > 250
    width, height = extent(coloured(stage(picture(courant, "tube.png"))))
    assert height / width == pytest.approx(3.5, rel=0.02)


@pytest.mark.parametrize("value", ["0", "zero/zero", "x/zero", "1e308*x"])
def test_odd_data_on_thin_grids_is_drawn(courant, value):
    """Fields may not hold such values, but what is drawn may."""
    grids = {
        "x in -1..1 cells 2, y in 0..0.1 cells 1, z in 0..0.1 cells 1": [
            "volume",
            "surface",
            "arrows = [u, u, 1]",
        ],
        "x in -1..1 cells 2, y in 0..1 cells 2": ["surface", "points = [u, x, y]", "points = [u, u]"],
    }
    for grid, styles in grids.items():
        lines = [f'draw u to "{i}.png" with {style}' for i, style in enumerate(styles)]
        courant.run("\n".join([f"grid {grid}", "var zero = 0", f"let u = {value} + zero*x", *lines]))
        assert all(near(picture(courant, f"{i}.png"), (0, 0, 0)).any() for i in range(len(styles)))


@pytest.mark.parametrize("setting", ["level", "azimuth", "elevation"])
def test_a_setting_that_is_not_finite_is_refused(courant, setting):
    model = f'{CUBE}\nfield u = x\nvar q = 0\ndraw u to "a.png" with surface({setting} = q/q)'
    assert f"its {setting}, nan, must be finite" in courant.run(model, status=2).stderr


def test_a_resumed_run_draws_the_same_bytes(courant):
    model = """
        grid x in 0..1 cells 4, y in 0..0.2 cells 4
        field u = 1 + x
        var q = 1
        dt(u) = -u
        dt(q) = -q
        every 0.2 {
          draw u to "sheet.gif" with points = [x*u, y], title = "{q}", labels = ["a", "b {q}", "c {t}"]
          draw u to "arrows.gif" with arrows = [u, y]
          draw q to "q.png" with title = "q is {q}", zoom = 2
          draw q to "labelled.png" with labels = ["time", "q, now {q}"]
        }
        integrate to 0.4 step 0.1
    """
    courant.run(model, "--out", "whole")
    courant.run(model, "--out", "parts", "--to", 0.2, "--checkpoint", "a.ckpt")
    courant.run(model, "--out", "parts", "--resume", "a.ckpt", "--checkpoint", "b.ckpt")
    # With no frames left to draw, the curves have only the checkpoint's text.
    courant.run(model, "--out", "parts", "--resume", "b.ckpt")
    for name in ("sheet.gif", "arrows.gif", "q.png", "labelled.png"):
        assert (courant.folder / "parts" / name).read_bytes() == (
            courant.folder / "whole" / name
        ).read_bytes()

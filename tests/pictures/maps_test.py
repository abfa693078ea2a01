"""Flat pictures: arrows, slices, curved grids, colour channels, titles and zoom."""

import numpy as np
import pytest
from PIL import Image
from reading import (
    LEFT,
    MISSING,
    TOP,
    VIRIDIS_HIGH,
    VIRIDIS_LOW,
    VIRIDIS_MIDDLE,
    arrow_near,
    at,
    coloured,
    data_area,
    extent,
    frames,
    near,
    picture,
    same_angle,
)

SQUARE = "grid x in -1..1 cells 16, y in -1..1 cells 16\nfield u = 0\n"
WHITE = (255, 255, 255)


def area(courant, name):
    return data_area(picture(courant, name))


def test_arrows_point_with_the_vector_and_avoid_missing_points(courant):
    courant.run("""
        grid x in -1..1 cells 32, y in -1..1 cells 32
        exclude hole where x > 0.5 and y > 0.5
        field u = 0
        field v = [-y, x]
        draw u to "a.png" with arrows = v, range = 0..1
    """)
    shown = area(courant, "a.png")
    for across, up, angle in [(0.88, 0.5, 90), (0.5, 0.88, 180), (0.12, 0.5, -90), (0.83, 0.17, 45)]:
        assert same_angle(arrow_near(shown, across, up)[0], angle)
    assert arrow_near(shown, 0.5 + 8 / 21, 0.5)[1] == pytest.approx(
        2 * arrow_near(shown, 0.5 + 4 / 21, 0.5)[1], abs=3
    )
    assert near(shown[:110, -110:], MISSING).all()


def test_a_vector_is_one_map_of_its_size_with_steady_arrows(courant):
    courant.run(f"""
        {SQUARE}
        field v on faces = [3, 4]
        draw v to "v.png" with range = 0..10
        draw u to "u.png"
        draw v to "v.gif" with range = 0..1000
        draw v = v/2 to "v.gif" with range = 0..1000
    """)
    assert picture(courant, "v.png").shape == picture(courant, "u.png").shape
    assert near(area(courant, "v.png"), VIRIDIS_MIDDLE).mean() > 0.7
    (angle, first), (_, second) = (
        arrow_near(data_area(frame), 0.5, 0.5) for frame in frames(courant, "v.gif")
    )
    assert same_angle(angle, 53)
    assert second == pytest.approx(first / 2, abs=2)


def test_slices_cut_any_axis(courant):
    courant.run("""
        grid x in 0..4 cells 4, y in 0..3 cells 3, z in 0..2 cells 2
        field u = floor(x) + 10*floor(y) + 100*floor(z)
        field v = [1, 50, -2]
        draw u to "x.png" with image, gray(range = 0..255), slice(x = 1.2)
        draw u to "y.png" with image, gray(range = 0..255), slice(y)
        draw u to "v.png" with slice(y = 0), arrows = v, range = 500..600
    """)
    assert picture(courant, "x.png")[..., 0].tolist() == [[101, 111, 121], [1, 11, 21]]
    assert picture(courant, "y.png")[..., 0].tolist() == [[110, 111, 112, 113], [10, 11, 12, 13]]
    assert same_angle(arrow_near(area(courant, "v.png"), 0.5, 0.5)[0], -63)


def test_a_ring_is_round_and_its_arrows_turn(courant):
    courant.run("""
        grid polar r in 0.5..1 cells 8, theta in 0..2*pi cells 32 periodic
        field u = sin(theta)
        draw u to "a.png"
        draw u to "v.png" with arrows = [0, 1], range = 5..6
        draw u to "bare.png" with image
    """)
    shown = area(courant, "a.png")
    y, x = np.mgrid[:512, :512] - 255.5
    radius = np.hypot(x, y) * 1.05 / 256
    assert coloured(shown)[(radius > 0.51) & (radius < 0.99)].all()
    assert near(shown, WHITE, 0)[(radius < 0.49) | (radius > 1.01)].all()
    assert len(np.unique(shown[(radius > 1) & (radius < 1.01)])) > 50  # a smooth edge
    assert near(at(shown, 0.5, 0.85), VIRIDIS_HIGH)
    assert near(at(shown, 0.5, 0.15), VIRIDIS_LOW)
    assert same_angle(arrow_near(area(courant, "v.png"), 0.85, 0.5)[0], 90)
    assert same_angle(arrow_near(area(courant, "v.png"), 0.5, 0.85)[0], 180)
    assert picture(courant, "bare.png").shape == (32, 8, 3)


def test_slices_of_a_ball_have_the_pole_up(courant):
    courant.run("""
        grid spherical r in 0..1 cells 4, theta in 0..pi cells 32, phi in 0..pi/2 cells 4
        field u = cos(theta)
        draw u to "meridian.png"
        draw u to "equator.png" with slice(theta)
        draw u to "globe.png" with slice(r)
        draw u to "south.png" with slice(r), arrows = [0, 1, 0], range = 5..6
    """)
    width, height = extent(coloured(area(courant, "meridian.png")))
    assert height == pytest.approx(2 * width, abs=4)
    for name in ("meridian.png", "globe.png"):
        assert near(at(area(courant, name), 0.08, 0.96), VIRIDIS_HIGH)
        assert near(at(area(courant, name), 0.08, 0.04), VIRIDIS_LOW)
    assert coloured(area(courant, "equator.png")).mean() == pytest.approx(np.pi / 4 / 1.05**2, abs=0.01)
    assert same_angle(arrow_near(area(courant, "south.png"), 0.5, 0.5)[0], -90)


@pytest.mark.parametrize("precision", ["single", "double"])
def test_bare_pictures_give_back_every_byte(courant, precision):
    courant.run(f"""
        option precision = {precision}
        grid x in 0..16 cells 16, y in 0..16 cells 16
        field grey = (floor(x) + 16*floor(y))/255
        field c = [grey, 1 - grey, 0]
        draw grey to "grey.png" with image, gray(range = 0..1)
        draw c to "c.png" with image, rgb, zoom = 5
        draw c to "c.gif" with image, rgb
        draw c to "axes.png" with rgb
    """)
    grey = np.arange(256).reshape(16, 16)[::-1]
    expected = np.stack([grey, 255 - grey, 0 * grey], axis=-1)
    assert (picture(courant, "grey.png") == grey[..., None]).all()
    assert (picture(courant, "c.png") == expected.repeat(5, axis=0).repeat(5, axis=1)).all()
    assert near(picture(courant, "c.gif"), expected, 1).all()
    assert (area(courant, "axes.png")[16::32, 16::32] == expected).all()


def test_a_loaded_picture_is_drawn_as_it_was(courant):
    original = np.random.default_rng(1).integers(0, 256, (9, 14, 3), dtype=np.uint8)
    Image.fromarray(original).save(courant.folder / "in.png")
    courant.run("""
        grid like "in.png"
        field c = load("in.png", rgb)
        draw c to "out.png" with image, rgb
    """)
    assert (picture(courant, "out.png") == original).all()


@pytest.mark.parametrize("drawing", ["w", "w with arrows = [y, x]", "w with surface", "q"])
def test_zoom_draws_the_same_picture_more_finely(courant, drawing):
    item, _, style = drawing.partition(" with ")
    lines = (
        f'draw {item} to "{zoom}.png" with {style}{", " * bool(style)}zoom = {zoom}\n' for zoom in (1, 2)
    )
    courant.run(SQUARE + "field w = x*y\nvar q = 1\n" + "".join(lines))
    plain, fine = picture(courant, "1.png"), picture(courant, "2.png")
    shrunk = fine.reshape(plain.shape[0], 2, plain.shape[1], 2, 3).mean(axis=(1, 3))
    assert np.abs(shrunk - plain).mean() < 1
    assert (fine[::2] != fine[1::2]).any()


def test_a_title_replaces_the_usual_one(courant):
    courant.run(f"""
        {SQUARE}
        var q = 1
        dt(q) = 0
        integrate to 1 step 1
        draw u to "usual.png"
        draw u to "same.png" with title = "u at t = {{t}}"
        draw u to "none.png" with title = ""
        draw q to "curve.png" with title = ""
    """)
    assert (picture(courant, "same.png") == picture(courant, "usual.png")).all()
    for name in ("none.png", "curve.png"):
        assert near(picture(courant, name)[: TOP - 20, LEFT:], WHITE, 0).all()


@pytest.mark.parametrize(
    "style", ["zoom = 2", "surface", "arrows = [x, y]", 'title = "u"', 'labels = ["x", "y"]']
)
def test_a_file_keeps_one_style(courant, style):
    result = courant.run(SQUARE + f'draw u to "a.gif"\ndraw u to "a.gif" with {style}\n', status=2)
    assert "another style" in result.stderr

"""The text around a picture: labels, the key of arrows, and characters that the font lacks."""

import json

import numpy as np
import pytest
from reading import LEFT, TOP, data_area, picture

LINE = "grid x in 0..1 cells 4\nfield u = x\nvar q = 1\n"
SQUARE = "grid x in 0..1 cells 4, y in 0..1 cells 4\nfield u = x + y\n"
CUBE = "grid x in 0..1 cells 4, y in 0..1 cells 4, z in 0..1 cells 4\nfield u = x + y\n"


def draw(item, name, style, labels):
    options = [style] * bool(style) + [f"labels = {json.dumps(labels)}"] * bool(labels)
    return f'draw {item} to "{name}.png"{" with " * bool(options)}{", ".join(options)}\n'


def change(courant, name, other):
    """The middle of what differs, as fractions of the picture from its top left."""
    differs = (picture(courant, f"{name}.png") != picture(courant, f"{other}.png")).any(axis=-1)
    assert differs.any()
    rows, columns = np.nonzero(differs)
    return columns.mean() / differs.shape[1], rows.mean() / differs.shape[0]


def side(across, down):
    return "left" if across < 0.1 else "below" if down > 0.7 else "right" if across > 0.9 else "between"


@pytest.mark.parametrize(
    ("grid", "item", "style", "usual"),
    [
        (LINE, "u", "", ["x", "u"]),
        (LINE, "q", "", ["t", "q"]),
        (LINE, "u, 2*u", "", ["x"]),
        (SQUARE, "u", "", ["x", "y"]),
        (SQUARE, "u", "surface", ["x", "y"]),
        (CUBE, "u", "slice(y)", ["x", "z"]),
        (CUBE, "u", "surface(level = 1)", ["x", "y", "z"]),
    ],
)
def test_the_usual_names_as_labels_change_nothing(courant, grid, item, style, usual):
    courant.run(grid + draw(item, "a", style, usual) + draw(item, "b", style, []))
    assert (picture(courant, "a.png") == picture(courant, "b.png")).all()


@pytest.mark.parametrize(
    ("grid", "item", "style", "sides"),
    [
        (LINE, "u, 2*u", "", ["below", "left"]),
        (LINE, "q", "zoom = 2", ["below", "left"]),
        (SQUARE, "u", "zoom = 2", ["below", "left", "right"]),
        (SQUARE, "u, [x, y]", "", ["below", "between", "between", "right"]),
        (SQUARE, "[x, y, u]", "rgb", ["below", "left"]),
        (SQUARE, "u", "points = [x, x + y]", ["below", "left", "right"]),
        (SQUARE, "u", "points = [x, y, x*y/2]", ["below", "below", "left", "right"]),
        (SQUARE, "u", "surface", ["below", "below", "between"]),  # the height is on both sides
        (CUBE, "u", "volume", ["below", "below", "left", "right"]),
    ],
)
def test_each_label_has_its_place(courant, grid, item, style, sides):
    blank = [""] * len(sides)
    model = grid + draw(item, "blank", style, blank)
    for i in range(len(sides)):
        model += draw(item, i, style, [*blank[:i], "length (m)", *blank[i + 1 :]])
    courant.run(model)
    assert [side(*change(courant, "blank", i)) for i in range(len(sides))] == sides


def test_one_label_serves_all_panels_and_a_param_may_give_it(courant):
    model = SQUARE + 'param unit = "m"\n' + draw("u, 2*u", "one", "", ["x", "y", "h ({unit})"])
    courant.run(model + draw("u, 2*u", "each", "", ["x", "y", "h (km)", "h (km)"]), "--set", "unit=km")
    assert (picture(courant, "one.png") == picture(courant, "each.png")).all()


def test_the_key_names_a_vector_but_not_an_expression(courant):
    arrows = {"name": "v", "short": "[x, y]", "long": "[x + 0, y + 0]"}
    courant.run(
        SQUARE + "field v = [x, y]\n" + "".join(draw("u", k, f"arrows = {v}", []) for k, v in arrows.items())
    )
    name, short, long = (picture(courant, f"{k}.png") for k in arrows)
    key = np.s_[TOP - 22 : TOP - 2, LEFT : LEFT + data_area(name).shape[1]]
    assert (short == long).all()
    assert (name[key] < 128).sum() > (short[key] < 128).sum() > 0


@pytest.mark.parametrize("style", ['title = "h 高度"', 'labels = ["x", "y", "高度"]'])
def test_a_missing_character_is_named_once(courant, style):
    result = courant.run(SQUARE + draw("u", "a", style, []) + draw("u", "b", style, []))
    assert result.stderr.count("warning") == 1
    assert "no '高' (U+9AD8)" in result.stderr


def test_the_font_has_the_signs_of_units(courant):
    assert "warning" not in courant.run(SQUARE + 'draw u to "a.png" with title = "°²⁻¹₀ μ Ж é"').stderr

"""A CSV file, as people really save it, reads as a clean one does."""

import json

import numpy as np
import pytest
import xarray as xr

CLEAN = "s,flux,other\n0,1.5,7\n0.5,-2.25,8\n2,1e3,9\n"
GERMAN = "s;flux;other\n0;1,5;7\n0,5;-2,25;8\n2;1,0E+03;9\n"
TABLES = {
    "clean": CLEAN.encode(),
    "semicolons and decimal commas": GERMAN.encode(),
    "semicolons and points": CLEAN.replace(",", ";").encode(),
    "tabs": CLEAN.replace(",", "\t").encode(),
    "tabs and decimal commas": GERMAN.replace(";", "\t").encode(),
    "spaces": CLEAN.replace(",", "   ").encode(),
    "padding": CLEAN.replace(",", " ,\t").encode(),
    "mark and CRLF": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "CR alone": CLEAN.replace("\n", "\r").encode(),
    "UTF-16": GERMAN.replace(";", "\t").encode("utf-16"),
    "UTF-16, big end first": b"\xfe\xff" + CLEAN.encode("utf-16-be"),
    "Latin-1": ("Messung bei 20 °C\n" + GERMAN).encode("latin-1"),
    "quotes": b'"s","flux","a ""b"",\nc"\n"0","1,5","7"\n"0,5","-2,25","8"\n"2","1000","9"',
    "title": ("Run 5, by the lake; 2024\n\n" + CLEAN).encode(),
    "padded title": ("Run 5;;\n;;\n" + GERMAN + ";;\n\n").encode(),
    "capitals": CLEAN.upper().encode(),
    "sep": ("sep=;\n" + GERMAN).encode(),
    "units": CLEAN.replace("other\n", "other\nm,W/m2,K\n").encode(),
    "blank rows": CLEAN.replace("\n", "\n\n \n").encode(),
    "last delimiter": CLEAN.replace("\n", ",\n").encode(),
    "comments": ("# made by a script\n# " + CLEAN + "# end\n").encode(),
    "quotes in a comment": ("#" + 'a"' * 40 + "\n" + CLEAN.replace(",", " ")).encode(),
    "row labels": b",s,flux\n0,0,1.5\n1,0.5,-2.25\n2,2,1000\n",
    "row labels that were read back": b",Unnamed: 0,s,flux\n0,4,0,1.5\n1,7,0.5,-2.25\n2,9,2,1000\n",
    "an index": b"index,s,flux\n0,0,1.5\n1,0.5,-2.25\n2,2,1000\n",
    "German thousands": GERMAN.replace("1,0E+03", "1.000,00").encode(),
    "English thousands": CLEAN.replace("1e3", '"1,000.0"').encode(),
    "French thousands": GERMAN.replace("1,0E+03", "1\u202f000").replace(";", "\t").encode(),
    "Swiss thousands": CLEAN.replace(",", ";").replace("1e3", "1'000").encode(),
    "falling": b"s,flux\n2,1d3\n.5,-2.25\n0,+1.5\n",
    "other columns have gaps and words": "s,note,flux,z\n0,a b,1.5,\n0.5,,\u22122.25,3\n2,c,1000,\n".encode(),
}
KEYS = np.array([-1, 0, 0.25, 0.5, 1.25, 2, 3])


@pytest.mark.parametrize("content", TABLES.values(), ids=TABLES)
def test_a_table(courant, content):
    (courant.folder / "f.csv").write_bytes(content)
    printed = courant.run(f'print lookup("f.csv", "flux", {KEYS.tolist()})').stdout
    assert json.loads(printed) == np.interp(KEYS, [0, 0.5, 2], [1.5, -2.25, 1000]).tolist()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("s,flux\n0,1\n1,\n2,3\n", "the value in row 3, column 'flux' is missing"),
        ("s,flux\n0,1\n\n1,NA\n2,3\n", "the value in row 4, column 'flux' is missing"),
        ("s,flux\n0,1\n,2\n2,3\n", "the value in row 3, column 's' is missing"),
        ("s,flux\n0,1O\n1,2\n2,3\n", "row 2, column 'flux' holds '1O', which is not a number"),
        ("s,flux\nO,1\n1,2\n2,3\n", "row 2, column 's' holds 'O'"),
        ("s,flux\n0,1\n1,2\n2,3\ntotal,6\n", "row 5, column 's' holds 'total'"),
        ("s,flux\n0,1\n1,1e999\n", "too large"),
        ("s,flux\n0,1\n1\n2,3\n", "row 3 has 1 value, where most rows have 2"),
        ("s,flux\n0,1\n1,2,5\n2,3\n", "row 3 has 3 values"),
        ("s,flux\n0,5,1,5\n1,5,2,5\n", "its commas may be decimal marks"),
        (
            's,flux\n0,"1,234"\n1,"2,500"\n',
            "in row 2, the comma in '1,234' may be a decimal mark or may part thousands",
        ),
        ("s;flux\n0;1,5\n1;2.500\n", "in row 3, the point in '2.500'"),
        ("X,s,flux\n1,0,1\n2,5,3\n", "its column 'X' may only count the rows"),
        ("s;flux\n0;950\n1;1.050\n", "in row 3, the point in '1.050'"),
        ("s\tflux\n0\t1.234.567\n1\t1.050\n", "in row 3, the point in '1.050'"),
        ("s,flux\n0,1\n1,2\n1,3\n", "row 4 repeats the point of an earlier row"),
        ('s,flux\n0,"1\n1,2\n', "row 2 opens a quote"),
        ("s,flow\n0,1\n", "it has no column 'flux'; row 1 names 's', 'flow'"),
        ("flux,s\n0,1\n", "that column holds the keys"),
        ("s,flux\n0,1\n#N/A,2\n2,3\n", "row 3, column 's' is missing"),
        ("s,flux,flux\n0,1,2\n", "row 1 calls two columns 'flux'"),
        ("0,1\n1,2\n", "no row above row 1 names each of its columns"),
        ("s flux\na 0 1.5\nb 1 2.5\n", "no row above row 2 names each"),
        ("depth (m) flux other\n0 1.5 7\n1 2.5 8\n", "no row above row 2 names each"),
        ("s,flux\n", "it has no rows of numbers"),
        ("", "it is empty"),
        ("s,flux\n0,\0\n", "it is not text"),
        ("PK\3\4", "a zip archive"),
    ],
)
def test_a_table_is_refused_with_its_row_and_the_cause(courant, refusal, content, cause):
    (courant.folder / "f.csv").write_text(content)
    message = refusal('lookup("f.csv", "flux", x)')
    assert "cannot read 'f.csv'" in message
    assert cause in message


def test_a_table_against_another_column(courant):
    courant.write("date,s,r,flux\n2024-01-01,0,8,1\n2024-01-02,2,4,5\n", "f.csv")
    printed = courant.run(
        'print [lookup("f.csv", "flux", 1, against = "s"), lookup("f.csv", "flux", 5, against = "r")]'
    )
    assert json.loads(printed.stdout) == [3, 4]


VALUES = np.arange(12).reshape(3, 4) + np.array([[0], [0.5], [0.25]])


def matrix(delimiter=",", mark="."):
    return "".join(delimiter.join(f"{value:g}".replace(".", mark) for value in row) + "\n" for row in VALUES)


def listing(order, time=""):
    return "".join(f"{time}{(i + 0.5) / 4},{(j + 0.5) / 3:.4f},{VALUES[j, i]}\n" for j, i in order)


POINTS = [(j, i) for j in range(3) for i in range(4)]
LABELLED = xr.DataArray(VALUES, {"lat": (np.arange(3) + 0.5) / 3, "lon": (np.arange(4) + 0.5) / 4}, name="h")
FIELDS = {
    "a matrix with coordinates": LABELLED[::-1].to_pandas().to_csv(),
    "the same, transposed": LABELLED[:, ::-1].T.to_pandas().to_csv(),
    "the same, with an empty corner": LABELLED.to_pandas().to_csv(index_label=""),
    "padded with empty cells": ",,,,\n" + matrix().replace("\n", ",\n,,,,\n"),
    "points with y first": LABELLED.rename(lat="y [m]", lon="x [m]").to_dataframe().to_csv(),
    "points by northing": LABELLED.rename(lat="Northing", lon="Easting").to_dataframe().to_csv(),
    "matrix": matrix(),
    "German matrix": "Höhe in m\n\n" + matrix(";", ","),
    "named columns": "a,b,c,d\n" + matrix(),
    "from pandas": ",0,1,2,3\n" + "".join(f"{j},{row}\n" for j, row in enumerate(matrix().split())),
    "points": "x,y,h\n" + listing(POINTS),
    "points under other names": "X (m),Y (m),h\n" + listing(POINTS),
    "points with labels": "site,X,Y,T\n" + listing(POINTS, "a,"),
    "points in any order": "x,y,h\n" + listing(POINTS[::-2] + POINTS[::2]),
    "frames": "t,x,y,h\n" + listing(POINTS, "0,").replace("\n", "1\n") + listing(POINTS, "2,"),
}


@pytest.mark.parametrize("content", FIELDS.values(), ids=FIELDS)
def test_a_field(courant, loaded, content):
    courant.write(content, "f.csv")
    assert (loaded('load("f.csv")', (3, 4)) == VALUES).all()


@pytest.mark.parametrize(
    ("content", "arguments"),
    [
        ("1.5\n2.25\n3.5\n", ""),
        ("1.5,2.25,3.5\n", ""),
        ("depth;u\n10;1,5\n20;2,25\n30;3,5\n", ""),
        ("depth,u\n30,3.5\n20,2.25\n10,1.5\n", ', "u"'),
        ("v,u\n30,1.5\n20,2.25\n10,3.5\n", ', "u"'),
        ("u\n1,5\n2,25\n3,5\n", ', "u"'),
        ("a,u,b\n0,1.5,0\n0,2.25,0\n0,3.5,0\n", ', "u"'),
    ],
)
def test_a_field_along_one_axis(courant, loaded, content, arguments):
    courant.write(content, "f.csv")
    assert loaded(f'load("f.csv"{arguments})', (3,)).tolist() == [1.5, 2.25, 3.5]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (matrix().replace("5.5", ""), "the value in row 2, column 2 is missing; to read such values as 0"),
        (matrix().replace("0,1,2", "0,l,2"), "row 1, column 2 holds 'l'"),
        (matrix().replace("0,1,2", "O,1,2"), "row 1, column 1 holds 'O'"),
        (matrix().replace("0,1,2,", "0,1,"), "row 1 has 3 values"),
        ("x,y,h\n" + listing(POINTS[1:]), "no row gives the point (0.125, 0.1667)"),
        (",0,1e999\n0,1,2\n1,3,4\n", "it has the coordinate inf"),
        ("x,y,h\n-1e308,0,1\n1e308,0,2\n", "it has the coordinate -1e+308"),
        ("x,y,a,b\n0,0,1,2\n", "several columns of values"),
        ("x,y,h\n" + "".join(f"{k},{k},1\n" for k in range(20)), "scattered"),
    ],
)
def test_a_field_is_refused(courant, refusal, content, cause):
    courant.write(content, "f.csv")
    assert cause in refusal('load("f.csv")')


def test_missing_values_can_be_given_one(courant, loaded):
    courant.write(matrix().replace("5.5", "NaN"), "f.csv")
    assert (loaded('load("f.csv", missing = -1)', (3, 4)) == np.where(VALUES == 5.5, -1, VALUES)).all()


@pytest.mark.parametrize(
    "gone", [np.s_[0], np.s_[1], np.s_[2], np.s_[:, 0], np.s_[:, 3], np.s_[1:, 3]], ids=str
)
def test_a_row_or_a_column_of_missing_values_keeps_its_place(courant, loaded, refusal, gone):
    values = LABELLED.copy()
    values[gone] = np.nan
    courant.write(values.to_pandas().to_csv(header=False, index=False), "f.csv")
    assert (loaded('load("f.csv", missing = -1)', (3, 4)) == values.fillna(-1)).all()
    assert "is missing" in refusal('load("f.csv")')


@pytest.mark.parametrize(("content", "arguments"), [("1\n\n3\n", ""), ('u\n1\n""\n3\n', ', "u"')])
def test_a_gap_in_a_single_column_keeps_its_place(courant, loaded, content, arguments):
    courant.write(content, "f.csv")
    assert loaded(f'load("f.csv"{arguments}, missing = -1)', (3,)).tolist() == [1, -1, 3]


def test_empty_rows_that_the_grid_does_not_explain(courant, refusal):
    courant.write("1,2\n,\n3,4\n", "f.csv")
    said = courant.run('grid like "f.csv"\nprint max(load("f.csv"))', status=3).stderr
    assert "the value in row 2, column 1 is missing" in said
    courant.write("1,2\n3,4\n,\n,\n", "f.csv")
    assert "may be padding or missing values" in refusal('load("f.csv", missing = 0)')


SHAPES = {name: content for name, content in FIELDS.items() if name != "padded with empty cells"} | {
    "points with no names": listing(POINTS),
    "points of heights": LABELLED.rename("z").to_dataframe().to_csv(),
}


@pytest.mark.parametrize("content", SHAPES.values(), ids=SHAPES)
def test_a_grid_like_a_field(courant, content):
    courant.write(content, "f.csv")
    courant.run('grid like "f.csv"\nsave u = load("f.csv") to "seen.npy"')
    assert np.load(courant.folder / "seen.npy").tolist() == VALUES.tolist()


def test_a_grid_like_a_profile(courant):
    courant.write("depth,T\n5,20\n15,18\n25,10\n", "f.csv")
    assert float(courant.run('grid like "f.csv"\nprint integral(load("f.csv"))').stdout) == 480

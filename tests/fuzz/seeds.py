"""seeds.py COURANT FOLDER: makes each fuzz target's first specimens, and its dictionary."""

import io
import json
import os
import random
import re
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import netCDF4
import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
Seeds = Iterator[bytes]

SAVER = """
grid x in 0..1 cells 4, y in 0..1 cells 3
field u = x + y
dt(u) = 1
integrate to 1 step 1 with euler
every 1 {
  save u to "u.nc"
  save u to "u.csv"
  save u to "u.npy"
  save u to "u.obj"
  draw u to "u.gif" with image
}
draw u to "u.png" with image
"""
SHEETS = (
    "1,2,3,4\n5,6,NA,8\n9,10,11,12\n",
    "x,y,u\n0,0,1\n1,0,2\n0,1,3\n1,1,4\n",
    "a,b,c\n0,0,1\n1,0,2\n0,1,3\n1,1,4\n",
    "y,0,1,2\n3,1,2,3\n2,4,,6\n",
    ",0,1\n0,1.5,2\n1,3,4\n,,\n",
    'A title\r\n"t";v;u\r\ns;m;m\r\n0;1.410,89;1 000\r\n1;2,5;#N/A\r\n',
    "# t v u\n0 1d0 2\n1 2e-3 3\n\n2 -4 5\n",
    "lon\tu\n0\t1\n60\t2\n120\t3\n180\t4\n240\t5\n300\t6\n",
    "x,u\n-1,0\n0,1\n0.2,2\n0.4,3\n0.6,4\n0.8,5\n1,6\n2,7\n",
)
SQUARE = "0 0 0\n1 0 0\n1 1 0\n0 1 0\n"
MESHES = {
    ".obj": "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 1 1 0\nv 0 2 0\nv 0 1 \\\n0\nf 1/1 2//1 3 4 -2 -1\nl 1 2\n",
    ".off": f"COFF\n4 1 0\n{SQUARE}4 0 1 2 3 0.5 0.5 0.5\n",
    ".ply": "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
    f"element tristrips 1\nproperty list int int vertex_indices\nend_header\n{SQUARE}5 0 1 3 2 -1\n",
}
EDITED = """import "other.pde"
param k = 2  # how fast
grid x in 0..1 cells 8, y in 0..1 cells 8
def twice(a, by = 2) = by*a
field v = [sin(x), twice(y)]
dt(v) = k*laplacian(v) + half(v.x)*v
on x.min: v = 0
integrate to 1 with rk4
every 0.5 { draw v to "v{t}.png" with image }
"""
ODD_NUMBERS = ("1e308", "-1e308", "1e999", "1e-320", "2147483647", "4294967296", "9223372036854775807", "nan")


def saved_files(courant: Path) -> dict[str, bytes]:
    """What a run saves and caches, by ending."""
    with tempfile.TemporaryDirectory() as folder:
        environment = {**os.environ, "COURANT_CACHE": folder}
        command = [str(courant), "run", "-", "--quiet"]
        subprocess.run(command, input=SAVER.encode(), cwd=folder, env=environment, check=True)
        return {path.suffix: path.read_bytes() for path in Path(folder).iterdir()}


# ---- data ----


def pictures() -> Seeds:
    picture = Image.open(ROOT / "examples/patterns/still_life.png").resize((5, 4))
    exif = Image.Exif()
    exif[0x112] = 6
    for kind, modes in (("PNG", ("1", "L", "P", "RGBA")), ("JPEG", ("L", "RGB"))):
        for mode in modes:
            file = io.BytesIO()
            picture.convert(mode).save(file, kind, exif=exif, optimize=True, progressive=mode == "L")
            yield file.getvalue()


def arrays() -> Seeds:
    for kind, shape in (("<f2", (7,)), (">i4", (3, 4)), ("u1", (2, 3, 3)), ("g", (1, 2, 2, 2))):
        file = io.BytesIO()
        np.save(file, np.arange(np.prod(shape)).reshape(shape).astype(kind, order="F"))
        yield file.getvalue()


def netcdf_files() -> Seeds:
    for kind, axis in (("NETCDF3_CLASSIC", "lat"), ("NETCDF3_64BIT_DATA", "depth")):
        with tempfile.NamedTemporaryFile() as file:
            with netCDF4.Dataset(file.name, "w", format=kind) as data:
                for name, values in (("time", [0, 1]), (axis, [3, 2, 0]), ("lon", range(0, 360, 60))):
                    data.createDimension(name, None if name == "time" else len(values))
                    data.createVariable(name, "f4", name)[:] = values
                data["lon"].units = "degrees_east"
                packed = data.createVariable("u", "i2", tuple(data.dimensions), fill_value=7)
                packed[:] = np.arange(36).reshape(2, 3, 6)
                packed.setncatts({"scale_factor": 0.5, "_Unsigned": "true", "valid_max": np.int16(30)})
            yield Path(file.name).read_bytes()


def data_seeds(saved: dict[str, bytes]) -> Seeds:
    sheets = [*(text.encode() for text in SHEETS), SHEETS[1].encode("utf-16"), saved[".csv"]]
    for file in (*pictures(), *arrays(), *netcdf_files(), *sheets, saved[".nc"], saved[".npy"]):
        for rank in range(3):
            yield bytes([0, rank, 15, 0, 0, 0, 0]) + file
    for file in sheets:
        yield bytes([1, 0, 0, 0, 0, 0, 0]) + file
    meshes = [(path.suffix, path.read_bytes()) for path in sorted((ROOT / "tests/unit/meshes").iterdir())]
    for ending, file in (*meshes, *((ending, text.encode()) for ending, text in MESHES.items())):
        if ending in (uses := ("field", "table", ".obj", ".ply", ".stl", ".off", ".msh")):
            yield bytes([uses.index(ending)]) + file


# ---- The others ----


def model_seeds() -> Seeds:
    for path in sorted((*ROOT.glob("tests/models/**/*.pde"), *ROOT.glob("examples/*/*.pde"))):
        yield re.sub(rb"(?m)^#.*\n", b"", path.read_bytes())


def stored_seeds(saved: dict[str, bytes]) -> Seeds:
    for use, ending in enumerate((".nc", ".csv", ".npy", ".obj", ".png", ".gif")):
        yield bytes([use]) + saved[ending]
    golden = (ROOT / "tests/golden/heat.golden").read_bytes()
    yield b"\6" + golden + b"\0" + golden
    yield b"\7# exit: 2\n# errors: 1\n# says: a\n# test with: --to 1\n# golden within: 1e-3\n"
    fields = (b"plain", b"coloured", b"object", b"import.pde\0", b"/import.pde\0", b"text")
    for count in (3, 6):
        yield b"\10" + b"".join(struct.pack("<Q", len(field)) + field for field in fields[:count])
    yield b"\11" + saved[".compiled"][:200]


def lsp_seeds() -> Seeds:
    def message(method: str, number: int | None = None, **params: object) -> bytes:
        body = {"method": method, "params": params, **({"id": number} if number else {})}
        return json.dumps(body, separators=(",", ":")).replace("\\n", "\n").encode()

    def opening(name: str, text: str) -> bytes:
        return message("textDocument/didOpen", textDocument={"uri": f"file:///{name}", "text": text})

    document = {"uri": "file:///m.pde"}
    tastes = {
        "general": {"positionEncodings": ["utf-8"]},
        "textDocument": {
            "hover": {"contentFormat": ["markdown"]},
            "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        },
    }
    starts = [message("initialize", 1, capabilities=each) for each in ({}, tastes)]
    other = opening("other.pde", "def half(a) = a/2\n")
    dice = random.Random(1)
    for text in (*[EDITED] * 20, *(each.decode(errors="replace") for each in list(model_seeds())[::8])):
        lines = text.splitlines()[:16] or [""]
        rows = dice.choices(range(len(lines)), k=2)
        requests = (
            bytes([ord("?"), dice.randrange(7), row, dice.randint(0, min(63, len(lines[row])))])
            for row in rows
        )
        yield b"\x1e".join(
            (dice.choice(starts), b"+" + other, b"+" + opening("m.pde", "\n".join(lines)), *requests)
        )
    start, place = starts[1], {"line": 1, "character": 6}
    request = message("textDocument/references", 2, textDocument=document, position=place)
    change = {"range": {"start": place, "end": place}, "text": "\ud83d\u2207\r"}
    changing = message("textDocument/didChange", textDocument=document, contentChanges=[change])
    closing = message("textDocument/didClose", textDocument=document)
    cancelling = b"+" + message("$/cancelRequest", id=2)
    yield b"\x1e".join(
        (start, opening("m.pde", EDITED), changing, request, cancelling, closing, message("exit"))
    )
    yield b"Content-Length: %d\r\nContent-Type: a\r\n\r\x1e\n%s\x1e%s" % (
        len(start),
        start,
        message("shutdown", 3),
    )


def dictionary(*patterns: str) -> str:
    """The short strings in these sources, and the numbers that programs trip on."""
    texts = (path.read_text() for pattern in patterns for path in sorted(ROOT.glob(pattern)))
    literals = (found for text in texts for found in re.findall(r'"((?:[^"\\\n]|\\.)*)"', text))
    words = {word for word in literals if re.fullmatch(r"[^\\%]{2,24}", word) and word.count(" ") < 2}
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in sorted({*words, *ODD_NUMBERS}))
    return "".join(f'"{word}"\n' for word in escaped)


def main(courant: Path, folder: Path) -> None:
    saved = saved_files(courant)
    front_end = ("compiler/syntax/*", "compiler/model/*.c")
    targets = {
        "data": (data_seeds(saved), ("runtime/io/input/*.c", "runtime/io/mesh/*.c")),
        "lsp": (lsp_seeds(), ("compiler/commands/lsp/*.c",)),
        "model": (model_seeds(), front_end),
        "resume": ((bytes([scenario]) for scenario in range(16)), ()),
        "stored": (stored_seeds(saved), ("compiler/commands/test/*.c",)),
    }
    for name, (seeds, sources) in targets.items():
        (folder / name).mkdir(parents=True)
        for number, seed in enumerate(seeds):
            (folder / name / str(number)).write_bytes(seed)
        if sources:
            (folder / f"{name}.dict").write_text(dictionary(*sources))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]))

"""The ways to run one generated model, and what each leaves."""

import csv
import os
import random
import re
import shutil
import subprocess
from dataclasses import dataclass

SECONDS_ALLOWED = 300  # only so that a hang ends


@dataclass(frozen=True)
class Outcome:
    status: int
    printed: str
    said: str
    files: dict

    def errors(self):
        return re.findall(r"error: .*", self.said)

    def numbers(self):
        """Each column of each file, and each printed line. A missing point is None."""
        found = {f"line {i + 1}": line.split() for i, line in enumerate(self.printed.splitlines())}
        for name, text in self.files.items():
            for title, *values in zip(*csv.reader(text.splitlines()), strict=True):
                found[f"{title} in {name}"] = values
        return {name: [float(value) if value else None for value in found[name]] for name in found}


def random_tile(dice):
    lengths = [dice.choice((8, 16, 24, 1000)), *dice.choices((1, 2, 3, 7, 1000), k=2)]
    return "x".join(map(str, [*lengths, dice.randint(2, 20)]))


class Twin:
    """A seed's model, in a folder of its own."""

    def __init__(self, courant, seed):
        self.courant = courant
        self.oracle = courant.program.parent / "tests/twins/oracle"
        # Drawn at once, so that leaving a way out changes none of the others.
        dice = random.Random(seed)
        self.threads = dice.choice((1, 1, 2))
        self.tile, self.tile_of_ranks = random_tile(dice), random_tile(dice)
        self.shape = dice.choice(("cpu", "gpu"))
        self.text = subprocess.check_output([self.oracle, "write", str(seed)], text=True)
        self.path = courant.write(self.text)
        self.last_command = ""

    def call(self, *words, **variables):
        words = [str(word) for word in words]
        self.last_command = " ".join([*(f"{name}={value}" for name, value in variables.items()), *words])
        out = self.courant.folder / "out"
        shutil.rmtree(out, ignore_errors=True)
        result = subprocess.run(
            words,
            cwd=self.courant.folder,
            env=os.environ | variables,
            capture_output=True,
            text=True,
            timeout=SECONDS_ALLOWED,
        )
        files = {path.name: path.read_text() for path in out.glob("*")}
        return Outcome(result.returncode, result.stdout, result.stderr, files)

    def run(self, *words, threads=1, tile="off", **variables):
        return self.call(
            *words, "--out", "out", "--stats", "--threads", threads, COURANT_TILE=tile, **variables
        )

    def evaluated(self):
        return self.call(self.oracle, "evaluate", self.path)

    def plain(self, *options):
        return self.run(self.courant.program, "run", self.path, *options)

    def tiled(self):
        return self.run(self.courant.program, "run", self.path, threads=self.threads, tile=self.tile)

    def built(self):
        building = self.call(self.courant.program, "build", self.path, "--cpu", "native", "-o", "program")
        return building if building.status else self.run("./program")

    def device_lines(self):
        return self.courant("check", self.path, "--dump", "opencl").stdout.count("\n")

    def on_device(self):
        return self.run(
            self.courant.program, "run", self.path, "--backend", "opencl", COURANT_OPENCL_SHAPE=self.shape
        )

    def on_ranks(self, halo):
        """Two of them, which share the longest axis."""
        cells = [int(count) for count in re.findall(r"cells (\d+)", self.text)]
        return self.run(
            *self.courant.on_ranks(2).launcher,
            *(self.courant.program, "run", self.path),
            tile=self.tile_of_ranks,
            COURANT_HALO=halo,
            COURANT_SPLIT="x".join("2" if count == max(cells) else "1" for count in cells),
            LSAN_OPTIONS="detect_leaks=0",  # Open MPI leaks, in modules that it then unloads
        )

"""Runs the examples that examples/README.md shows, at full size, and rewrites their small pictures."""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
SIZE = (320, 240)


def shown_models() -> list[Path]:
    links = re.findall(r"\]\(gallery/\w+\.jpg\)\]\(([\w/]+\.pde)\)", (EXAMPLES / "README.md").read_text())
    return [EXAMPLES / link for link in links]


def remake(courant: Path, model: Path, folder: Path) -> bool:
    """Gives whether the model's expectations held."""
    start = time.perf_counter()
    status = subprocess.run([courant, "run", model, "--quiet", "--out", folder], check=False).returncode
    print(f"{model.stem}: status {status} after {time.perf_counter() - start:.1f} s", flush=True)
    if status != 0:
        return False
    picture = Image.open(folder / f"{model.stem}.png").convert("RGB")
    picture.thumbnail(SIZE, Image.Resampling.LANCZOS)
    picture.save(EXAMPLES / "gallery" / f"{model.stem}.jpg", quality=85, subsampling=0, optimize=True)
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--courant", type=Path, default=Path("build/courant"))
    parser.add_argument("--out", type=Path, help="a folder in which to keep all that the runs write")
    parser.add_argument("names", nargs="*", help="of the examples; all by default")
    options = parser.parse_args()
    models = [model for model in shown_models() if not options.names or model.stem in options.names]
    if not models:
        sys.exit("thumbnails: the gallery shows no such example")
    with tempfile.TemporaryDirectory() as scratch:
        failed = [
            model.stem for model in models if not remake(options.courant, model, options.out or Path(scratch))
        ]
    if failed:
        sys.exit(f"thumbnails: these failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()

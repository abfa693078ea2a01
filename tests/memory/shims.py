"""What the tests of memory share."""

import os
import subprocess
from pathlib import Path

HERE = Path(__file__).parent
IS_THOROUGH = os.environ.get("COURANT_MEMORY") == "all"


def build_shim(name: str, folder: Path) -> Path:
    """A library to preload."""
    flags = ["-O1", "-D_GNU_SOURCE", "-shared", "-fPIC", "-static-libgcc"]
    subprocess.run(["cc", *flags, HERE / f"{name}.c", "-o", folder / f"{name}.so"], check=True)
    return folder / f"{name}.so"

"""`make install`, `uninstall`, `dist` and `deb`."""

import os
import re
import shutil
import subprocess
import tarfile
from dataclasses import replace
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
MODEL = 'grid x in 0..1 cells 9\nfield u = sin(x)\ndraw u to "u.png"\nprint 6*7'


def output_of(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, check=True, **options).stdout


def make(courant, *arguments):
    outside_make = {
        name: value for name, value in os.environ.items() if not name.startswith(("MAKE", "MFLAGS"))
    }
    build = os.path.relpath(courant.program.parent, ROOT)
    return output_of("make", f"BUILD={build}", *arguments, cwd=ROOT, env=outside_make)


def runs_and_builds(program):
    assert program.run(MODEL).stdout == "42\n"
    program("build", "model.pde")
    assert output_of("./model", cwd=program.folder) == "42\n"


def editors_find_their_files(prefix, folder):
    (folder / "vimrc").write_text("set nocompatible\nfiletype plugin on\nsyntax on\nlet g:courant_lsp = 0\n")
    ask = [
        "-i",
        "NONE",
        "-u",
        "vimrc",
        "-c",
        "call writefile([b:current_syntax], 'syntax') | quit",
        "model.pde",
    ]
    home = {"PATH": os.environ["PATH"], "HOME": str(folder), "XDG_DATA_DIRS": str(prefix / "share")}
    as_under_usr = f"let &packpath = '{prefix}/share/vim/vimfiles'"
    for editor in [["nvim", "--headless"], ["vim", "--not-a-term", "--cmd", as_under_usr]]:
        output_of(*editor, *ask, cwd=folder, env=home, stdin=subprocess.DEVNULL, timeout=60)
        assert (folder / "syntax").read_text() == "courant\n"
        (folder / "syntax").unlink()


@pytest.mark.uncounted
def test_install_and_uninstall(courant):
    stage = courant.folder / "a stage"
    where = [f"DESTDIR={stage}", "PREFIX=/opt/c"]
    make(courant, "install", *where)
    prefix = stage / "opt/c"
    installed = replace(courant, program=prefix / "bin/courant")
    runs_and_builds(installed)

    installed("build", "--lib", prefix / "share/doc/courant/examples/embedding/plate.pde")
    flags = output_of(
        "pkg-config",
        "--cflags",
        "--libs",
        "courant",
        env=os.environ | {"PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")},
    ).split()
    assert "-I/opt/c/include" in flags
    output_of("cc", "-I.", ROOT / "examples/embedding/thermostat.c", "libplate.a", *flags, cwd=courant.folder)

    documents = prefix / "share/doc/courant"
    for page in documents.glob("docs/**/*.md"):
        for picture in re.findall(r"!\[[^]]*\]\(([^)]+)\)", page.read_text(encoding="utf-8")):
            assert (page.parent / picture).is_file(), picture
    editors_find_their_files(prefix, courant.folder)

    make(courant, "uninstall", *where)
    assert [path for path in stage.rglob("*") if not path.is_dir()] == []
    assert not (prefix / "share/doc/courant").exists()


def test_the_man_page_and_the_completion_know_every_option(courant):
    options = set(re.findall(r"--[a-z][a-z-]+", courant("--help").stdout + courant("test", "--help").stdout))
    assert "--checkpoint-every" in options
    for path in ["docs/courant.1", "editor/shell/courant.bash"]:
        text = (ROOT / path).read_text().replace("\\-", "-")
        assert options <= set(re.findall(r"--[a-z][a-z-]+", text)), path


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("b", "build"),
        ("run mo", "model.pde"),
        ("run --res", "--resume"),
        ("build --l", "--lib"),
        ("run model.pde --set s", "speed="),
    ],
)
def test_completion(courant, line, offered):
    courant.write("param speed = 1\nparam n = 2\n")
    script = f"""
        source "$0"
        COMP_WORDS=(courant {line}) COMP_CWORD={len(line.split())}
        _courant
        echo "${{COMPREPLY[*]}}"
    """
    assert (
        output_of("bash", "-c", script, ROOT / "editor/shell/courant.bash", cwd=courant.folder)
        == offered + "\n"
    )


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="it is compared with what git tracks")
def test_dist_has_all_the_sources(courant):
    make(courant, "dist")
    version = courant("--version").stdout.split()[1]
    with tarfile.open(courant.program.parent / f"courant-{version}.tar.gz") as archive:
        packed = {name.removeprefix(f"courant-{version}/") for name in archive.getnames()}
    assert set(output_of("git", "ls-files", cwd=ROOT).splitlines()) <= packed
    ignored = output_of("git", "ls-files", "--others", "--ignored", "--exclude-standard", cwd=ROOT)
    assert not packed & set(ignored.splitlines()), "a clone would lack these"


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="this is not Debian")
@pytest.mark.uncounted
def test_deb(courant):
    make(courant, "deb")
    version = courant("--version").stdout.split()[1]
    (package,) = courant.program.parent.glob(f"courant_{version}_*.deb")
    output_of("dpkg-deb", "--extract", package, courant.folder / "root")
    program = courant.folder / "root/usr/bin/courant"
    assert bytes(ROOT) + b"/" not in program.read_bytes()
    runs_and_builds(replace(courant, program=program))

    names = [each.split()[0] for each in output_of("dpkg-deb", "--field", package, "Depends").split(",")]
    brought = output_of("dpkg-query", "--listfiles", *names)
    linked = re.findall(r"NEEDED.*\[(.*)\]", output_of("readelf", "-d", program))
    for needed in [
        *linked,
        "libnetcdf.so.",
        "libfftw3.so.3",
        "libumfpack.so.",
        "libgsl.a",
        "libgif.a",
        "bin/ar",
    ]:
        assert f"/{needed}" in brought

"""`cmake --install`, and C projects outside the checkout that use what it gives."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from helpers import JASPAR, PEAKS, PROGRAM, ROOT, output, write

PROJECT = """
cmake_minimum_required(VERSION 3.18)
project(client C)
find_package(motifscan 0.1 REQUIRED)
add_executable(shared hits.c)
target_link_libraries(shared motifscan::motifscan)
add_executable(static hits.c)
target_link_libraries(static motifscan::static)
"""


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """It is moved after the installation, as a tarball's content is."""
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", Path(PROGRAM).parent, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def expect_hits(program, shared):
    assert ("libmotifscan.so.0" in run("readelf", "-d", program)) == shared
    assert (
        run(program, JASPAR, PEAKS).count("\n")
        == output("scan", JASPAR, PEAKS, "--p-value", 1e-6).count(b"\n") - 1
    )


def test_the_installed_command_scans_with_the_installed_library(prefix):
    motifs = prefix / "share/motifscan/jaspar_vertebrates.jaspar"
    assert run(prefix / "bin/motifscan", "scan", motifs, PEAKS, "-q").encode() == output(
        "scan", JASPAR, PEAKS
    )


def test_the_man_page_has_every_commands_flags(prefix):
    page = (prefix / "share/man/man1/motifscan.1").read_text()
    assert all(f".SS {command}\n" in page for command in ("discover", "scan", "score", "devices"))
    assert r"\-\-p\-value" in page and "@" not in page


def test_a_c_project_links_through_find_package(prefix):
    shutil.copy(ROOT / "docs/examples/hits.c", ".")
    write("CMakeLists.txt", PROJECT)
    run("cmake", "-S", ".", "-B", "b", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", "b")
    expect_hits("b/shared", shared=True)
    expect_hits("b/static", shared=False)


def test_a_c_program_links_through_pkg_config(prefix):
    (folder,) = prefix.glob("**/pkgconfig")
    environment = os.environ | {"PKG_CONFIG_PATH": str(folder)}
    source = ROOT / "docs/examples/hits.c"
    flags = run("pkg-config", "--cflags", "--libs", "motifscan", env=environment).split()
    run("cc", source, *flags, f"-Wl,-rpath,{folder.parent}", "-o", "shared")
    expect_hits("./shared", shared=True)
    flags = run("pkg-config", "--static", "--cflags", "--libs", "motifscan", env=environment)
    run("cc", source, *flags.replace("-lmotifscan", "-l:libmotifscan.a").split(), "-o", "static")
    expect_hits("./static", shared=False)

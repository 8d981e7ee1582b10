"""What released programs depend on stays as it is.

interface.txt is the record, for 64-bit machines. A line may be added to it. None may go or change, except
that a struct may grow at its end if it begins with its size, or if callbacks get one of it at a time.
"""

import ctypes
import subprocess
from pathlib import Path

from interface import describe, functions

from helpers import PROGRAM

RECORD = Path(__file__).with_name("interface.txt").read_text().splitlines()


def test_the_header_is_as_recorded():
    assert describe() == RECORD


def test_the_shared_library_exports_the_headers_functions_and_nothing_else():
    library = Path(PROGRAM).with_name("libmotifscan.so")
    listing = subprocess.run(
        ["nm", "-D", "--defined-only", library], capture_output=True, text=True, check=True
    )
    assert {line.split()[-1] for line in listing.stdout.splitlines()} == set(functions())


def test_the_python_package_mirrors_the_header():
    from pymotifscan import _native

    lines = {line.partition(":")[0] for line in RECORD}
    mirrors = [kind for kind in ctypes.Structure.__subclasses__() if kind.__module__ == _native.__name__]
    assert len(mirrors) > 10
    for mirror in mirrors:
        struct = "motifscan" + "".join(f"_{c.lower()}" if c.isupper() else c for c in mirror.__name__)
        assert f"size {struct} {ctypes.sizeof(mirror)}" in lines
        for name, _ in mirror._fields_:
            assert f"member {struct}.{name} at {getattr(mirror, name).offset}" in lines
    for struct, dtype in (("motifscan_site", _native.SITE), ("motifscan_hit", _native.HIT)):
        assert f"size {struct} {dtype.itemsize}" in lines
        for name, (_, offset) in dtype.fields.items():
            assert f"member {struct}.{name} at {offset}" in lines
    for name, letters in _native._PROTOTYPES.items():
        parameters = functions()[f"motifscan_{name}"][1:].partition(")")[0].split(", ")
        scalars = {"int64_t": "l", "uint64_t": "u", "double": "d", "void": ""}
        pointers = {"const char *": "s", "motifscan_error *": "e"}
        expected = [pointers.get(each, "p") if "*" in each else scalars.get(each, "i") for each in parameters]
        assert letters[2:] == "".join(expected), name

"""The library in a program whose locale has a decimal comma."""

import locale
import shutil
import subprocess

import pytest

import pymotifscan as ms
from helpers import WORD, call, write


@pytest.fixture(autouse=True)
def decimal_comma(tmp_path, monkeypatch):
    source = write(
        "comma.txt", 'LC_NUMERIC\ndecimal_point ","\nthousands_sep ""\ngrouping -1\nEND LC_NUMERIC\n'
    )
    if shutil.which("localedef"):  # it warns of the other categories, and so never gives 0
        subprocess.run(
            ["localedef", "-c", "-i", source, tmp_path / "comma"], capture_output=True, check=False
        )
    monkeypatch.setenv("LOCPATH", str(tmp_path))
    try:
        locale.setlocale(locale.LC_NUMERIC, "comma")
    except locale.Error:
        pytest.skip("localedef cannot make a locale here")
    assert locale.str(0.5) == "0,5"
    yield
    assert locale.str(0.5) == "0,5"
    locale.setlocale(locale.LC_NUMERIC, "C")


@pytest.mark.parametrize("kind", ["meme", "jaspar", "homer", "transfac", "svg"])
def test_motifs_are_written_as_the_command_writes_them(kind):
    path = write("m", WORD.replace("[10 10", "[10.5 0.25"))
    assert ms.format_motifs(ms.read_motifs(path), kind).encode() == call("convert", path, "--to", kind).stdout


def test_a_message_has_a_decimal_point():
    with pytest.raises(ms.ArgumentError, match=r"not 1\.5"):
        ms.scan(ms.read_motifs("AACG"), {"a": "AACG"}, p_value=1.5)

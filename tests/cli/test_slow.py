"""Tests that take too long for every run. MOTIFSCAN_SLOW=1 turns them on."""

import os
import subprocess

import pytest

from helpers import PROGRAM, WORD, write

pytestmark = pytest.mark.skipif(os.environ.get("MOTIFSCAN_SLOW") != "1", reason="slow: set MOTIFSCAN_SLOW=1")

BLOCKS, BLOCK = 4400, 1_000_000


def through_a_pipe(*arguments):
    """The rows for one record of 4.4 Gb, with a site across base 2^32 and a better one at its end."""
    plain = b"G" * BLOCK + b"\n"
    seam, offset = divmod(2**32 - 2, BLOCK)
    with subprocess.Popen([PROGRAM, *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(b">huge\n")
        for block in range(BLOCKS):
            process.stdin.write(plain[:offset] + b"ATCG" + plain[offset + 4 :] if block == seam else plain)
        text, _ = process.communicate(b"CGTT")
    assert process.returncode == 0
    return [line.split("\t")[1:3] + line.split("\t")[5:6] for line in text.decode().splitlines()[1:]]


def test_coordinates_past_4_gb_are_right():
    motif = write("m.jaspar", WORD.replace("T [0 0", "T [0 5"))
    end = BLOCKS * BLOCK
    at_seam, at_end = [str(2**32 - 2), str(2**32 + 2), "+"], [str(end), str(end + 4), "-"]
    assert through_a_pipe("scan", motif, "-", "--min-score", "3") == [at_seam, at_end]
    assert through_a_pipe("score", motif, "-", "--reduce", "best") == [at_end]

"""Joins BGZF tables by copying their blocks, which costs no compression."""

import gzip
import os
import struct
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import IO

BLOCK_START = b"\x1f\x8b\x08\x04\0\0\0\0\0\xff\x06\0BC\x02\0"
COPY_BYTES = 1 << 22


class Damaged(Exception):
    """A file is not a whole BGZF table."""


def pack_block(text: bytes) -> bytes:
    packer = zlib.compressobj(wbits=-15)
    body = packer.compress(text) + packer.flush()
    size = struct.pack("<H", len(BLOCK_START) + 2 + len(body) + 8 - 1)
    return BLOCK_START + size + body + struct.pack("<II", zlib.crc32(text), len(text))


END_MARK = pack_block(b"")


def unpack_block(file: IO[bytes]) -> bytes:
    start = file.read(len(BLOCK_START) + 2)
    size = int.from_bytes(start[-2:], "little") + 1
    return gzip.decompress(start + file.read(size - len(start)))


def copy_rows(path: Path, joined: IO[bytes], with_heading: bool) -> None:
    with open(path, "rb") as part:
        end = part.seek(max(0, os.path.getsize(path) - len(END_MARK)))
        if end == 0 or part.read() != END_MARK:
            raise Damaged(f"{path} is cut short; remove it, and run the workflow again")
        part.seek(0)
        if not with_heading and (rows := unpack_block(part).partition(b"\n")[2]):
            joined.write(pack_block(rows))
        while data := part.read(min(COPY_BYTES, end - part.tell())):
            joined.write(data)


def join_tables(parts: Sequence[Path], joined: IO[bytes]) -> None:
    """Each part begins with the same heading, within its first block. Only the first is kept."""
    for number, path in enumerate(parts):
        copy_rows(path, joined, with_heading=number == 0)
    joined.write(END_MARK)

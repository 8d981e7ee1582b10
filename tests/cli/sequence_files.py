"""Records, as a dictionary of names and letters, in each format of sequences."""

import random
import re
import struct


def as_fasta(records, line=60):
    return "".join(
        f">{name} a description\n" + "".join(bases[i : i + line] + "\n" for i in range(0, len(bases), line))
        for name, bases in records.items()
    ).encode()


def as_fastq(records, line=10**9):
    """The qualities are the characters that could be taken for something else."""
    generator = random.Random(1)

    def wrap(text):
        return "\n".join(text[i : i + line] for i in range(0, len(text), line))

    def qualities(bases):
        return "".join(generator.choices("@+>;A", k=len(bases)))

    return "".join(
        f"@{name} a description\n{wrap(bases)}\n+\n{wrap(qualities(bases))}\n"
        for name, bases in records.items()
    ).encode()


def as_twobit(records, order="<", version=0, gap=0):
    """With a gap, the header and index alone, and then what lies so many bytes after them."""

    def words(*numbers):
        return struct.pack(f"{order}{len(numbers)}I", *numbers)

    def blocks(pattern, bases):
        found = list(re.finditer(pattern, bases))
        return words(len(found), *(block.start() for block in found), *(len(block[0]) for block in found))

    def body(bases):
        digits = re.sub("[^TCAG]", "T", bases.upper()).translate(str.maketrans("TCAG", "0123"))
        digits += "0" * (-len(digits) % 4)
        packed = int(digits or "0", 4).to_bytes(len(digits) // 4, "big")
        return words(len(bases)) + blocks("[^ACGTacgt]+", bases) + blocks("[a-z]+", bases) + words(0) + packed

    place = struct.Struct(order + "IQ"[version])
    head, bodies = bytearray(words(0x1A412743, version, len(records), 0)), bytearray()
    first = len(head) + sum(1 + len(name) + place.size for name in records) + gap
    for name, bases in records.items():
        head += bytes([len(name)]) + name.encode() + place.pack(first + len(bodies))
        bodies += body(bases)
    return (head, bodies) if gap else bytes(head + bodies)

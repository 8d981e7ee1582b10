"""One motif written in every format, and what the command makes of a file."""

import re

from helpers import call

# A row for each position, in the order A C G T. No two rows or columns are alike, and each row has
# 20 sites, so that a file of probabilities gives the same counts.
COUNTS = [[14, 2, 3, 1], [2, 5, 11, 2], [1, 0, 3, 16], [5, 6, 7, 2], [0, 12, 4, 4], [8, 3, 9, 0]]
SHARES = [[count / 20 for count in row] for row in COUNTS]


def by_position(matrix, gap="\t", start="", end="", order="ACGT"):
    """`start` may have a {} for the position, from 1."""
    return "".join(
        start.format(k + 1) + gap.join(str(row["ACGT".index(base)]) for base in order) + end + "\n"
        for k, row in enumerate(matrix)
    )


def by_base(matrix, gap="\t", start="", end="", order="ACGT"):
    """`start` may have a {} for the base."""
    return "".join(
        start.format(base) + gap.join(str(row["ACGT".index(base)]) for row in matrix) + end + "\n"
        for base in order
    )


MEME_HEAD = "MEME version 4\n\nALPHABET= ACGT\n\n"
MEME_MATRIX = "letter-probability matrix: alength= 4 w= 6 nsites= 20 E= 0\n" + by_position(SHARES, " ", " ")

# A record of each format, whose ID is X1.1, and the name that it gives.
RECORDS = {
    "meme": ("MOTIF X1.1 my factor\n" + MEME_MATRIX, "my factor"),
    "jaspar": (">X1.1 my factor\n" + by_base(COUNTS, " ", "{} [ ", " ]"), "my factor"),
    "transfac": (
        "AC  X1.1\nXX\nID  my factor\nXX\nP0  A  C  G  T\n"
        + by_position(COUNTS, "  ", "0{}  ", "  N")
        + "XX\nCC  1 2 3 4\n//\n",
        "my factor",
    ),
    "homer": (">AGTNCR\tX1.1\t4.5\t-30.1\t0\tT:90.0(9%),P:1e-13\n" + by_position(SHARES), ""),
    "hocomoco": ("X1.1\n" + by_position(COUNTS), ""),
    "cisbp": (
        "TF\tT1\nTF Name\tmy factor\nGene\tG1\nMotif\tX1.1\nFamily\tbZIP\nPos\tA\tC\tG\tT\n"
        + by_position(SHARES, start="{}\t"),
        "my factor",
    ),
    "uniprobe": (
        "Gene:  X1.1  Motif:  AGT.C.  Enrichment Score:  0.49\n" + by_base(SHARES, start="{}:\t"),
        "",
    ),
    "cluster-buster": (">X1.1 my factor\n# WEIGHT: 3.0\n" + by_position(COUNTS, "  "), "my factor"),
    "table": ("X1.1,,,\nA,C,G,T\n" + by_position(COUNTS, ","), ""),
}


def parse_jaspar(text):
    """Each motif as its ID, its name or "", and its rows by position."""
    motifs = []
    for title, body in re.findall(r"^>(.*)\n((?:[ACGTU] .*\n){4})", text, re.MULTILINE):
        bases = [[float(word) for word in line.split()[2:-1]] for line in body.splitlines()]
        motifs.append((*title.partition("\t")[::2], [list(row) for row in zip(*bases, strict=True)]))
    return motifs


def read(path, *flags, **options):
    """The motifs, and the warnings."""
    result = call("convert", path, "--to", "jaspar", *flags, **options)
    assert result.returncode == 0, result.stderr.decode()
    return parse_jaspar(result.stdout.decode()), result.stderr.decode().splitlines()


def load(path, *flags, **options):
    """The motifs of a file that must draw no warning."""
    motifs, warnings = read(path, *flags, **options)
    assert warnings == []
    return motifs


def shares(matrix):
    return [count / sum(row) for row in matrix for count in row]

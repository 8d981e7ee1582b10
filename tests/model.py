"""docs/scoring.md in plain Python, one window at a time: what the command's tables are checked against."""

import math
from collections import Counter
from itertools import accumulate, product
from pathlib import Path

from helpers import reverse_complement

UNIFORM = dict.fromkeys("ACGT", 0.25)


def read_counts(path):
    motifs = {}
    for record in Path(path).read_text().split(">")[1:]:
        header, *lines = record.splitlines()
        table = [map(float, line[1:].strip(" []").split()) for line in lines]
        motifs[header.split()[0]] = [
            dict(zip("ACGT", column, strict=True)) for column in zip(*table, strict=True)
        ]
    return motifs


def estimate(sequences, order, both=True):
    """The frequency of every word of 1 to order + 1 bases."""
    model = {}
    for length in range(1, order + 2):
        seen = Counter(s[i : i + length].upper() for s in sequences for i in range(len(s) - length + 1))
        counts = {word: seen[word] + 1 for word in map("".join, product("ACGT", repeat=length))}
        total = sum(counts.values())
        model |= {
            w: (n + counts[reverse_complement(w) if both else w]) / (2 * total) for w, n in counts.items()
        }
    return model


def background_at(model, bases, position):
    word = bases[: position + 1][-max(map(len, model)) :].rpartition("N")[2]
    return model[word] / sum(model[word[:-1] + last] for last in "ACGT")


def thetas(counts, model, pseudocount=0.1):
    """The forward and the reverse strand's."""
    forward = [
        {a: (c[a] + pseudocount * model[a]) / (sum(c.values()) + pseudocount) for a in c} for c in counts
    ]
    return forward, [{a: column[reverse_complement(a)] for a in column} for column in forward[::-1]]


def windows(counts, bases, model=UNIFORM, strands="+-"):
    """(start, strand, float score, fixed score in units of 1/256) of each window that has a score."""
    bases = bases.upper()
    b = [background_at(model, bases, j) if base != "N" else None for j, base in enumerate(bases)]
    matrices = thetas(counts, model)
    for start in range(len(bases) - len(counts) + 1):
        window = bases[start : start + len(counts)]
        for strand, theta in zip(strands if "N" not in window else "", matrices, strict=False):
            cells = [(theta[k][a], model[a], b[start + k]) for k, a in enumerate(window)]
            exact = sum(math.log(t / here + 1e-7) for t, _, here in cells)
            fixed = sum(
                round(256 * math.log(t / b0 + 1e-7)) + round(256 * math.log(b0 / here))
                for t, b0, here in cells
            )
            yield start, strand, exact, fixed


def p_values(counts, model=UNIFORM):
    """For each fixed score that a window can have, the chance of at least that."""
    mass = {0: 1.0}
    for column in thetas(counts, model)[0]:
        grown = Counter()
        for base, theta in column.items():
            cell = round(256 * math.log(theta / model[base] + 1e-7))
            for score, probability in mass.items():
                grown[score + cell] += probability * model[base]
        mass = grown
    scores = sorted(mass, reverse=True)
    return {score: min(p, 1) for score, p in zip(scores, accumulate(mass[s] for s in scores), strict=True)}

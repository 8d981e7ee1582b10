"""Hits on E. coli, against an independent scanner."""

import gzip
import math
from pathlib import Path

import pytest

import model
from helpers import rows, some_motifs

ECOLI = Path("/usr/share/doc/ragout/examples/E.Coli/references/MG1655-K12.fasta.gz")


def test_hits_agree_with_moods_but_for_rounding():
    scan = pytest.importorskip("MOODS.scan", reason="needs MOODS-python")
    tools = pytest.importorskip("MOODS.tools")
    if not ECOLI.exists():
        pytest.skip("needs Debian's ragout-examples")
    motifs = model.read_counts(some_motifs(15))
    ours = {motif: {} for motif in motifs}
    for row in rows("scan", "motifs.jaspar", ECOLI):
        ours[row[3]][int(row[1]), row[5]] = float(row[4])
    bases = "".join(gzip.decompress(ECOLI.read_bytes()).decode().splitlines()[1:])
    background, compared = tools.flat_bg(4), 0
    for motif, counts in motifs.items():
        if 4 ** -len(counts) > 1e-4:
            assert not ours[motif]
            continue
        matrices = [
            [[math.log(4 * c[a] + 1e-7) for c in theta] for a in "ACGT"]
            for theta in model.thetas(counts, model.UNIFORM)
        ]
        threshold, rounding = tools.threshold_from_p(matrices[0], background, 1e-4), len(counts) / 256
        found = scan.scan_dna(bases, matrices, background, [threshold - 1] * 2)
        theirs = {
            (hit.pos, strand): hit.score for strand, hits in zip("+-", found, strict=True) for hit in hits
        }
        assert all(abs(score - theirs[site]) <= rounding / 2 + 1e-4 for site, score in ours[motif].items())
        # Words that tie once rounded pass or fail together, so the margin runs up to the last score in.
        passed = {site for site, score in theirs.items() if score >= threshold}
        edge = min((theirs[site] for site in passed), default=threshold)
        for site in passed ^ set(ours[motif]):
            assert threshold - rounding <= theirs[site] <= edge + rounding, (motif, site)
        compared += len(passed)
    assert compared > 30000

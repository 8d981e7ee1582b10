"""What holds for any input, on seeded random records, motifs and ways of saving them."""

import gzip
import itertools
import random

import pytest
from sequence_files import as_fasta, as_fastq, as_twobit

from helpers import bgzf_blocks, output, random_records, reverse_complement, rows, write

SEEDS = range(12)


def random_job(generator):
    """Records with every kind of end, and the start of a command line that has hits in them."""
    lengths = [generator.choice([0, 1, 3, 16, 17, 60, generator.randrange(900)]) for _ in range(6)] + [500]
    generator.shuffle(lengths)
    motifs = ""
    for number in range(generator.randint(1, 4)):
        width = generator.choice([1, 4, 7, 16, 33]) if number else 6
        motifs += f">m{number}\n" + "".join(
            f"{base} [{' '.join(str(1 + generator.randrange(10) ** 2) for _ in range(width))}]\n"
            for base in "ACGT"
        )
    line = ["scan", write("m", motifs), "--p-value", 0.05, "--background", ".4,.1,.2,.3"]
    line += generator.choice([[], ["--skip-masked"]])
    return random_records(lengths, generator.random(), 0.01), line


def cut(generator, content, parts):
    places = [0, *sorted(generator.choices(range(len(content) + 1), k=parts - 1)), len(content)]
    return [content[start:end] for start, end in itertools.pairwise(places)]


def saved_somehow(generator, records):
    form = generator.choice([as_fasta, as_fastq, as_twobit])
    if form is as_twobit:
        content = as_twobit(records, generator.choice("<>"), generator.randrange(2))
    else:
        text = form(records, generator.choice([1, 15, 16, 17, 80])).decode()
        text = text.replace("\n", generator.choice(["\n", "\r\n", "\r", " \n", "\n\n"]))
        content = text.encode(generator.choice(["utf-8", "utf-8-sig", "utf-16", "utf-32"]))
    return generator.choice(
        [
            content,
            b"".join(gzip.compress(part) for part in cut(generator, content, 5)),
            b"".join(bgzf_blocks(content, generator.randint(20, 2000))),
        ]
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_a_reverse_complement_has_the_mirrored_hits_with_equal_scores(seed):
    generator = random.Random(seed)
    records, line = random_job(generator)
    expected = []
    for name, start, end, motif, score, strand, *rest in rows(*line, write("a", as_fasta(records))):
        place = [str(len(records[name]) - int(edge)) for edge in (end, start)]
        expected.append([name, *place, motif, score, "+" if strand == "-" else "-", *rest])
    mirrored = {name: reverse_complement(bases) for name, bases in records.items()}
    assert len(expected) > 5
    assert sorted(rows(*line, write("b", saved_somehow(generator, mirrored)))) == sorted(expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_splitting_the_input_into_files_shards_and_chunks_changes_no_row(seed):
    generator = random.Random(seed)
    records, line = random_job(generator)
    expected = rows(*line, write("a", as_fasta(records)))
    groups = [dict(group) for group in cut(generator, list(records.items()), 3) if group]
    files = [write(f"part{i}", saved_somehow(generator, group)) for i, group in enumerate(groups)]
    shards, found = generator.randint(1, 5), []
    for shard in range(1, shards + 1):
        flags = "--chunk-size", generator.randint(1, 99), "-t", generator.randint(1, 4)
        found += rows(*line, *files, "--shard", f"{shard}/{shards}", *flags)
    assert len(expected) > 5
    assert found == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_the_bases_of_any_format_come_back_as_they_were_written(seed):
    """Every base is a site of a motif of one column, so the table spells the input."""
    generator = random.Random(seed)
    records, _ = random_job(generator)
    line = "scan", write("m", ">N\nA [1]\nC [1]\nG [1]\nT [1]\n"), "-", "--min-score", -1
    content = saved_somehow(generator, records)
    spelt = {name: ["N"] * len(bases) for name, bases in records.items()}
    for flags, case in (([], str.lower), (["--skip-masked"], str.upper)):
        for row in rows(*line, "--strand", "forward", *flags, stdin=content):
            spelt[row[0]][int(row[1])] = case(row[8])
    assert {name: "".join(letters) for name, letters in spelt.items()} == records


@pytest.mark.parametrize("seed", range(4))
def test_hits_as_regions_and_a_background_as_a_file_give_the_same_again(seed):
    generator = random.Random(seed)
    records, line = random_job(generator)
    sequences, order = write("a", saved_somehow(generator, records)), generator.randrange(6)
    output(*line, sequences, "-o", "hits.tsv.gz")
    assert output(*line, sequences, "--regions", "hits.tsv.gz") == output(*line, sequences)
    output("background", sequences, "--order", order, "-o", "b.gz")
    score = "score", "m", sequences, "--background"
    assert output(*score, "b.gz") == output(*score, "input", "--order", order)

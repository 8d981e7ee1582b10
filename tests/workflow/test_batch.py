"""The workflow's plan and steps, without Snakemake. tools/workflow/check runs them with it."""

import gzip
import io
import os
import shutil
from collections import Counter
from pathlib import Path

import pytest
from batch import InputError, bgzf, page, settings, steps, summary
from batch.plan import Plan
from batch.sheet import read_sheet
from batch.tasks import Task

from helpers import JASPAR, PEAKS, WORD, bgzf_blocks, fasta, output, random_records, some_motifs, write

pytest.importorskip("jsonschema")
if not shutil.which("tabix"):
    pytest.skip("tabix is not installed", allow_module_level=True)

SHARE = steps.Share(threads=2, gpus=0)


def write_genomes(**lengths):
    some_motifs(100)
    for seed, (name, records) in enumerate(lengths.items()):
        fasta(random_records(records, seed), f"{name}.fa")
    write("samples.tsv", "sample,kind,fasta\n" + "".join(f"{name},genome,{name}.fa\n" for name in lengths))


def plan(**config):
    chosen = settings.read_settings({"motifs": "motifs.jaspar", "job_megabases": 1.1} | config)
    return Plan.make(chosen, read_sheet(chosen.sheet))


def run(**config):
    """Returns the names of the tasks."""
    made = plan(**config)
    made.start()
    for task in map(Task.load, made.tasks):
        if task.step == "join":
            task.shard(1, "").parent.mkdir(parents=True, exist_ok=True)
            if all([steps.scan_shard(task, part + 1, SHARE) for part in range(task.shards)]):
                steps.join_shards(task)
        else:
            (steps.scan_group if task.step == "group" else steps.discover)(task, SHARE)
    summary.summarise(made.summary)
    return [name if task.shards == 1 else task.members[0].name for name, task in made.tasks.items()]


def table(path):
    return [line.split("\t") for line in Path(path).read_text().splitlines()]


def hits(name):
    return gzip.decompress(Path(f"results/genomes/{name}/hits.tsv.gz").read_bytes())


@pytest.mark.parametrize(
    ("options", "flags", "shards"),
    [
        ({"p_value": "1e-3", "skip_masked": True}, ["--p-value=1e-3", "--skip-masked"], 2),
        (
            {"min_score": 8, "strand": "forward", "skip_masked": False},
            ["--min-score=8", "--strand=forward"],
            2,
        ),
        ({"background": "input", "order": 1}, ["--background=input", "--order=1"], 1),
    ],
)
def test_rows_and_counts_are_those_of_one_process(options, flags, shards):
    write_genomes(large=[900_000, 5, 300_000], small=[3000, 2000], none=[3])
    assert max(task.shards for task in plan(scan=options).tasks.values()) == shards
    run(scan=options)
    heading, *counts = table("results/counts.tsv")
    assert [row[0] for row in counts] == ["large", "small", "none"]
    for name, *row in counts:
        expected = output("scan", "motifs.jaspar", f"{name}.fa", *flags)
        assert hits(name) == expected
        tally = Counter(line.split("\t")[3] for line in expected.decode().splitlines()[1:])
        assert row == [str(tally[motif]) for motif in heading[1:]]


def test_only_what_changed_is_done_again():
    write_genomes(a=[1000], b=[1000], c=[1000])
    assert run() == ["a@and-1-more", "c"]
    assert plan().is_finished and plan(job_megabases=50, discover={"seed": 2}).is_finished
    fasta(random_records([1000], seed=9), "b.fa")
    os.utime("b.fa", (0, 0))
    assert run() == ["b"]
    os.remove("results/genomes/c/hits.tsv.gz.tbi")
    assert run() == ["c"]
    write("samples.tsv", "sample,kind,fasta\nc,genome,c.fa\na,genome,a.fa\n")
    assert not plan().is_finished and run() == []
    assert [row[0] for row in table("results/counts.tsv")] == ["#genome", "c", "a"]
    assert run(scan={"p_value": 0.01}) == run() == ["c@and-1-more"]
    write("motifs.jaspar", WORD)
    assert run() == ["c@and-1-more"]


def test_motifs_in_a_folder_or_a_word_count_by_what_they_are():
    write_genomes(a=[1000])
    os.mkdir("library")
    write("library/m.jaspar", WORD)
    assert run(motifs="library") == ["a"] and run(motifs="library") == []
    write("library/m.jaspar", WORD.replace("10 10", "10 9"))
    assert run(motifs="library") == run(motifs="RTGASTCAY") == run(motifs="CACGTG") == ["a"]
    assert table("results/counts.tsv")[0] == ["#genome", "CACGTG"]


def test_a_genome_that_turns_corrupt_loses_its_old_rows_and_no_other_genome_does():
    write_genomes(a=[1000], b=[1000], large=[1_200_000])
    run()
    write("results/genomes/a/notes.txt", "mine")
    for name in ("a", "large"):
        write(f"{name}.fa", Path(f"{name}.fa").read_text() + "ACGT7\n")
    assert run(scan={"p_value": 0.001}) == ["large", "a@and-1-more"]
    assert [row[2] for row in table("results/status.tsv")[1:]] == ["failed", "done", "failed"]
    assert "large.fa" in table("results/status.tsv")[3][3]
    assert [row[0] for row in table("results/counts.tsv")] == ["#genome", "b"]
    assert sorted(os.listdir("results/genomes/a")) == ["error.txt", "log.txt", "notes.txt"]
    assert run(scan={"p_value": 0.001}) == ["large", "a"]


def test_peaks_may_be_regions_with_a_control():
    sequences = [line for line in PEAKS.read_text().splitlines() if line[0] != ">"]
    fasta({"chr1": "".join(sequences)}, "genome.fa")
    fasta(random_records([100] * 300), "control.fa")
    write("peaks.bed", "".join(f"chr1\t{200 * i}\t{200 * i + 200}\n" for i in range(300)))
    write("samples.tsv", "sample,kind,fasta,regions,control\nctcf,peaks,genome.fa,peaks.bed,control.fa\n")
    run(motifs=some_motifs(100), discover={"motifs": 1, "center": 100})
    flags = ["--regions=peaks.bed", "--control=control.fa", "--motifs=1", "--center=100"]
    output("discover", "genome.fa", *flags, "-o", "direct")
    assert table("results/peaks/ctcf/sites.tsv") == table("direct/sites.tsv")
    assert "<td>CTCF</td>" in Path("results/index.html").read_text()


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"scan": {"pvalue": 1}}, "config: scan: .*'pvalue'.*; use p_value, "),
        ({"job_megabases": "many"}, "config: job_megabases: 'many' is not"),
        ({"scan": {"p_value": "1e-4; true"}}, "--p-value takes"),
        ({"scan": {"p_value": 0.1, "min_score": 5}}, "--min-score"),
        ({"scan": {"motif": ["absent"]}}, "absent"),
        ({"motifs": "a.fa"}, "a.fa"),
        ({"discover": {"width": "9-7"}}, "config: discover: .*--width takes"),
        ({"discover": {"known": "gone.meme"}}, "gone.meme"),
        ({"samples": "gone.tsv"}, "gone.tsv: No such file"),
    ],
)
def test_wrong_settings_are_refused_before_any_job(config, message):
    write_genomes(a=[10])
    with pytest.raises(InputError, match=message):
        plan(**config)


def test_the_library_is_found_in_the_tree_and_beside_an_installed_workflow(monkeypatch, tmp_path):
    assert settings.default_library() == str(JASPAR)
    monkeypatch.setattr(settings, "HOME", tmp_path / "workflow")
    write(JASPAR.name, WORD)
    assert settings.default_library() == str(tmp_path / JASPAR.name)


def test_joining_drops_later_headings_wherever_their_blocks_end():
    texts = [b"#h\na\nb\n", b"#h\n", b"#h\nc\nd\ne\n"]
    for size in (3, 4, 100):
        parts = [Path(write(f"{i}.gz", b"".join(bgzf_blocks(text, size)))) for i, text in enumerate(texts)]
        joined = io.BytesIO()
        bgzf.join_tables(parts, joined)
        assert gzip.decompress(joined.getvalue()) == b"#h\na\nb\nc\nd\ne\n"
        assert joined.getvalue().count(bgzf_blocks(b"")[0]) == 1
    write("2.gz", b"".join(bgzf_blocks(texts[2], 3)[:-1]))
    with pytest.raises(bgzf.Damaged, match=r"2\.gz is cut short"):
        bgzf.join_tables(parts, io.BytesIO())


def test_a_joined_table_beyond_the_reach_of_tbi_gets_a_csi_index():
    write_genomes(a=[10])
    (member,) = plan().summary.members
    member.folder.clear([])
    write(member.folder / "hits.tsv.gz", b"".join(bgzf_blocks(b"#h\ns\t600000000\t600000009\n")))
    steps.index_hits(member)
    assert sorted(os.listdir(member.folder.path)) == ["hits.tsv.gz", "hits.tsv.gz.csi", "log.txt"]


def test_the_page_escapes_text_and_bounds_its_length():
    text = page.render([], [], {f"<i>{n}": '"&<b>' for n in range(page.MOST_ROWS + 5)}, 1)
    assert text.count("<td>&quot;&amp;&lt;b&gt;</td>") == page.MOST_ROWS
    assert "<i>" not in text and "5 more are in" in text

"""`discover`, `scan --as-discovered` and `convert`, as a user calls them."""

import json
import os
import pty
import random
import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from helpers import JASPAR, PEAKS, PROGRAM, SHARED
from helpers import reverse_complement as reverse

QUICK = ["--motifs", 1, "--population", 8]
SVG = "{http://www.w3.org/2000/svg}"
WORD = "TTGACCGATAGC"

needs_shared = pytest.mark.skipif(not SHARED.exists(), reason="../shared is absent")


def call(*arguments, status=0, **options):
    done = subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, text=True, **options)
    assert done.returncode == status, done.stderr
    return done


def discover(fasta, folder, *flags, **options):
    call("discover", fasta, "-o", folder, "--device", "cpu", "-t", 1, *flags, **options)
    return json.loads((folder / "summary.json").read_text())


def rows(path):
    return [line.split("\t") for line in path.read_text().splitlines()[1:]]


def planted(count, word=WORD, length=60, seed=1):
    rng = random.Random(seed)
    flanks = ["".join(rng.choices("ACGT", k=length - len(word))) for _ in range(count)]
    cuts = [rng.randrange(len(flank) + 1) for flank in flanks]
    return [flank[:cut] + word + flank[cut:] for flank, cut in zip(flanks, cuts, strict=True)]


def write_fasta(path, sequences):
    path.write_text("".join(f">s{number}\n{bases}\n" for number, bases in enumerate(sequences)))
    return path


def spells(summary, word=WORD):
    consensus = summary["motifs"][0]["consensus"]
    return word in consensus or reverse(word) in consensus


@pytest.fixture(scope="module")
def ctcf(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ctcf") / "made/on/demand"
    discover(PEAKS, folder, "--motifs", 2, "--population", 8)
    return folder


def test_the_example_peaks_give_ctcf(ctcf):
    summary = json.loads((ctcf / "summary.json").read_text())
    first = summary["motifs"][0]
    assert summary["format_version"] == 1
    assert first["significant"] and first["held_out"]["auroc"] > 0.9
    assert len(first["known"]) == 5 and first["known"][0]["name"] == "CTCF"
    assert summary["sites"] == len(rows(ctcf / "sites.tsv"))
    with_site = {row[0] for row in rows(ctcf / "sites.tsv") if row[3] == "motif-1"}
    assert abs(len(with_site) - first["sequences_with_site"]) <= 2
    history = [row for row in rows(ctcf / "generations.tsv") if row[0] == "motif-1"]
    assert [int(row[1]) for row in history] == list(range(first["generations"] + 1))


def test_scan_as_discovered_gives_the_sites_exactly(ctcf):
    sites = (ctcf / "sites.tsv").read_text()
    assert call("scan", "--as-discovered", ctcf / "motifs.meme", PEAKS).stdout == sites
    second = call("scan", "--as-discovered", ctcf / "motifs.meme", PEAKS, "--motif", "motif-2").stdout
    assert second.splitlines()[1:] == [line for line in sites.splitlines() if "\tmotif-2\t" in line]
    for motif in json.loads((ctcf / "summary.json").read_text())["motifs"]:
        least = min(float(row[4]) for row in rows(ctcf / "sites.tsv") if row[3] == motif["id"])
        assert -0.001 <= least - motif["min_score"] < 1.5


def test_as_discovered_refuses_other_motifs_and_other_thresholds(ctcf):
    assert "no recorded threshold" in call("scan", "--as-discovered", JASPAR, PEAKS, status=1).stderr
    for flag in "--min-score=3", "--p-value=1e-4", "--background=uniform", "--pseudocount=1":
        done = call("scan", "--as-discovered", ctcf / "motifs.meme", PEAKS, flag, status=2)
        assert "leave those options out" in done.stderr


def test_biopython_reads_the_motifs(ctcf):
    reader = pytest.importorskip("Bio.motifs")
    expected = json.loads((ctcf / "summary.json").read_text())["motifs"]
    with open(ctcf / "motifs.meme") as file:
        motifs = list(reader.parse(file, "minimal"))
    assert [(motif.name, len(motif)) for motif in motifs] == [(m["id"], m["width"]) for m in expected]


def test_pymemesuite_reads_the_motifs(ctcf):
    reader = pytest.importorskip("pymemesuite.common")
    expected = json.loads((ctcf / "summary.json").read_text())["motifs"]
    with reader.MotifFile(str(ctcf / "motifs.meme")) as file:
        assert [motif.width for motif in file] == [motif["width"] for motif in expected]


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_a_browser_shows_the_report_and_keeps_names_as_text(tmp_path):
    name = "<script>alert(1)</script>\"'&%s"
    counts = "".join(" ".join(str(9 * (base == letter)) for letter in WORD) + "\n" for base in "ACGT")
    (tmp_path / "known").write_bytes(f">X1 {name}".encode() + b"\xff\n" + counts.encode())
    fasta = write_fasta(tmp_path / "<b>.fa", planted(80))
    summary = discover(fasta, tmp_path, *QUICK, "--known", tmp_path / "known")
    assert summary["motifs"][0]["known"][0]["name"] == name + "?"
    probe = """<script>document.title = JSON.stringify({
        scripts: document.scripts.length,
        loads: document.querySelectorAll('[src], link:not([href^=data])').length,
        charts: [...document.querySelectorAll('.chart')].filter(c => c.clientHeight > 100).length,
        letters: [...document.querySelectorAll('.logo > g')].map(logo =>
            [...logo.querySelectorAll('path[class]')].filter(p => p.getBoundingClientRect().height > 50)
                .map(p => Math.round(p.getBoundingClientRect().x) + p.getAttribute('class')).join()),
        known: encodeURIComponent(document.querySelector('.known td').textContent)})</script>"""
    page = tmp_path / "probed.html"
    page.write_text((tmp_path / "report.html").read_text() + probe)
    command = ["chromium", "--headless", "--no-sandbox", f"--user-data-dir={tmp_path}/profile", "--dump-dom"]
    dom = subprocess.run([*command, page.as_uri()], capture_output=True, text=True, timeout=120).stdout
    seen = json.loads(re.search("<title>(.*)</title>", dom)[1])
    assert (seen["scripts"], seen["loads"], seen["charts"]) == (1, 0, 3)
    assert seen["known"].startswith("%3Cscript%3Ealert(1)")
    ours, known = seen["letters"]
    assert ours == known and re.sub("[^ACGT]", "", ours) in (WORD, reverse(WORD))


def test_a_pipe_and_more_threads_give_the_same_files_and_another_seed_does_not(tmp_path):
    fasta = write_fasta(tmp_path / "in.fa", planted(300))
    discover(fasta, tmp_path / "file", *QUICK)
    discover("-", tmp_path / "pipe", *QUICK, "-t", 3, input=fasta.read_text())
    discover(fasta, tmp_path / "seed", *QUICK, "--seed", 2)
    for name in ("motifs.meme", "sites.tsv"):
        assert (tmp_path / "file" / name).read_text() == (tmp_path / "pipe" / name).read_text()
    assert (tmp_path / "file/motifs.meme").read_text() != (tmp_path / "seed/motifs.meme").read_text()


def test_peaks_and_controls_may_be_regions_and_sites_are_in_the_genomes_coordinates(tmp_path):
    genome = "".join(planted(80) + planted(80, "", seed=2))
    fasta = write_fasta(tmp_path / "genome.fa", [genome])
    for name, first in (("peaks", 0), ("controls", 80)):
        (tmp_path / name).write_text(
            "".join(f"s0\t{60 * i}\t{60 * i + 60}\n" for i in range(first, first + 80))
        )
    flags = ["--regions", tmp_path / "peaks", "--control-regions", tmp_path / "controls"]
    summary = discover(fasta, tmp_path, *QUICK, *flags)
    assert spells(summary) and summary["input"]["controls"] == 80
    sites = rows(tmp_path / "sites.tsv")
    assert len(sites) >= 75
    for _, start, end, _, _, strand, _, _, site in sites:
        assert genome[int(start) : int(end)] == (site if strand == "+" else reverse(site))
    scan = call("scan", "--as-discovered", tmp_path / "motifs.meme", fasta, *flags[:2])
    assert scan.stdout == (tmp_path / "sites.tsv").read_text()


def test_rna_has_one_strand_u_short_motifs_and_no_library(tmp_path):
    fasta = write_fasta(tmp_path / "in.fa", [s.replace("T", "U") for s in planted(300, "TGCAT", 30)])
    summary = discover(fasta, tmp_path, *QUICK, "--rna")
    assert "UGCAU" in summary["motifs"][0]["consensus"]
    assert summary["settings"]["known"] is None and summary["settings"]["widths"][0] == 4
    assert {row[5] for row in rows(tmp_path / "sites.tsv")} == {"+"}
    report = (tmp_path / "report.html").read_text()
    assert 'class="U"' in report and 'class="T"' not in report


def test_start_refines_the_given_matrix_and_not_the_strongest_motif(tmp_path):
    weaker = "CCTCAGGCAT"
    fasta = write_fasta(tmp_path / "in.fa", planted(200) + planted(100, weaker, seed=2))
    counts = "".join(" ".join(str(1 + 6 * (base == c)) for c in "CTCATGCA") + "\n" for base in "ACGT")
    (tmp_path / "start").write_text(">rough\n" + counts)
    summary = discover(fasta, tmp_path, "--start", tmp_path / "start", "--population", 8)
    assert spells(summary, "CTCAGGCA")  # the start has T for the first G
    assert [motif["start"] for motif in summary["motifs"]] == ["rough"]


def test_masked_bases_stay_out_of_the_search_and_of_a_later_scan(tmp_path):
    sequences = planted(80) + planted(80, WORD.lower(), seed=2)
    fasta = write_fasta(tmp_path / "in.fa", sequences)
    discover(fasta, tmp_path, *QUICK, "--skip-masked")
    sites = [sequences[int(row[0][1:])][int(row[1]) : int(row[2])] for row in rows(tmp_path / "sites.tsv")]
    assert len(sites) >= 80 and all(site.isupper() for site in sites)
    scan = call("scan", "--as-discovered", tmp_path / "motifs.meme", fasta)
    assert scan.stdout == (tmp_path / "sites.tsv").read_text()


def test_input_without_a_motif_is_called_so(tmp_path):
    fasta = write_fasta(tmp_path / "in.fa", planted(200, ""))
    assert "No motif is significant" in call("discover", fasta, "-o", tmp_path, *QUICK).stderr
    assert "No motif is significant" in (tmp_path / "report.html").read_text()
    assert call("discover", fasta, "-o", tmp_path, *QUICK, "-q", "--device", "cpu").stderr == ""


@pytest.mark.parametrize("sequences", [["A" * 50] * 70, ["ACGTAC"] * 6, ["ACGTACNACGTTGNN" * 3] * 61])
@pytest.mark.parametrize("fitness", ["discriminative", "likelihood"])
def test_degenerate_input_gives_readable_results(tmp_path, sequences, fitness):
    fasta = write_fasta(tmp_path / "in.fa", sequences)
    summary = discover(fasta, tmp_path, "--population", 2, "--generations", 2, "--fitness", fitness)
    assert len(summary["motifs"]) == 3
    assert not re.search(r"\bnan\b|\binf\b", (tmp_path / "report.html").read_text())


def test_a_terminal_sees_progress(tmp_path):
    ours, theirs = pty.openpty()
    command = [PROGRAM, "discover", PEAKS, "-o", tmp_path, "--generations", "1000000", "--device", "cpu"]
    with subprocess.Popen(command, stderr=theirs, env={**os.environ, "TERM": "xterm"}) as process:
        os.close(theirs)
        shown = os.read(ours, 4096)
        process.terminate()
    os.close(ours)
    assert re.search(rb"motif 1 of 3: generation \d+, fitness", shown)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("sequences", "flags", "status", "message"),
    [
        (planted(4), [], 1, "at least 5 sequences"),
        (planted(50), ["--width", 61], 1, "longer sequences or a smaller --width"),
        (["N" * 50] * 50, [], 1, "6 known bases in a row"),
        (planted(9), ["--width", "9-8"], 2, "W or MIN-MAX"),
        (planted(9), ["--width", 257], 2, "to 256"),
        (planted(9), ["--control", "absent.fa"], 1, "absent.fa"),
        (planted(9), ["--control-regions", "c.bed"], 2, "needs a genome"),
        (planted(9), ["--center", 50], 2, "--regions"),
        (planted(9), ["--start", "m", "--motifs", 2], 2, "--start"),
        (planted(9), ["-o", "in.fa/out"], 1, "cannot create"),
    ],
)
def test_a_bad_call_gets_one_line_and_no_results(tmp_path, sequences, flags, status, message):
    write_fasta(tmp_path / "in.fa", sequences)
    done = call("discover", "in.fa", *flags, status=status, cwd=tmp_path)
    assert message in done.stderr and done.stderr.count("\n") == 1
    assert [path.name for path in tmp_path.iterdir()] == ["in.fa"]


def test_results_never_replace_an_input(ctcf):
    done = call("discover", PEAKS, "-o", ctcf, "--start", ctcf / "motifs.meme", status=2)
    assert "both an input and an output" in done.stderr


def test_a_logo_has_letters_as_high_as_their_bits(tmp_path):
    (tmp_path / "m").write_text(">M1 a<b\n8 4 2\n0 0 2\n0 0 2\n0 4 2\n")
    logo = ElementTree.fromstring(call("convert", tmp_path / "m", "--to", "svg").stdout)
    letters = [path for path in logo.iter(SVG + "path") if path.get("class")]
    heights = [float(path.get("transform").split()[3]) for path in letters]
    assert [path.get("class") for path in letters] == ["A", "A", "T"]
    assert [2 * height / heights[0] for height in heights] == pytest.approx([2, 0.5, 0.5])
    assert next(logo.iter(SVG + "text")).text == "M1 a<b"


def test_motifs_converted_to_meme_find_the_same_sites(tmp_path):
    jaspar = [JASPAR, "--motif", "MA0139.2"]
    call("convert", *jaspar, "-o", tmp_path / "m.meme")
    direct = call("scan", *jaspar, PEAKS, "--format", "bed").stdout.splitlines()
    converted = call("scan", tmp_path / "m.meme", PEAKS, "--format", "bed").stdout.splitlines()
    assert len(direct) > 400
    assert [line.split()[:4] for line in converted] == [line.split()[:4] for line in direct]
    assert "--to" in call("convert", *jaspar, status=2).stderr


@needs_shared
def test_crp_sites_are_found_as_well_as_meme_finds_them(tmp_path):
    summary = discover(SHARED / "data/classic/crp.fa", tmp_path, "--motifs", 1)
    assert summary["motifs"][0]["significant"]
    sites = []
    for name, start, end, *_ in sorted(rows(tmp_path / "sites.tsv"), key=lambda row: -float(row[4])):
        if not any(name == other and abs(int(start) - left) < right - left for other, left, right in sites):
            sites.append((name, int(start), int(end)))
    known = [line.split() for line in (SHARED / "data/classic/crp.sites.bed").read_text().splitlines()]
    right = sum(
        any(name == other and abs(int(start) + int(end) - left - right) <= 6 for other, left, right in sites)
        for name, start, end, _ in known
    )
    assert 2 * right / (len(sites) + len(known)) >= 0.85


@needs_shared
@pytest.mark.parametrize(
    ("factor", "known"), [("CTCF", "MA0139.2"), ("USF1", "MA0093.4"), ("TEAD4", "MA0809.3")]
)
def test_a_random_start_finds_the_factors_own_motif(tmp_path, monkeypatch, factor, known):
    monkeypatch.syspath_prepend(SHARED / "checks")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    evaluate = pytest.importorskip("evaluate")
    records = evaluate.read_fasta(SHARED / f"data/discovery/{factor}.fa.gz")[:1000]
    evaluate.write_fasta(tmp_path / "in.fa", records)
    discover(tmp_path / "in.fa", tmp_path, "--motifs", 1, "--init", "random")
    (truth,) = evaluate.read_truths(SHARED / "data/motifs/jaspar_vertebrates.meme", [known])
    assert evaluate.similarity(evaluate.read_meme(tmp_path / "motifs.meme")[0].theta, truth.theta) >= 0.8

"""Running the command, and making its input."""

import os
import random
import struct
import subprocess
import zlib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = str(Path(os.environ.get("MOTIFSCAN", ROOT / "build/motifscan")).resolve())
JASPAR = ROOT / "data/jaspar_vertebrates.jaspar"
PEAKS = ROOT / "data/ctcf_peaks.fa"
SHARED = ROOT.parent / "shared"

# The motif AACG, whose best p-value is 1/256.
WORD = ">M\nA [10 10 0 0]\nC [0 0 10 0]\nG [0 0 0 10]\nT [0 0 0 0]\n"


def call(*arguments, stdin=b"", env=None, **options):
    return subprocess.run(
        [PROGRAM, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        env=os.environ | (env or {}),
        check=False,
        **options,
    )


def output(*arguments, **options):
    """Standard output of a call that must succeed."""
    result = call(*arguments, "-q", **options)
    assert result.returncode == 0, result.stderr.decode()
    return result.stdout


def rows(*arguments, **options):
    return [
        line.split("\t") for line in output(*arguments, **options).decode().splitlines() if line[0] != "#"
    ]


def refusal(status, *arguments, **options):
    """The one line of a call that must fail with this status."""
    result = call(*arguments, **options)
    lines = [line for line in result.stderr.decode().splitlines() if "warning:" not in line]
    assert (result.returncode, len(lines)) == (status, 1), result.stderr.decode()
    return lines[0]


def write(name, content):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def random_records(lengths, seed=1, unknown=0.003):
    generator = random.Random(seed)
    weights = [0.3, 0.2, 0.15, 0.25, 0.05, 0.05, unknown]
    return {
        f"s{i}": "".join(generator.choices("ACGTagN", weights, k=length)) for i, length in enumerate(lengths)
    }


def fasta(records, name="seqs.fa", line=60):
    return write(
        name,
        "".join(
            f">{title} a description\n"
            + "".join(bases[i : i + line] + "\n" for i in range(0, len(bases), line))
            for title, bases in records.items()
        ),
    )


def random_variants(records, count, seed):
    """Substitutions, insertions and deletions, with up to three alleles; a third lie at a record's end."""
    generator, variants = random.Random(seed), []
    for number in range(count):
        name, bases = generator.choice(list(records.items()))
        length = min(generator.choice([1, 1, 1, 2, 3, 9]), len(bases))
        last = len(bases) - length
        start = generator.choice([0, last, *(generator.randint(0, last) for _ in range(4))])
        ref, alts = bases[start : start + length].upper(), []
        for _ in range(generator.choice([1, 1, 2, 3])):
            new = "".join(generator.choices("ACGTACGTacgN", k=generator.choice([1, 1, 2, 7])))
            alts.append(generator.choice([new, ref[0], ref + new, new + ref, ref[0] + new + ref[-1]]))
        variants.append((name, start + 1, f"v{number}", ref, ",".join(alts)))
    return variants


def vcf(variants, name="calls.vcf"):
    """A file of (CHROM, POS, ID, REF, ALT)."""
    header = "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
    return write(name, header + "".join("\t".join(map(str, v)) + "\t.\t.\t.\n" for v in variants))


def some_motifs(step, name="motifs.jaspar"):
    """Every so-manieth of JASPAR's vertebrate motifs."""
    return write(name, "".join(">" + record for record in JASPAR.read_text().split(">")[1::step]))


def reverse_complement(bases):
    return bases[::-1].translate(str.maketrans("ACGTacgt", "TGCAtgca"))


def bgzf_blocks(data, size=30000):
    """The last block is the empty one that ends a file."""
    blocks = []
    for part in [data[i : i + size] for i in range(0, len(data), size)] + [b""]:
        packer = zlib.compressobj(wbits=-15)
        body = packer.compress(part) + packer.flush()
        header = b"\x1f\x8b\x08\x04\0\0\0\0\0\xff\x06\0BC\x02\0" + struct.pack("<H", len(body) + 25)
        blocks.append(header + body + struct.pack("<II", zlib.crc32(part), len(part)))
    return blocks


def usable_paths():
    """Each back end on this machine, as its name, its flags and its environment."""
    paths = []
    for line in call("devices").stdout.decode().splitlines()[1:]:
        device, name, usable, _ = line.split("\t")
        if usable == "yes" and device in ("cpu", "cuda:0"):
            paths.append((name, ["--device", device], {"MOTIFSCAN_SIMD": name} if device == "cpu" else {}))
    return paths

"""The manual against the program: its commands, their results, its links, its flags and its chart.

In the README and the tutorial, each `sh` block is run, and a `text` block after it is what it must print.
"""

import functools
import json
import re
import shutil
import subprocess
import sys
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest

from helpers import PROGRAM, ROOT, call

README = ROOT / "README.md"
PAGES = [README, *sorted((ROOT / "docs").glob("*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FLAG = re.compile(r"(?<![\w-])--[a-z][a-z0-9-]*")

# Flags of other programs, where a page names them without their program.
FOREIGN_FLAGS = {
    "cluster.md": "--config --configfile --directory --forceall --jobs --privileged --set-resources "
    "--set-threads --unlock",
}


def each_page(test):
    return pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)(test)


def steps(page):
    """Each block of commands, with what the page says that it prints."""
    found = []
    for language, body in FENCED.findall(page.read_text()):
        if language == "sh":
            found.append([re.sub(r"^(tools/test|sudo apt-get)\b.*", ":", body, flags=re.MULTILINE), ""])
        elif language == "text":
            found[-1][1] = body
    return found


def run_in_checkout(folder, blocks):
    """What each block prints, in one shell, in a checkout whose build is the program under test."""
    (folder / "build").mkdir()
    (folder / "build/motifscan").symlink_to(PROGRAM)
    (folder / "data").symlink_to(ROOT / "data")
    (folder / "tools").mkdir()
    shutil.copy(ROOT / "tools/demo", folder / "tools")
    setup = (ROOT / "tools/setup.sh").read_text()
    (folder / "tools/setup.sh").write_text(setup + "install_packages() { :; }\nbuild() { :; }\n")
    script = "".join(f"{{\n{block}}} >{number}.log 2>&1\n" for number, block in enumerate(blocks))
    result = subprocess.run(["bash", "-euc", script], cwd=folder, stdin=subprocess.DEVNULL, check=False)
    logs = [folder / f"{number}.log" for number in range(len(blocks))]
    printed = [log.read_text() for log in logs if log.exists()]
    assert result.returncode == 0, blocks[len(printed) - 1] + printed[-1]
    return printed


def cells(text):
    return "\n" + "".join(" ".join(line.split()) + "\n" for line in text.splitlines())


def test_readme_commands_find_ctcf_and_write_their_files(tmp_path):
    demo, *_ = run_in_checkout(tmp_path, [block for block, _ in steps(README)])
    assert "MOTIF motif-1" in demo and "MOTIF motif-2" not in demo
    assert "500 sequences" in demo
    first = json.loads(Path("out/summary.json").read_text())["motifs"][0]
    assert first["significant"] and first["known"][0]["name"] == "CTCF"
    assert "CTCF" in Path("out/report.html").read_text()
    assert "CTCF" in Path("out/enriched.html").read_text()
    sites = Path("out/sites.tsv").read_text().splitlines()[1:]
    scanned = Path("out/sites.bed").read_text().splitlines()
    assert sites and [row.split()[:4] for row in scanned] == [row.split()[:4] for row in sites]
    assert np.load("out/best.npy").shape == (500, 879)


TUTORIAL = ROOT / "docs/tutorial.md"
TUTORIAL_STEPS = steps(TUTORIAL)


@pytest.fixture(scope="module")
def tutorial(tmp_path_factory):
    """What the steps print, up to the first that needs a package which is absent."""
    blocks = []
    for block, _ in TUTORIAL_STEPS:
        lacks_data = not all(Path(path).exists() for path in re.findall(r"/usr/share/\S+", block))
        if lacks_data or ("tabix" in block and not shutil.which("tabix")):
            break
        blocks.append(block)
    return run_in_checkout(tmp_path_factory.mktemp("tutorial"), blocks)


def printed_by(tutorial, number):
    if number >= len(tutorial):
        pytest.skip("needs Debian's smalt-examples and tabix")
    return tutorial[number]


@pytest.mark.parametrize("number", [n for n, (_, shown) in enumerate(TUTORIAL_STEPS) if shown])
def test_tutorial_step_prints_what_is_shown(tutorial, number):
    block, shown = TUTORIAL_STEPS[number]
    assert cells(shown) in cells(printed_by(tutorial, number)), block


def test_tutorial_quotes_the_warning_about_short_motifs(tutorial):
    (number,) = (n for n, (block, _) in enumerate(TUTORIAL_STEPS) if "library.bed" in block)
    assert re.search(r"It warns that (\d+ of \d+ motifs)", TUTORIAL.read_text())[1] in printed_by(
        tutorial, number
    )


def prose(page):
    return FENCED.sub("", page.read_text())


def links(page):
    targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "code", prose(page)))
    return [target for target in targets if not re.match(r"\w+:", target)]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_and_anchors_resolve(page):
    def resolves(link):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        return target.exists() and (not anchor or anchor in anchors(target))

    assert [link for link in links(page) if not resolves(link)] == []


def test_readme_lists_every_page():
    assert {f"docs/{page.name}" for page in PAGES[1:]} <= set(links(README))


@functools.cache
def flags_by_command():
    overview = call("--help").stdout.decode()
    commands = re.findall(r"^  ([a-z]+)  ", overview, re.MULTILINE)
    helps = {command: call(command, "--help").stdout.decode() for command in commands}
    return {
        command: set(re.findall(r"^ +(?:-\w, )?(--[a-z0-9-]+)", text, re.MULTILINE))
        for command, text in helps.items()
    }


def named_flags(page):
    """(command, flag) in the page's code; the command is None where a flag stands alone."""
    text = prose(page)
    if page.name == "migrating.md":  # its tables' first column is another tool's
        text = re.sub(r"^\|[^|]*", "", text, flags=re.MULTILINE)
    spans = re.findall(r"`([^`]+)`", text)
    commands = "|".join(flags_by_command())
    calls = [f"motifscan {span}" for span in spans if re.match(f"({commands}) ", span)]
    blocks = [body.replace("\\\n", " ") for _, body in FENCED.findall(page.read_text())]
    for code in spans + calls + blocks:
        for command, rest in re.findall(rf"\bmotifscan ({commands})\b((?:\\\||[^|;#\n])*)", code):
            yield from ((command, flag) for flag in FLAG.findall(rest))
    for span in spans:
        if span.startswith("-"):
            yield from ((None, flag) for flag in FLAG.findall(span))


@each_page
def test_named_flags_exist(page):
    known = flags_by_command()
    alone = set(FOREIGN_FLAGS.get(page.name, "").split()).union(*known.values())
    # FIMO's backgrounds, such as --uniform--, are values.
    named = {(command, flag) for command, flag in named_flags(page) if not flag.endswith("--")}
    assert [(command, flag) for command, flag in named if flag not in known.get(command, alone)] == []


def test_every_command_and_flag_is_in_the_manual():
    overview = (ROOT / "docs/commands.md").read_text()
    assert set(re.findall(r"^\| `motifscan (\w+)", overview, re.MULTILINE)) == set(flags_by_command())
    named = {flag for page in PAGES for _, flag in named_flags(page)}
    by_letter = {"--output", "--quiet", "--threads"}
    assert set().union(*flags_by_command().values()) - named - by_letter == set()


def test_chart_is_drawn_from_the_benchmark_table():
    chart = (ROOT / "docs/images/speed.svg").read_text()
    drawn = subprocess.run([sys.executable, ROOT / "tools/chart.py"], capture_output=True, check=True)
    assert chart == drawn.stdout.decode(), "run tools/chart.py > docs/images/speed.svg"

    section = (ROOT / "docs/benchmarks.md").read_text().split("Against other scanners\n")[1].split("\n#")[0]
    _heading, _rule, *rows = re.findall(r"^\|(.*)\|$", section, re.MULTILINE)
    shares = []
    for row in rows:
        seconds = [float(cell.split()[0].replace(",", "")) for cell in row.split("|")[1:]]
        shares += [each / max(seconds) for each in seconds]
    shapes = ET.fromstring(chart)
    bars = [float(shape.get("width")) for shape in shapes if shape.get("class") in ("ours", "theirs")]
    assert [bar / max(bars) for bar in bars] == pytest.approx(shares, abs=0.001)

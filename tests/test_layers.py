"""Dependencies point one way: up the table of folders in docs/architecture.md, and never in a circle."""

import graphlib
import re

from helpers import ROOT


def folders():
    rows = re.findall(r"^\| (`.*?) \|", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE)
    return [folder for row in rows for folder in re.findall(r"`(src/\w+|cuda)`", row)]


def includes():
    """Each source file, and the files of the project that it includes."""
    graph = {}
    for path in [*ROOT.glob("src/**/*.[ch]"), *ROOT.glob("cuda/*.cu*")]:
        graph[str(path.relative_to(ROOT))] = found = []
        for name in re.findall(r'^\s*#\s*include "(.+?)"', path.read_text(), re.MULTILINE):
            places = [folder / name for folder in (path.parent, ROOT / "src", ROOT / "include")]
            header = next(place for place in places if place.exists())
            found.append(str(header.resolve().relative_to(ROOT)))
    return graph


def test_a_folder_includes_only_those_above_it_in_the_table():
    order = ["include", *folders()]

    def rank(path):
        ranks = [i for i, folder in enumerate(order) if path.startswith(folder + "/")]
        assert ranks, f"the table has no folder for {path}"
        return ranks[0]

    pairs = [(source, header) for source, headers in includes().items() for header in headers]
    assert ("src/cli/scan.c", "src/jobs/scan.h") in pairs
    assert [(source, header) for source, header in pairs if rank(header) > rank(source)] == []


def test_no_header_includes_itself_through_others():
    graphlib.TopologicalSorter(includes()).prepare()  # raises CycleError, which names the files

"""The public header as lines that a compiled program depends on. Run it to print them."""

import re
import subprocess
import tempfile
from pathlib import Path

HEADER = Path(__file__).resolve().parents[2] / "include/motifscan.h"


def source():
    return " ".join(re.sub(r"/\*.*?\*/|^#.*?$", " ", HEADER.read_text(), flags=re.S | re.M).split())


def without_names(parameters):
    return ", ".join(re.sub(r"(?<=[ *])\w+$", "", each.strip()).strip() for each in parameters.split(","))


def functions():
    found = re.findall(r"MOTIFSCAN_API (.*?) ?(motifscan_\w+)\( ?(.*?)\);", source())
    return {name: f"({without_names(parameters)}) -> {result}" for result, name, parameters in found}


def members():
    """Each struct's members, as the struct, the member and its type."""
    for body, struct in re.findall(r"typedef struct \{(.*?)\} (\w+);", source()):
        for declaration in filter(None, map(str.strip, body.split(";"))):
            if callback := re.fullmatch(r"(.*?) \(\*(\w+)\)\((.*)\)", declaration):
                yield struct, callback[2], f"({without_names(callback[3])}) -> {callback[1]}"
                continue
            kind = re.match(r"(const )?\w+", declaration)[0]
            for declarator in declaration[len(kind) :].split(","):
                stars, name, extent = re.fullmatch(r" ?(.*?)(\w+)(\[\w+\])?", declarator).groups("")
                yield struct, name, f"{kind} {stars}{extent}".strip()


def evaluate(expressions):
    with tempfile.TemporaryDirectory() as folder:
        lines = "".join(f'printf("%lld\\n", (long long)({each}));' for each in expressions)
        program = f'#include "{HEADER}"\n#include <stdio.h>\nint main(void) {{ {lines} }}'
        subprocess.run(["cc", "-xc", "-", "-o", f"{folder}/a"], input=program, text=True, check=True)
        return list(map(int, subprocess.run([f"{folder}/a"], capture_output=True, check=True).stdout.split()))


def describe():
    listed = list(members())
    structs = list(dict.fromkeys(struct for struct, _, _ in listed))
    constants = re.findall(r"(MOTIFSCAN_\w+) =", source())
    values = iter(
        evaluate(
            [f"offsetof({s}, {name})" for s, name, _ in listed]
            + [f"sizeof({s})" for s in structs]
            + constants
        )
    )
    return (
        [f"member {struct}.{name} at {next(values)}: {kind}" for struct, name, kind in listed]
        + [f"size {struct} {next(values)}" for struct in structs]
        + [f"constant {name} {next(values)}" for name in constants]
        + [f"function {name}{kind}" for name, kind in functions().items()]
    )


if __name__ == "__main__":
    print("\n".join(describe()))

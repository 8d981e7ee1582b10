"""Running the command with little memory and time."""

import resource
from pathlib import Path

from helpers import PROGRAM

# The sanitizers reserve terabytes of addresses, and they and coverage counts are slower.
INSTRUMENTED = any(
    mark in Path(PROGRAM).read_bytes() for mark in (b"__asan_init", b"__tsan_init", b".gcda\0")
)


def cap(megabytes=96, seconds=2):
    """Options for a call. The seconds are the processor's, so a busy machine does not matter."""

    def limit():
        resource.setrlimit(resource.RLIMIT_CPU, (seconds * (10 if INSTRUMENTED else 1),) * 2)
        if not INSTRUMENTED:
            resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20,) * 2)

    return {"preexec_fn": limit}

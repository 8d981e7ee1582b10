"""Does one of the Snakefile's jobs."""

import argparse
import sys

from batch import steps, summary
from batch.tasks import Task


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["group", "shard", "join", "discover", "summary"])
    parser.add_argument("task")
    parser.add_argument("--part", type=int, default=1)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--gpus", type=int, default=0)
    arguments = parser.parse_args()
    task, share = Task.load(arguments.task), steps.Share(arguments.threads, arguments.gpus)
    match arguments.step:
        case "group":
            succeeded = steps.scan_group(task, share)
        case "shard":
            succeeded = steps.scan_shard(task, arguments.part, share)
        case "join":
            succeeded = steps.join_shards(task)
        case "discover":
            succeeded = steps.discover(task, share)
        case _:
            succeeded = summary.summarise(task)
    return 0 if succeeded else 1


if __name__ == "__main__":
    sys.exit(main())

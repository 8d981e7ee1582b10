"""What the Snakefile is made of: the inputs, the plan, the jobs' steps, and the summary."""


class InputError(Exception):
    """The settings or the sample sheet are wrong. The message says where, and what to do."""

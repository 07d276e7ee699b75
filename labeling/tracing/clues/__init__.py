"""What speaks for each commit having brought a bug. docs/tracing.md lists the clues."""

from collections import defaultdict

Clues = defaultdict[str, defaultdict[int, float]]  # each clue's strength for each commit


def no_clues() -> Clues:
    return defaultdict(lambda: defaultdict(float))

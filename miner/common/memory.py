"""Libraries and histories are millions of objects and few cycles, which Python keeps scanning."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

FEW_CYCLE_CHECKS = (1_000_000, 50, 100)


@contextmanager
def few_cycle_checks() -> Iterator[None]:
    thresholds = gc.get_threshold()
    gc.set_threshold(*FEW_CYCLE_CHECKS)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)

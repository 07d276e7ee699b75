"""Taking turns at a host, so that fetches side by side ask no more of it than one fetch does."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar

Turn = Callable[[str], AbstractContextManager[object]]  # a lock for each host

turn_at: ContextVar[Turn] = ContextVar("turn_at", default=nullcontext)

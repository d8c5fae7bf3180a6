"""The one place that tunes the garbage collector and the allocator."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

# Objects made between two collections. A pause is felt in an editor, and not in a batch.
SERVER_THRESHOLD = 20_000
BATCH_THRESHOLD = 50_000
_M_ARENA_MAX = -8


@contextmanager
def starting_up(threshold: int) -> Iterator[None]:
    """Modules and the model live until the end, so the collector need never look at them."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(threshold)
        gc.enable()


@cache
def collect_start_up_garbage() -> None:
    """Once. Importing lsprotocol leaves 8 MB, and the first estimate should not wait for this."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()


def collect_young_garbage() -> None:
    """Python would wait for thousands of objects, though each few may hold a whole parse tree."""
    gc.collect(0)


def release_freed_memory() -> None:
    """glibc would keep the peak of the largest analysis for as long as the process runs."""
    _call_glibc("malloc_trim", 0)


def share_one_heap() -> None:
    """glibc would give each thread its own, where what another thread has freed is of no use."""
    _call_glibc("mallopt", _M_ARENA_MAX, 1)


def _call_glibc(name: str, *arguments: int) -> None:
    import ctypes

    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)

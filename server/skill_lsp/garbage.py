"""The one place that tunes the garbage collector."""

import gc
import linecache
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

# Objects made between two collections. A pause is felt in an editor, and not in a batch.
SERVER_THRESHOLD = 20_000
BATCH_THRESHOLD = 50_000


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


def import_tidily(module: str) -> None:
    """attrs makes each class twice, and keeps the source of its methods: 9 MB for lsprotocol."""
    gc.freeze()  # so that only the new objects are looked at
    import_module(module)
    linecache.clearcache()
    gc.collect()


def collect_young_garbage() -> None:
    """Python would wait for thousands of objects, though each few may hold a whole parse tree."""
    gc.collect(0)


def release_freed_memory() -> None:
    """glibc would keep the peak of the largest analysis for as long as the process runs."""
    import ctypes

    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)

"""Gives freed memory back to the system."""

import ctypes
import gc
import sys


def collect_young_garbage() -> None:
    """Python would wait for thousands of objects, though each few may hold a whole parse tree."""
    gc.collect(0)


def release_freed_memory() -> None:
    """glibc would keep the peak of the largest analysis for as long as the server runs."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)

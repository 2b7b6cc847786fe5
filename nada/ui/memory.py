"""Keeping a busy server's memory level."""

import ctypes
import gc
import platform

from cachetools.func import ttl_cache

EVERY = 30
"""Seconds. Streamlit's own collection, after every rerun, costs several times more than the rerun."""


@ttl_cache(maxsize=1, ttl=EVERY)
def tidy() -> None:
    """Free what closed tabs left in cycles, and hand freed memory back. Most calls do nothing."""
    gc.collect()
    if platform.libc_ver()[0] == "glibc":  # Each rerun has a thread, and glibc keeps a heap for each.
        ctypes.CDLL(None).malloc_trim(0)

"""Fetches the problem table. Nothing else in the server uses the network."""

import time
from http.client import HTTPException
from urllib.error import URLError
from urllib.request import Request, urlopen

from skill_lsp.problems.table import MOST_BYTES, TableError, cached_table, parse_table
from skill_lsp.storage import write_whole

_SECONDS_SILENT, _SECONDS_IN_ALL = 30, 300


def update(url: str) -> int:
    """Replaces the cached table only with a whole, valid one. Returns its number of problems."""
    try:
        content = _fetch(url.strip())
        problems = parse_table(content)
    except (OSError, HTTPException, ValueError, TableError) as error:
        reason = error.reason if type(error) is URLError else error
        raise TableError(f"no table from {url}: {reason}") from error
    path = cached_table()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, content)
    except OSError as error:
        raise TableError(f"cannot write {path}: {error.strerror}") from error
    return len(problems)


def _fetch(url: str) -> bytes:
    if not url.startswith(("https://", "http://")):
        raise TableError("the address must start with https:// or http://")
    deadline = time.monotonic() + _SECONDS_IN_ALL
    content = bytearray()
    request = Request(url, headers={"User-Agent": "skill-lsp"})
    with urlopen(request, timeout=_SECONDS_SILENT) as reply:
        while len(content) <= MOST_BYTES and (block := reply.read1(1 << 16)):
            content += block
            if time.monotonic() > deadline:
                raise TableError(f"it took more than {_SECONDS_IN_ALL} seconds")
        if reply.length and len(content) <= MOST_BYTES:
            raise TableError("the reply broke off")
    return bytes(content)

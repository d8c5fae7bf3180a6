"""The bytes of a problem table."""

import gzip
from contextlib import suppress

from skill_lsp.problems.clues import Catalogue
from skill_lsp.problems.recognition import Signs, recognise
from skill_lsp.problems.table import TableError, parse_table

_REPLY = (
    b'{"status": "OK", "result": {"problems": [{"contestId": 1300, "index": "A", "name": "Lamps",'
    b' "rating": 800, "tags": ["dp"]}], "problemStatistics": [{"contestId": 1300, "index": "A",'
    b' "solvedCount": 9}]}}'
)
SEEDS = [_REPLY, gzip.compress(_REPLY, mtime=0), b'{"status": "FAILED", "comment": "Later"}']


def check(data: bytes) -> None:
    with suppress(TableError):
        problems = parse_table(data)
        assert all(
            each.url and float(each.difficulty or 0) >= 0 <= each.solvers for each in problems
        )
        names = [name for each in problems for name in (each.id, f"A. {each.name}")]
        recognise(Catalogue(problems), "cf", [Signs(f"{name}.cpp") for name in names])

"""CSV files as spreadsheets save them: any encoding and separator, titles, empty rows."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from zipfile import is_zipfile

from skill_lsp.source.files import read_source
from skill_lsp.source.limits import SourceError
from skill_train.errors import InputError

_SEPARATORS = ",;\t|"
_ROWS_BEFORE_HEADER = 50
_LARGEST_FILE = 50_000_000
# No rating is below ten with three decimals, so 1,543 and 1.543 both mean 1543.
_GROUPED = re.compile(r"([1-9])[\s,.'’](\d{3})(?![\deE])")
_NUMBER = re.compile(r"[-+]?(?:\d{1,4}(?:[.,]\d+)?|\d[.,]\d+[eE]\+?0*[0-3])")


def read_columns(path: Path, names: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    """For each row that is not empty: its number as a spreadsheet shows it, and its named cells."""
    if is_zipfile(path):
        raise InputError(f"{path} is an Excel or OpenDocument workbook; save it as CSV")
    try:
        text = read_source(path, _LARGEST_FILE)
        separator, header_row, header = _find_header(text, names)
        for name in names:
            if header.count(name) != 1:
                found = ", ".join(map(repr, filter(None, header[:12]))) or "nothing"
                problem = "more than one" if name in header else "no"
                raise InputError(
                    f"{path}, row {header_row}: {problem} column '{name}' in the header,"
                    f" which has {found}"
                )
        places = [header.index(name) for name in names]
        for number, cells in _rows(text, separator):
            if number <= header_row or not any(cells) or _as_header(cells) == header:
                continue
            if any(cells[len(header) :]):
                raise InputError(
                    f"{path}, row {number}: more cells than the header has;"
                    f" put quotes around a value that contains {separator!r}"
                )
            yield number, [cells[place] if place < len(cells) else "" for place in places]
    except (SourceError, csv.Error) as error:
        raise InputError(f"cannot read {path} as CSV: {error}") from error


def parse_rating(cell: str) -> float | None:
    cell = cell.replace("−", "-")
    if grouped := _GROUPED.match(cell):
        cell = grouped[1] + grouped[2] + cell[grouped.end() :]
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    for number, cells in enumerate(reader, 1):
        yield number, [cell.strip() for cell in cells]


def _as_header(cells: list[str]) -> list[str]:
    return [cell.lower() for cell in cells]


def _find_header(text: str, names: Sequence[str]) -> tuple[str, int, list[str]]:
    """The separator, number and cells of the first row that has the most of `names`."""
    candidates = [
        (separator, number, _as_header(cells))
        for separator in _SEPARATORS
        for _, (number, cells) in zip(
            range(_ROWS_BEFORE_HEADER), _rows(text, separator), strict=False
        )
    ]
    return max(
        candidates,
        key=lambda row: (len(set(names) & set(row[2])), -row[1], len(row[2])),
        default=(",", 1, []),
    )

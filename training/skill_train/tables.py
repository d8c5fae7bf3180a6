"""The one reader and writer of CSV tables.

It reads them as spreadsheets save them: any encoding and separator, titles, empty rows.
"""

import csv
import gzip
import io
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from zipfile import is_zipfile

import polars as pl

from skill_lsp.source.files import decode_source
from skill_lsp.source.limits import SourceError
from skill_lsp.storage import write_whole
from skill_train.cells import Kind, UnreadableCell, read_cells
from skill_train.errors import InputError

ROW = "row"

_SEPARATORS = ",;\t|"
_ROWS_BEFORE_HEADER = 50
_CHARACTERS_BEFORE_HEADER = 100_000
_ROWS_AT_ONCE = 20_000
_LARGEST_BYTES = 500_000_000
_GZIP_MAGIC = b"\x1f\x8b"


def read_table(
    path: Path, schema: Mapping[str, Kind], optional: Collection[str] = (), numbered: bool = False
) -> pl.DataFrame:
    """The columns of `schema`. Only those in `optional` may be absent or have empty cells.

    If `numbered`, the column `ROW` comes first, with each row's number as a spreadsheet shows it.
    """
    try:
        texts = _read_texts(path, list(schema), optional)
    except (OSError, EOFError, zlib.error, SourceError, csv.Error) as error:
        raise InputError(f"cannot read {path} as CSV: {error}") from error
    columns = [texts[ROW]] if numbered else []
    for name, kind in schema.items():
        try:
            columns.append(read_cells(texts[name], kind, may_be_empty=name in optional))
        except UnreadableCell as error:
            raise InputError(f"{path}, row {texts[ROW][error.index]}: {error}") from error
    return pl.DataFrame(columns)


def write_table(table: pl.DataFrame, path: Path) -> None:
    """Write CSV, compressed if the name ends in .gz. Equal tables give equal bytes."""
    content = table.write_csv().encode()
    try:
        write_whole(path, gzip.compress(content, mtime=0) if path.suffix == ".gz" else content)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error


def _read_texts(path: Path, names: Sequence[str], optional: Collection[str]) -> pl.DataFrame:
    text = _read_text(path)
    separator, header_row, header = _find_header(text[:_CHARACTERS_BEFORE_HEADER], names)
    for name in names:
        if header.count(name) > 1 or (name not in header and name not in optional):
            found = ", ".join(map(repr, filter(None, header[:12]))) or "nothing"
            problem = "more than one" if name in header else "no"
            raise InputError(
                f"{path}, row {header_row}: {problem} column '{name}' in the header,"
                f" which has {found}"
            )
    places = [header.index(name) if name in header else len(header) for name in names]

    def body() -> Iterator[list[int | str]]:
        for number, cells in islice(_rows(text, separator), header_row, None):
            if any(cells[len(header) :]):
                raise InputError(
                    f"{path}, row {number}: more cells than the header has;"
                    f" put quotes around a value that contains {separator!r}"
                )
            is_header_again = cells[:1] and _title(cells[0]) == header[0]
            if any(cells) and not (is_header_again and list(map(_title, cells)) == header):
                yield [number, *(cells[place] if place < len(cells) else "" for place in places)]

    schema = {ROW: pl.Int64} | dict.fromkeys(names, pl.String)
    rows, parts = body(), [pl.DataFrame(schema=schema)]
    while part := list(islice(rows, _ROWS_AT_ONCE)):
        parts.append(pl.DataFrame(part, schema, orient="row"))
    return pl.concat(parts, rechunk=True)


def _read_text(path: Path) -> str:
    with path.open("rb") as file:
        is_packed = file.peek(2).startswith(_GZIP_MAGIC)
        content = (gzip.GzipFile(fileobj=file) if is_packed else file).read(_LARGEST_BYTES + 1)
    if len(content) > _LARGEST_BYTES:
        raise InputError(f"{path} holds more than {_LARGEST_BYTES // 10**6} MB; split it")
    if is_zipfile(io.BytesIO(content)):
        raise InputError(f"{path} is an Excel or OpenDocument workbook; save it as CSV")
    return decode_source(content)


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    for number, cells in enumerate(reader, 1):
        yield number, [cell.replace("\0", "").strip() for cell in cells]


def _title(cell: str) -> str:
    """`Rating Low` is the column `rating_low`."""
    return "_".join(cell.lower().replace("-", " ").split())


def _find_header(text: str, names: Sequence[str]) -> tuple[str, int, list[str]]:
    """The separator, number and cells of the first row that has the most of `names`."""
    candidates = [
        (separator, number, list(map(_title, cells)))
        for separator in _SEPARATORS
        for number, cells in islice(_rows(text, separator), _ROWS_BEFORE_HEADER)
    ]
    return max(
        candidates,
        key=lambda row: (len(set(names) & set(row[2])), -row[1], len(row[2])),
        default=(",", 1, []),
    )

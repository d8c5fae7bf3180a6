"""Bytes on disk to text."""

import os
from pathlib import Path

from skill_lsp.source.limits import FILE_BYTES, SourceError, refuse_oversized

# In all of these ASCII stays ASCII or is found again, so a wrong guess only garbles comments.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb18030", "cp932",
              "cp949", "cp950", "cp1251", "cp1252", "cp1256", "cp866"]  # fmt: skip


def decode_source(content: bytes) -> str:
    from charset_normalizer import from_bytes

    matches = from_bytes(content, cp_isolation=_ENCODINGS, threshold=10.0)
    if not matches:
        raise SourceError("the file is binary, not text")
    # Ranked as prose, a lone emoji loses to other readings; but valid UTF-8 is no accident.
    return str(
        max(matches, key=lambda m: "utf_8" in m.could_be_from_charset and "\0" not in str(m))
    )


def read_source(path: str | Path, size_limit: int = FILE_BYTES) -> str:
    """The file's text, without a byte-order mark; `SourceError` gives the reason otherwise."""
    try:
        with open(path, "rb") as file:  # noqa: PTH123 (a Path takes as long to make)
            # Asking for the whole limit would map that much memory for every file.
            content = file.read(min(os.fstat(file.fileno()).st_size or size_limit, size_limit) + 1)
    except OSError as error:
        raise SourceError(f"cannot read the file: {error.strerror}") from error
    refuse_oversized(len(content), size_limit)
    return decode_source(content)

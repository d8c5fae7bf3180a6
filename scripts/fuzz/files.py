"""Several files as one input: each starts with a line `== name`."""

import io
import os
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory


def joined(files: dict[str, bytes]) -> bytes:
    return b"".join(b"\n== %s\n%s" % (name.encode(), content) for name, content in files.items())


def split(data: bytes) -> dict[str, bytes]:
    _, *pieces = re.split(rb"\n== (.*)\n", data)
    return dict(zip(map(os.fsdecode, pieces[::2]), pieces[1::2], strict=True))


@contextmanager
def written(files: dict[str, bytes]) -> Iterator[Path]:
    """A temporary folder, which no name can lead out of."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch, "given")
        folder.mkdir()
        for name, content in files.items():
            path = folder.joinpath(*(part for part in name.split("/") if part != ".."))
            with suppress(OSError, ValueError):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
        yield folder


def zipped(files: dict[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in files.items():
            member = zipfile.ZipInfo(name.encode(errors="replace").decode()[:9999])
            archive.writestr(member, text, zipfile.ZIP_DEFLATED)
    return content.getvalue()

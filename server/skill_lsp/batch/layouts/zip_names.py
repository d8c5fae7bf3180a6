"""The files of a zip file by their paths, whichever system wrote it."""

import stat
from zipfile import ZipInfo

from skill_lsp.file_names import composed

_IS_UTF8 = 0x800
_WINDOWS_CODE_PAGES = ["cp437", "cp852", "cp866", "gb18030", "cp932", "cp949", "cp950"]
_SAMPLE_BYTES = 20_000


def files_by_path(members: list[ZipInfo]) -> dict[tuple[str, ...], ZipInfo]:
    """Without links and folders. Of two with one name, the last."""
    code_page = _code_page(members)
    files = {}
    for member in members:
        name = member.orig_filename
        if not member.flag_bits & _IS_UTF8 and not name.isascii():
            name = name.encode("cp437").decode(code_page, "surrogateescape")
        if not name.endswith(("/", "\\")) and not stat.S_ISLNK(member.external_attr >> 16):
            parts = composed(name).replace("\\", "/").split("/")
            if path := tuple(part for part in parts if part not in ("", ".", "..")):
                files[path] = member
    return files


def _code_page(members: list[ZipInfo]) -> str:
    """macOS and Linux write UTF-8 without saying so, and Windows writes its own code page."""
    unmarked = (member.orig_filename for member in members if not member.flag_bits & _IS_UTF8)
    names = "\n".join(name for name in unmarked if not name.isascii()).encode("cp437")
    try:
        names.decode()
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes

        sample = names[:_SAMPLE_BYTES].rpartition(b"\n")[0] if names[_SAMPLE_BYTES:] else names
        best = from_bytes(sample, cp_isolation=_WINDOWS_CODE_PAGES, threshold=10.0).best()
        return best.encoding if best else "cp437"
    return "utf-8"

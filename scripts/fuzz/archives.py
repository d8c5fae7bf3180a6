"""The bytes of a zip file."""

from .files import written, zipped
from .layouts import check_paths

_OWN = {"A.cpp": b"int main() {}" * 9, f".cph/.A.cpp_{'0' * 32}.prob": b'{"url": "http://a"}'}
SEEDS = [
    zipped(_OWN),
    zipped({"ann.zip": zipped(_OWN), "bob\\题.cpp": b"", "__MACOSX/._A.cpp": b"", "x/": b""}),
    zipped({"ann/A.cpp": b"", "bob/A.cpp": b""}).replace(b"ann", "Аня".encode("cp866")),
]


def check(data: bytes) -> None:
    with written({"class.zip": data}) as folder:
        check_paths([folder / "class.zip"], None)

"""Text to words: C++ tokens as strings, each directive being one word."""

import re
from functools import cached_property

import numpy as np

from skill_lsp.source.arrays import as_array

_SPLICE = r"\\[ \t]*+(?:\r\n?|\n)"
_COMMENT = rf"//(?:[^\r\n\\]++|{_SPLICE}|\\)*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
_INVISIBLE = r"\ufeff\u200b\x1a"
# The look-ahead only saves time: most gaps are plain space.
_GAP = rf"\s*+(?:(?![/\\{_INVISIBLE}])|(?:(?:{_COMMENT}|{_SPLICE}|[{_INVISIBLE}])\s*+)*+)"
# An unclosed literal ends with its line, so no character is scanned twice.
_QUOTED = "|".join(rf"{q}(?:[^{q}\\\r\n]++|{_SPLICE}|\\.)*+{q}?" for q in "\"'")
_RAW_STRING = r'R"(?:\(.*?(?:\)"|\Z)|\w{1,16}\(.*?(?:\)\w{1,16}"|\Z))'
_NUMBER = r"\.?\d(?:[eEpP][+-]|'(?=\w)|[\w.])*+"
_TOKEN = "|".join(
    [
        r"[(){}\[\];,?~]",
        r"[A-Za-z_$][\w$]*+(?![\"'])",
        _NUMBER,
        r"<=>|->\*?|\.\.\.|\.\*|::|\+\+|--|&&|\|\||(?:<<|>>|[-+*/%^&|!=<>])=?",
        rf"(?:u8|[uUL])?(?:{_RAW_STRING}|{_QUOTED})",
        r"[\w$]++",
    ]
)
_DIRECTIVE = rf"#(?:{_NUMBER}|\w++|[^\w\r\n\\/\"']++|{_SPLICE}|{_COMMENT}|{_QUOTED}|[\\/])*+"
_IN_FILE = re.compile(rf"({_GAP})({_TOKEN}|{_DIRECTIVE}|.|\Z)", re.DOTALL)
_IN_DIRECTIVE = re.compile(rf"({_GAP})({_TOKEN}|##|.|\Z)", re.DOTALL)


class Lexed:
    """The words of a file. Their places are worked out only if someone asks."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._parts = _IN_FILE.split(text)  # "", gap, word, "", gap, word, ...
        self.words: list[str] = self._parts[2::3]
        while self.words and not self.words[-1]:
            self.words.pop()

    @cached_property
    def _part_ends(self) -> np.ndarray:
        return as_array([*map(len, self._parts)]).cumsum()

    @cached_property
    def starts(self) -> np.ndarray:
        return self._part_ends[1::3]

    @cached_property
    def ends(self) -> np.ndarray:
        return self._part_ends[2::3]


def directive_words(directive: str) -> list[tuple[str, str]]:
    """(gap before, word) for each word after the `#`."""
    return [pair for pair in _IN_DIRECTIVE.findall(directive, 1) if pair[1]]


def is_name(word: str) -> bool:
    return word.replace("$", "_").isidentifier()


def written_words(text: str) -> list[str]:
    """Every token as written, those of directives too; no comments."""
    words = []
    for word in Lexed(text).words:
        words += ["#", *(inner for _, inner in directive_words(word))] if word[0] == "#" else [word]
    return words

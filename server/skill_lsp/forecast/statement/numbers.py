"""Long numbers as people group their digits: 200,000 or 200 000 or 200'000 or 2,00,000."""

import re

_AFTER_SIGN = r"([≤<] ?-?|\b(?:exceeds?|most|than|up to) )"
# `a ≤ 50,100 ≤ b` holds two numbers, and so may `a ≤ 1,100,200,…`.
_NO_MORE = r"\b(?![.,]?\d|,? ?[≤<…])"
_GROUPED = re.compile(
    rf"{_AFTER_SIGN}([1-9]\d{{0,2}}(?:(?:[ ,'_]\d{{3}}){{1,9}}|(?:,\d\d){{1,9}},\d{{3}})){_NO_MORE}"
)
_DOTTED = re.compile(rf"{_AFTER_SIGN}([1-9]\d{{0,2}}(?:\.\d{{3}}){{1,9}}){_NO_MORE}(?! ?\*)")
_FRACTIONS = re.compile(r"(?i)\breal|decimal|float|precision|\b0\.\d|\d\.(?:\d\d?|\d{4,})\b")
_ROUND = re.compile(r"(?<=\d)(?:, (?=000\b)|[ ,'_](?=000\b|\d{3}[ ,'_]\d{3}\b|000[ ,'_]?000))")


def ungrouped(text: str) -> str:
    """Much of Europe writes 200.000, so that is a whole number in a text without fractions."""

    def joined(found: re.Match[str]) -> str:
        return found[1] + re.sub(r"\D", "", found[2])

    has_fractions = _FRACTIONS.search(text)
    text = _DOTTED.sub(
        lambda found: found[0] if has_fractions and found[2].count(".") == 1 else joined(found),
        text,
    )
    return _ROUND.sub("", _GROUPED.sub(joined, text))

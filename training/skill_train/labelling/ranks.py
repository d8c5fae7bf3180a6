"""Codeforces ranks as rating intervals, both ends included, as they have been since May 2018."""

Interval = tuple[int | None, int | None]

UNRATED: Interval = (None, None)

_RANKS: list[tuple[str, str, Interval]] = [
    ("gray", "Newbie", (None, 1199)),
    ("green", "Pupil", (1200, 1399)),
    ("cyan", "Specialist", (1400, 1599)),
    ("blue", "Expert", (1600, 1899)),
    ("violet", "Candidate", (1900, 2099)),
    ("orange", "Master", (2100, 2299)),
    ("red", "Grandmaster", (2400, 2599)),
]

# Orange and red each cover several titles.
BY_COLOUR = {colour: interval for colour, _, interval in _RANKS} | {
    "orange": (2100, 2399),
    "red": (2400, None),
}
# By the title's first word. "International" starts both a master's and a grandmaster's.
BY_TITLE = {title: interval for _, title, interval in _RANKS} | {
    "International": (2300, 2999),
    "Legendary": (3000, None),
}

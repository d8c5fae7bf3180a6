"""When contestants take up each technique, and where to practise it. See docs/report.md."""

from typing import NamedTuple


class Lesson(NamedTuple):
    start: int  # the rating at which it is usually taken up
    covered_by: str = ""  # techniques whose users know this one, or can do without it
    classics: str = ""  # Codeforces problems that need it, where no tag singles those out


SYLLABUS = {
    "prefix-sums": Lesson(
        1000, "fenwick-tree", "1807D 1709B 313B 433B 1915E 816B 295A 276C 1398C 1722E 466C"
    ),
    "binary-search": Lesson(1100),
    "two-pointers": Lesson(1100),
    "sieve": Lesson(1200, "", "26A 17A 776B 230B 271B 1850F 154B 237C 546D 385C 1366D"),
    "dp": Lesson(1300),
    "backtracking": Lesson(1300),
    "dfs": Lesson(1400, "lca scc"),
    "bfs": Lesson(1400, "shortest-paths flow", "35C 329B 601A 986A 1593E 689B 1037D 1063B 1272E"),
    "modular-power": Lesson(
        1400, "combinatorics matrix-power fft", "1514B 1594E1 1475E 678D 1228C 1279D 300C 1444B"
    ),
    "bitmask": Lesson(1500),
    "dsu": Lesson(1500, "mst"),
    "combinatorics": Lesson(1600),
    "topological-sort": Lesson(1600, "scc", "510C 919D 1931F 1679D 1385E 1100E 825E"),
    "shortest-paths": Lesson(1700),
    "fenwick-tree": Lesson(1700, "segment-tree", "459D 652D 61E 1430E 1354D 961E 1288E"),
    "segment-tree": Lesson(1800, "", "339D 482B 380C 242E 877E 474F 620E 52C 1567E 438D 145E"),
    "sparse-table": Lesson(1800, "segment-tree", "1709D 1548B 475D 359D 514D 689D"),
    "monotonic-stack": Lesson(1800, "", "547B 1313C2 817D 1195E 1407D 1156E 1748E 1827B2"),
    "coordinate-compression": Lesson(1800, "", "652D 1311F 863E 1557D"),
    "mst": Lesson(1800, "", "1468J 1095F 1513D 609E"),
    "string-hashing": Lesson(1800),
    "string-matching": Lesson(1900, "", "126B 2010C2 471D 1326D2 535D 1968G1 432D 1200E 808G"),
    "trie": Lesson(1900, "", "706D 923C 455B 1902E 842D 665E 282E 888G"),
    "lca": Lesson(1900, "", "191C 1328E 832D 1304E 1702G2 519E 609E 587C 1062E"),
    "geometry": Lesson(1900),
    "scc": Lesson(2000, "", "427C 949C 999E 1900E 894E"),
    "matrix-power": Lesson(2100),
    "flow": Lesson(2200),
    "fft": Lesson(2400),
}

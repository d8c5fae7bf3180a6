"""Small made-up solutions, all different, in which each author has a habit of their own."""

import random

from click.testing import CliRunner

from skill_train.cli import main

# The first falls in the test fold; the rest do not.
RATINGS = {"cy": 1500, "ada": 900, "bo": 1400, "dee": 1600, "eli": 2200}


def solution(seed, habit="total"):
    choose = random.Random(f"{habit} {seed}")
    steps = "".join(
        f"    {habit} = ({habit} {choose.choice('+-*^')} {choose.randrange(9999)}) % n;\n"
        for _ in range(4)
    )
    return (
        f"#include <iostream>\nint main() {{\n    int n, {habit} = 0;\n    std::cin >> n;\n"
        f"{steps}    std::cout << {habit};\n}}\n"
    )


def write_class(folder, files=12):
    """A folder an author, and their ratings. Returns the arguments that name both."""
    for author in RATINGS:
        (folder / "class" / author).mkdir(parents=True)
        for number in range(files):
            (folder / "class" / author / f"{number}.cpp").write_text(solution(number, author))
    rows = "".join(f"{author},{rating}\n" for author, rating in RATINGS.items())
    (folder / "ratings.csv").write_text("author,rating\n" + rows)
    return ["--solutions", folder / "class", folder / "ratings.csv", "--jobs", 1]


def skill_train(*arguments, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output

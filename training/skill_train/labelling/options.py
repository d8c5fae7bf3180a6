"""What the labelling commands share: their common options, and writing the manifest."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

import click
import httpx
from platformdirs import user_cache_path
from rich.console import Console
from rich.progress import track

from skill_train.errors import InputError
from skill_train.labelling.codeforces import API_URL, Codeforces
from skill_train.labelling.problems import PROBLEMS, Problems
from skill_train.labelling.rows import Row, manifest
from skill_train.repositories import Repositories, RepositoryError
from skill_train.tables import read_table, write_table

_Item = TypeVar("_Item")
Rows = Callable[..., Sequence[Row]]
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, path_type=Path)
OUTPUT = click.option("-o", "--output", type=NEW_FILE, required=True, help="The manifest to write.")
COMMIT = click.option("--commit", default="HEAD", show_default=True, help="The commit to read.")
LOCAL = click.option("--local", type=FOLDER, help="Existing copies, as owner/name or owner+name.")
API = click.option("--api-url", default=API_URL, show_default=True, help="The Codeforces API.")
SET = click.option("--set", "set_name", metavar="NAME", help="Only sources whose `set` is NAME.")
CACHE = click.option(
    "--cache",
    type=click.Path(file_okay=False, path_type=Path),
    default=lambda: user_cache_path("skill-lsp") / "repositories",
    help="Where other repositories are cloned. Default: the user's cache folder.",
)


@dataclass
class Run:
    """What every labelling command works with."""

    repositories: Repositories
    api: Codeforces
    problems: Problems
    failures: list[str]


@contextmanager
def open_api(url: str) -> Iterator[Codeforces]:
    if not url.startswith(("http://", "https://")):
        raise click.BadParameter(f"'{url}' is not an http(s) URL", param_hint="--api-url")
    with httpx.Client(base_url=url, timeout=60, follow_redirects=True) as client:
        yield Codeforces(client)


def labelling(rows_of: Rows) -> Callable[..., None]:
    """Make a command, with the common options, of a function that gives manifest rows."""

    @OUTPUT
    @click.option(
        "--problems",
        type=FILE,
        help="A saved problemset.problems reply (.json), or a table of problem, difficulty, name."
        " Default: the API.",
    )
    @LOCAL
    @CACHE
    @API
    @wraps(rows_of)
    def command(
        output: Path,
        problems: Path | None,
        local: Path | None,
        cache: Path,
        api_url: str,
        **own: Any,
    ) -> None:
        _refuse_overwriting_inputs(output, problems, own)
        with open_api(api_url) as api:
            run = Run(Repositories(cache, local), api, _problems(api, problems), [])
            try:
                rows = rows_of(run, **own)
            except RepositoryError as error:
                raise InputError(str(error)) from error
        for failure in run.failures:
            click.echo(f"Error: {failure}", err=True)
        if not rows:
            raise InputError(f"no file could be labelled, so {output} was not written")
        write_table(manifest(rows), output)
        click.echo(f"{output}: {_summary(rows)}")
        if run.failures:
            raise SystemExit(1)

    return command


def _problems(api: Codeforces, path: Path | None) -> Problems:
    if path is None or ".json" in path.suffixes:
        return Problems(api.problems(path))
    return Problems(read_table(path, PROBLEMS, optional=("difficulty", "name")))


def _refuse_overwriting_inputs(output: Path, problems: Path | None, own: dict[str, Any]) -> None:
    given = (output, problems, *map(own.get, ("sources", "contests", "save_ratings")))
    paths = [path.resolve() for path in (*given, *set(own.get("tables", ()))) if path]
    if repeated := [path for path, count in Counter(paths).items() if count > 1]:
        raise click.UsageError(f"{repeated[0]} is named twice: every file needs its own name")


def progress(items: Sequence[_Item], description: str) -> Iterable[_Item]:
    console = Console(stderr=True)
    return track(items, description, console=console, disable=not console.is_terminal)


def _summary(rows: Sequence[Row]) -> str:
    rated = [row.author.lower() for row in rows if row.rating is not None]
    intervals = sum((row.rating_low, row.rating_high) != (None, None) for row in rows)
    difficulties = sum(row.difficulty is not None for row in rows)
    return (
        f"{len(rows):,} files; {len(rated):,} rated, by {len(set(rated)):,} authors;"
        f" {intervals:,} with a rating interval; {difficulties:,} with a difficulty"
    )

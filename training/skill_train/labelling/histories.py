"""The options that say where ratings come from, and the histories that they add up to."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import click
import polars as pl

from skill_train.errors import InputError
from skill_train.labelling.cards import read_card
from skill_train.labelling.codeforces import Codeforces, RefusedError
from skill_train.labelling.official import read_rating_changes
from skill_train.labelling.options import FILE, FOLDER, NEW_FILE, Rows, Run, progress
from skill_train.labelling.ratings import HISTORY, Ratings
from skill_train.labelling.replay import read_standings, replay
from skill_train.labelling.sources import Source
from skill_train.repositories import RepositoryError
from skill_train.tables import read_table, write_table


def rating_options(command: Rows) -> Rows:
    for option in (
        click.option("--save-ratings", type=NEW_FILE, help="Keep the histories, for --ratings."),
        click.option("--standings", type=FOLDER, help="Replay ratings from these JSON files."),
        click.option("--contests", type=FILE, help="A saved contest.list reply, for their days."),
        click.option(
            "--rating-changes",
            metavar="REPO[@COMMIT]",
            help="A repository of official rating changes. Without --contests, the API dates them.",
        ),
        click.option(
            "--ratings",
            "tables",
            type=FILE,
            multiple=True,
            help="A table of ratings. Without this, --rating-changes or --standings,"
            " the API is asked.",
        ),
    ):
        command = option(command)
    return command


def gather_ratings(
    run: Run,
    handles: Iterable[str],
    sources: Iterable[Source] = (),
    *,
    tables: Sequence[Path],
    rating_changes: str | None,
    contests: Path | None,
    standings: Path | None,
    save_ratings: Path | None,
) -> Ratings:
    handles = sorted({handle.lower() for handle in handles})
    held = run.api.contests(contests) if contests or rating_changes else None
    parts = [_read_ratings(path) for path in tables]
    if rating_changes and held is not None:
        parts.append(read_rating_changes(*_pinned(rating_changes), run.repositories, held))
    if standings:
        if not (paths := sorted(standings.glob("*.json"))):
            raise InputError(f"{standings} holds no .json standings")
        parts.append(replay(map(read_standings, progress(paths, "Reading standings"))))
    parts += _cards(run, sources) if parts else ask_histories(run.api, handles, run.failures)
    history = pl.concat([HISTORY.to_frame(), *parts])
    if save_ratings:
        write_table(history, save_ratings)
    return Ratings(history, handles, held)


def _read_ratings(path: Path) -> pl.DataFrame:
    """A row is dated by `time`, in Unix seconds, or by `date`."""
    schema = pl.Schema([*HISTORY.items(), ("date", pl.Date())])
    table = read_table(path, schema, optional=("contest", "nth_contest", "time", "date"))
    table = table.with_columns(time=pl.coalesce("time", pl.col("date").dt.epoch("s")))
    if undated := table.filter(pl.col("time").is_null())["handle"].to_list():
        raise InputError(f"{path}: a rating of {undated[0]} has neither a time nor a date")
    return table.select(*HISTORY)


def ask_histories(
    api: Codeforces, handles: Sequence[str], failures: list[str]
) -> Iterator[pl.DataFrame]:
    for handle in progress(handles, "Asking Codeforces"):
        try:
            yield api.history(handle)
        except RefusedError as error:
            failures.append(error.message)


def _cards(run: Run, sources: Iterable[Source]) -> Iterator[pl.DataFrame]:
    for handle, card in sorted({(s.handle, s.card) for s in sources if s.handle and s.card}):
        try:
            yield read_card(handle, *_pinned(card), run.repositories)
        except RepositoryError as error:
            run.failures.append(str(error))


def _pinned(text: str) -> tuple[str, str]:
    """The repository and commit of `repo@commit`. The @ of `ssh://git@host/repo` names none."""
    repo, at, commit = text.rpartition("@")
    return (repo, commit) if at and "/" not in commit else (text, "HEAD")

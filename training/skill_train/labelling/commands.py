"""`skill-train label` and the `label-*` commands."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from skill_train.errors import InputError
from skill_train.labelling import anonymous, authors, contests, nicknames, submissions
from skill_train.labelling.histories import gather_ratings, rating_options
from skill_train.labelling.options import (
    CACHE,
    COMMIT,
    FILE,
    LOCAL,
    OUTPUT,
    SET,
    Run,
    labelling,
    progress,
)
from skill_train.labelling.rows import Row
from skill_train.labelling.sources import read_sources
from skill_train.repositories import Repositories, RepositoryError
from skill_train.tables import write_table


@click.command("label")
@click.argument("sources", type=FILE)
@SET
@labelling
@rating_options
def label(run: Run, sources: Path, set_name: str | None, **rated_by: Any) -> Sequence[Row]:
    """Label each solution in the repositories of SOURCES with its author's rating at the time."""
    listed = read_sources(sources, set_name)
    handles = (source.handle for source in listed if source.handle)
    ratings = gather_ratings(run, handles, listed, **rated_by)
    labels = authors.label_sources(
        progress(listed, "Labelling"), run.repositories, run.problems, ratings
    )
    run.failures += labels.failures
    for reason, count in (+labels.dropped).most_common():
        click.echo(f"Left out {count:,}: {reason}", err=True)
    return labels.rows


@click.command("label-contests")
@click.argument("repo")
@COMMIT
@labelling
def label_contests(run: Run, repo: str, commit: str) -> Sequence[Row]:
    """Label the contest corpus in REPO with the rating interval of each entrant's colour."""
    return list(contests.label_contests(repo, commit, run.repositories, run.problems))


@click.command("label-submissions")
@click.argument("repo")
@COMMIT
@labelling
@rating_options
def label_submissions(run: Run, repo: str, commit: str, **rated_by: Any) -> Sequence[Row]:
    """Label the scraped submissions in REPO with their author's rating, or title."""
    found = submissions.read_submissions(repo, commit, run.repositories)
    handles = (submission.handle for submission in found if submission.handle)
    ratings = gather_ratings(run, handles, **rated_by)
    return list(submissions.label_submissions(repo, found, run.problems, ratings))


@click.command("label-nicknames")
@click.argument("repo")
@COMMIT
@click.option(
    "--round",
    "rounds",
    type=(str, click.DateTime(["%Y-%m-%d"])),
    multiple=True,
    required=True,
    metavar="GLOB YYYY-MM-DD",
    help="The files of a round, and the day it was held.",
)
@labelling
@rating_options
def label_nicknames(
    run: Run, repo: str, commit: str, rounds: Sequence[tuple[str, datetime]], **rated_by: Any
) -> Sequence[Row]:
    """Label another contest's solutions in REPO, in folders that are named like rated handles."""
    days = [(glob, held.date()) for glob, held in rounds]
    entries = nicknames.read_entries(repo, commit, days, run.repositories)
    ratings = gather_ratings(run, (entry.nickname for entry in entries), **rated_by)
    if run.failures:  # Many nicknames are nobody's handle, which is no error here.
        click.echo(f"Left out {len(run.failures):,} nicknames that Codeforces refused", err=True)
        run.failures.clear()
    return list(nicknames.label_entries(repo, entries, ratings))


@click.command("label-anonymous")
@click.argument("repo")
@click.argument("table")
@COMMIT
@click.option("--prefix", help="Put before each author id. Default: REPO.")
@OUTPUT
@LOCAL
@CACHE
def label_anonymous(
    repo: str,
    table: str,
    commit: str,
    prefix: str | None,
    output: Path,
    local: Path | None,
    cache: Path,
) -> None:
    """List files by author, unrated, from TABLE in REPO: a CSV of author id and file id."""
    try:
        files = anonymous.list_files(
            repo, commit, table, prefix or repo, Repositories(cache, local)
        )
    except RepositoryError as error:
        raise InputError(str(error)) from error
    write_table(files, output)
    click.echo(f"{output}: {len(files):,} unrated files by {files['author'].n_unique():,} authors")

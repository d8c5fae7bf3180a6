"""`skill-train tables`: saves what labelling needs from Codeforces, under the recipe's names."""

import gzip
from pathlib import Path

import click
import polars as pl

from skill_lsp.storage import write_whole
from skill_train.errors import InputError
from skill_train.labelling.histories import ask_histories
from skill_train.labelling.options import API, FILE, SET, open_api
from skill_train.labelling.sources import read_sources
from skill_train.tables import write_table

_REPLIES = {"problemset.json.gz": "problemset.problems", "contests.json.gz": "contest.list"}
_RATINGS = "ratings-recent.csv.gz"


@click.command()
@click.argument("sources", type=FILE)
@SET
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write to. A table that is already there is kept.",
)
@API
def tables(sources: Path, set_name: str | None, output: Path, api_url: str) -> None:
    """Save Codeforces' problems, its contests, and the ratings of the handles in SOURCES."""
    handles = sorted(
        {each.handle.lower() for each in read_sources(sources, set_name) if each.handle}
    )
    if not handles:
        raise InputError(f"{sources} names no handle")
    with open_api(api_url) as api:
        for name, method in _REPLIES.items():
            if _is_missing(output / name):
                try:
                    write_whole(output / name, gzip.compress(api.reply(method), mtime=0))
                except OSError as error:
                    raise InputError(f"cannot write {output / name}: {error.strerror}") from error
        if _is_missing(output / _RATINGS):
            refusals: list[str] = []  # People change their handles, so some are to be expected.
            histories = list(ask_histories(api, handles, refusals))
            for refusal in refusals:
                click.echo(f"Left out: {refusal}", err=True)
            if not histories:
                raise InputError(f"Codeforces knows none of the handles in {sources}")
            write_table(pl.concat(histories), output / _RATINGS)


def _is_missing(path: Path) -> bool:
    is_missing = not path.exists()
    click.echo(f"{'Fetching' if is_missing else 'Keeping'} {path}")
    return is_missing

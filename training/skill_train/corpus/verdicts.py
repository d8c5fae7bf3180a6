"""`skill-train label-verdicts` and `label-contrasts`: fast and slow solutions to one problem."""

import tomllib
from hashlib import sha256
from pathlib import Path

import click
import polars as pl

from skill_lsp.storage import write_whole
from skill_train.corpus.inputs import FILE, LOCAL, cached_repositories
from skill_train.corpus.manifest import ACCEPTED, TOO_SLOW
from skill_train.errors import InputError
from skill_train.repositories import RepositoryError
from skill_train.tables import read_table, write_table

_COLUMNS = ("judge", "problem_id", "verdict", "repo", "commit", "solution_path")
_OUTPUT = click.option(
    "-o", "--output", required=True, type=click.Path(dir_okay=False, path_type=Path)
)
_READ_NUMBERS = "int n; cin >> n; vector<int> a(n); for (int i = 0; i < n; i++) cin >> a[i];"
_PROGRAM = "#include <bits/stdc++.h>\nusing namespace std;\n{}\nint main() {{\n{}\n{}\n}}\n"


@click.command()
@click.argument("table", type=FILE)
@_OUTPUT
@LOCAL
def label_verdicts(table: Path, output: Path, local: Path | None) -> None:
    """Write a manifest of the problems in TABLE that one person both passed and timed out on."""
    files = read_table(table, dict.fromkeys(_COLUMNS, pl.String))
    files = files.with_columns(pl.col("judge", "verdict").str.to_lowercase())
    files = files.filter(pl.col("verdict").is_in([ACCEPTED, TOO_SLOW]))
    files = files.filter(pl.col("verdict").n_unique().over("judge", "problem_id", "repo") == 2)
    if files.is_empty():
        raise InputError(f"{table} has no problem with both {ACCEPTED} and {TOO_SLOW} in one repo")
    repositories = cached_repositories(local)
    try:
        trees = {at: repositories.files(*at) for at in files["repo", "commit"].unique().rows()}
        blobs = [
            trees[r, c][path] for r, c, path in files["repo", "commit", "solution_path"].rows()
        ]
    except RepositoryError as error:
        raise InputError(str(error)) from error
    except KeyError as error:
        raise InputError(f"{table} lists {error}, which is not in its commit") from error
    on_codeforces = pl.when(judge="codeforces").then(pl.col("problem_id").str.to_uppercase())
    manifest = files.select(
        "repo",
        "verdict",
        blob=pl.Series(blobs),
        path="solution_path",
        author=pl.format("judged:{}", "repo"),
        problem=on_codeforces.otherwise(pl.format("{}:{}", "judge", "problem_id")),
    )
    write_table(manifest, output)
    click.echo(f"{output}: {len(manifest):,} files for {manifest['problem'].n_unique()} problems")


@click.command()
@click.argument("tasks", type=FILE)
@_OUTPUT
def label_contrasts(tasks: Path, output: Path) -> None:
    """Write a manifest, and its programs beside it, from TASKS such as skill-contrasts.toml."""
    rows = []
    try:
        for name, task in tomllib.loads(tasks.read_text("utf-8-sig")).items():
            for way, verdict in (("fast", ACCEPTED), ("slow", TOO_SLOW)):
                parts = task.get("above", ""), task.get("read", _READ_NUMBERS), task[way]
                program = _PROGRAM.format(*parts).encode()
                path = f"contrasts/{sha256(program).hexdigest()[:16]}.cpp"
                write_whole(output.parent / path, program)
                rows.append((path, "judged:contrasts", f"contrast:{name}", verdict))
    except (ValueError, KeyError, AttributeError) as error:
        raise InputError(
            f"{tasks} is not TOML with `slow` and `fast` in each table: {error}"
        ) from error
    write_table(pl.DataFrame(rows, ["path", "author", "problem", "verdict"], orient="row"), output)

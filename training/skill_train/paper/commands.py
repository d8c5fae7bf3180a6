"""`skill-train paper`."""

import json
import os
from pathlib import Path
from typing import Any

import click
from rich.console import Console
from rich.table import Table

from skill_lsp.graph.graph import GraphSettings
from skill_lsp.skill.results import LEVELS
from skill_lsp.storage import replacing
from skill_train.corpus.inputs import Inputs, with_inputs
from skill_train.corpus.reader import Corpus
from skill_train.errors import InputError
from skill_train.paper.protocol import RANDOM_FILES, UNSEEN_AUTHORS
from skill_train.paper.study import RUNS, Settings, run_study

_PAPER_GRAPHS = GraphSettings(whole_file=True, verbose=True)
_FOLDER = click.Path(file_okay=False, path_type=Path)
_COUNT = click.IntRange(1)
_EPOCHS = click.FloatRange(0, 10_000, min_open=True)


@click.command(context_settings={"show_default": True})
@with_inputs
@click.option("--corpus", "built", type=_FOLDER, help="A corpus built with --whole-file, instead.")
@click.option("--work", required=True, type=_FOLDER, help="For the corpus and the checkpoints.")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The tables, as JSON; paper-tables.json in the work folder by default.",
)
@click.option("--only", multiple=True, type=click.Choice(RUNS), help="Just this run; repeatable.")
@click.option("--width", default=32, type=_COUNT, help="Of the RGCN's node states.")
@click.option("--layers", default=2, type=_COUNT, help="Of the RGCN.")
@click.option("--epochs", default=5.0, type=_EPOCHS, help="Of each RGCN.")
@click.option("--lstm-epochs", default=4.0, type=_EPOCHS)
@click.option("--batch", default=16, type=_COUNT, help="Files in a step, over all processes.")
@click.option("--seed", default=0, type=click.IntRange(0, 2**32 - 1))
def paper(
    inputs: Inputs,
    built: Path | None,
    work: Path,
    output: Path | None,
    only: tuple[str, ...],
    **settings: Any,
) -> None:
    """Rerun the RGCN paper, scoring on random files and on unseen authors. Run again to resume."""
    if bool(inputs) == bool(built):
        raise click.UsageError("Give either --corpus, or a manifest, --solutions or --database.")
    if built and inputs.files_per_author:
        raise click.UsageError("--files-per-author applies when a corpus is built.")
    if not built:
        if os.environ.get("WORLD_SIZE", "1") != "1":
            raise click.UsageError(
                "Under torchrun, first run `skill-train corpus --whole-file`, then give --corpus."
            )
        built = work / "corpus"
        inputs.build(built, _PAPER_GRAPHS)
    corpus = Corpus(built, unfiltered=True)
    if corpus.settings != _PAPER_GRAPHS:
        raise InputError(f"{built} holds live code only; build a corpus with --whole-file")
    output = output or work / "paper-tables.json"
    try:
        tables = run_study(corpus, Settings(**settings), only or RUNS, work, inputs.jobs)
        if tables is not None:
            Console().print(_summary(tables))
            with replacing(output) as partial:
                partial.write_text(json.dumps(tables, indent=2) + "\n")
            click.echo(f"Wrote {output}")
    except OSError as error:
        raise InputError(str(error)) from error


def _summary(tables: dict[str, Any]) -> Table:
    caption = f"Accuracy (F1 for {', '.join(LEVELS)})"
    table = Table("Run", "Random files", "Unseen authors", caption=caption, box=None)
    for name in filter(tables.__contains__, RUNS):
        cells = [
            f"{scores['accuracy']:.3f} ({' '.join(f'{f1:.2f}' for f1 in scores['f1'].values())})"
            for scores in (tables[name][RANDOM_FILES], tables[name][UNSEEN_AUTHORS])
        ]
        table.add_row(name, *cells)
    return table

"""`skill-train evaluate`."""

import json
from pathlib import Path
from typing import Any

import click
import polars as pl
from rich import box
from rich.console import Console
from rich.markup import escape
from rich.progress import track
from rich.table import Table

from skill_train.corpus.folds import TEST_FOLD
from skill_train.corpus.reader import Corpus
from skill_train.evaluation.baselines import baseline_outputs
from skill_train.evaluation.figures import BAG_SIZES, Judged
from skill_train.evaluation.metrics import Figure
from skill_train.evaluation.plots import plot_calibration, plot_error_by_files
from skill_train.evaluation.probes import probe
from skill_train.rating.commands import FOLDER
from skill_train.rating.run import Run

_COLUMNS = {
    "spearman": "Spearman",
    "mae": "MAE",
    "accuracy": "Accuracy",
    "macro_f1": "Macro F1",
    "coverage": "Coverage",
}


@click.command()
@click.argument("corpus", type=FOLDER)
@click.argument("run", type=FOLDER)
@click.option("-o", "--output", required=True, type=FOLDER, help="For the figures and plots.")
@click.option(
    "--model",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="RUN's exported model, to measure its evidence and stability on test authors too.",
)
def evaluate(corpus: Path, run: Path, output: Path, model: Path | None) -> None:
    """Judge RUN's networks and the baselines on the same unseen authors."""
    trained = Run(Corpus(corpus), run)
    predictions = trained.predictions()
    baselines = baseline_outputs(trained.corpus, trained.scored_files)
    trained_folds = trained.scored_files["id"].is_in(predictions["id"].implode()).to_numpy()
    predictors = {
        name: Judged(predictions.with_columns(outputs=outputs[trained_folds]))
        for name, outputs in baselines.items()
    } | {"rgcn": Judged(predictions)}

    is_test = pl.col("fold") == TEST_FOLD
    groups = {
        "all folds": pl.lit(True),
        "test fold": is_test,
        "test fold, firm identity": is_test & pl.col("evidence").ne_missing("owner_name_only"),
    }
    manifests = predictions.filter("sampled")["manifest"].unique().sort()
    if len(manifests) > 1:
        groups |= {f"all folds, {name}": pl.col("manifest") == name for name in manifests}
    figures = {
        group: {name: judged.headline(authors) for name, judged in predictors.items()}
        for group, authors in track(groups.items(), "Figures", console=Console(stderr=True))
    }
    output.mkdir(parents=True, exist_ok=True)
    everything = {"schema": 1, "figures": figures, "rgcn": predictors["rgcn"].breakdowns()}
    if model:
        everything["probes"] = probe(model, trained.corpus, predictions.filter(is_test, "sampled"))
        click.echo(json.dumps(everything["probes"], indent=2))
    (output / "skill-figures.json").write_text(json.dumps(everything, separators=(",", ":")))
    plot_error_by_files(predictors, output / "error-by-files.png")
    plot_calibration(predictors["rgcn"], output / "calibration.png")
    Console(width=200).print(_table(figures))


def _table(figures: dict[str, dict[str, Any]]) -> Table:
    headers = "Unseen authors", "Predictor", "Files", *_COLUMNS.values(), "Same-problem order"
    table = Table(*headers, box=box.SIMPLE, caption="95% bootstrap intervals over authors")
    for group, predictors in figures.items():
        for size in BAG_SIZES:
            for name, found in predictors.items():
                cells = [found[str(size)][column] for column in _COLUMNS]
                cells += [found["same_problem_order"]] if size == 1 else []
                authors = escape(f"{group} ({found['authors']})")
                table.add_row(authors, name, str(size), *map(_cell, cells))
            table.add_section()
    return table


def _cell(figure: Figure) -> str:
    if figure.value is None:
        return "-"
    digits = 0 if figure.value > 1 else 2
    return "{:.{d}f} ({:.{d}f}-{:.{d}f})".format(*figure, d=digits)

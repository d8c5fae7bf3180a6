"""`skill-train train` and `skill-train export`."""

from dataclasses import replace
from pathlib import Path

import click
import polars as pl

from skill_train.corpus.folds import FOLDS, TEST_FOLD
from skill_train.corpus.reader import Corpus
from skill_train.model.export import export as write_onnx
from skill_train.rating.calibrate import calibrate
from skill_train.rating.recipe import Recipe
from skill_train.rating.run import Run

FOLDER = click.Path(file_okay=False, path_type=Path)
_DEFAULTS = Recipe()


@click.command(context_settings={"show_default": True})
@click.argument("corpus", type=FOLDER)
@click.argument("run", type=FOLDER)
@click.option(
    "--fold",
    "folds",
    multiple=True,
    default=range(FOLDS),
    type=click.IntRange(0, FOLDS - 1),
    help=f"The folds to hold out in turn. {TEST_FOLD} is the test fold, and its network ships.",
)
@click.option("--steps", default=_DEFAULTS.schedule.steps, type=click.IntRange(1))
@click.option("--seed", default=_DEFAULTS.schedule.seed, type=click.IntRange(0))
@click.option(
    "--fewest-authors",
    default=_DEFAULTS.fewest_authors,
    type=click.IntRange(1),
    help="How many authors must use a label or a pattern for the model to know it.",
)
def train(
    corpus: Path, run: Path, folds: tuple[int, ...], steps: int, seed: int, fewest_authors: int
) -> None:
    """Train on CORPUS into the folder RUN. Run it again to resume."""
    schedule = replace(_DEFAULTS.schedule, steps=steps, seed=seed)
    recipe = replace(_DEFAULTS, schedule=schedule, fewest_authors=fewest_authors)
    training = Run(Corpus(corpus), run)
    for fold in folds:
        training.train(fold, recipe)


@click.command()
@click.argument("corpus", type=FOLDER)
@click.argument("run", type=FOLDER)
@click.option("-o", "--output", required=True, type=click.Path(dir_okay=False, path_type=Path))
def export(corpus: Path, run: Path, output: Path) -> None:
    """Calibrate RUN's network on the validation folds, and write it as one ONNX file."""
    trained = Run(Corpus(corpus), run)
    network, vocabulary = trained.network(TEST_FOLD)
    calibration = calibrate(trained.predictions().filter(pl.col("fold") != TEST_FOLD))
    write_onnx(network, vocabulary, calibration, trained.corpus.settings, output)

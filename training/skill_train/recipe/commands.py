"""`skill-train build`."""

import shutil
from dataclasses import asdict
from pathlib import Path

import click

from skill_lsp.storage import replacing
from skill_train.corpus.folds import FOLDS
from skill_train.corpus.inputs import FILE, JOBS, LOCAL, build_and_report
from skill_train.corpus.reader import Corpus
from skill_train.evaluation.commands import write_figures
from skill_train.rating.commands import FOLDER, export_run
from skill_train.rating.run import Run, corpus_stamp
from skill_train.recipe.file import content_hash, read_recipe, recipe_hash
from skill_train.recipe.sources import Places, gather


@click.command()
@click.argument("recipe_file", metavar="RECIPE", type=FILE)
@click.option("-o", "--output", required=True, type=FOLDER, help="For skill.onnx and its figures.")
@click.option("--work", required=True, type=FOLDER, help="For manifests, the corpus and the run.")
@click.option(
    "--tables",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The folder that {tables} stands for in RECIPE.",
)
@LOCAL
@JOBS
def build(
    recipe_file: Path,
    output: Path,
    work: Path,
    tables: Path | None,
    local: Path | None,
    jobs: int | None,
) -> None:
    """Label, train, export and evaluate as RECIPE says. Run it again to resume.

    Each step's result is named by all that went into it, so an edit redoes the steps that it
    affects and no others.
    """
    recipe, stamp = read_recipe(recipe_file), recipe_hash(recipe_file)
    manifest = gather(recipe, Places(recipe_file.parent, tables, local, work / "manifests"))
    build_and_report(manifest, work / "corpus", recipe.graph, local, jobs)
    corpus = Corpus(work / "corpus")
    folder = work / f"run-{content_hash([corpus_stamp(corpus), asdict(recipe.training)])}"
    run = Run(corpus, folder)
    for fold in range(FOLDS):
        run.train(fold, recipe.training)
    products = folder / "products"
    export_run(run, products / "skill.onnx", stamp)
    write_figures(run, products, products / "skill.onnx")
    # Only now, so that a model never lies beside old figures. A kill may have left a hidden part.
    for product in products.glob("[!.]*"):
        with replacing(output / product.name) as partial:
            shutil.copyfile(product, partial)

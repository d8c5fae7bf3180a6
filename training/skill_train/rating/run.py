"""A training run: a folder with, for each fold, a network that never saw it and its predictions.

The network that never saw the test fold is the one to ship. The others exist so that calibration
and evaluation have unseen authors without touching the test fold.
"""

import json
from dataclasses import asdict, dataclass, field
from functools import cached_property
from hashlib import sha256
from pathlib import Path

import polars as pl
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from skill_lsp.estimate.vocabulary import Vocabulary
from skill_train.corpus.folds import FOLDS, training_rows
from skill_train.corpus.reader import Corpus
from skill_train.corpus.sampling import at_most
from skill_train.errors import InputError
from skill_train.model.batches import GraphReader, fit_vocabulary
from skill_train.model.loop import Schedule, fit, is_first_process
from skill_train.model.network import Refinements, Shape, SkillNetwork
from skill_train.model.prediction import predict
from skill_train.rating.bags import has_portfolio, is_easy
from skill_train.rating.noise import Noise
from skill_train.rating.objective import Mix, RatingObjective, known_rating
from skill_train.rating.teacher import Teacher
from skill_train.storage import replacing

RUN_FORMAT = 1
_EASY_FILES_PER_AUTHOR = 40


@dataclass(frozen=True)
class Recipe:
    """Each value was chosen on validation authors; the model card has the comparisons."""

    shape: Shape = field(default=Shape(width=32, layers=2, pooled=96))
    refinements: Refinements = field(default=Refinements(False, maximum=True, label_rate=4.0))
    schedule: Schedule = field(default=Schedule(steps=8000))
    mix: Mix = field(default=Mix())
    noise: Noise = field(default=Noise())
    fewest_authors: int = 15  # who must use a label for the model to know it


class Run:
    def __init__(self, corpus: Corpus, folder: Path) -> None:
        self.corpus = corpus
        self._folder = folder
        self._files = corpus.files.with_columns(portfolio=has_portfolio())

    @cached_property
    def _teacher(self) -> Teacher:
        return Teacher(self.corpus)

    @cached_property
    def _corpus_stamp(self) -> str:
        columns = "shard", "row", "author", "fold", "rating", "rating_low", "rating_high"
        return sha256(self._files.select(*columns, "difficulty").write_csv().encode()).hexdigest()

    @cached_property
    def scored_files(self) -> pl.DataFrame:
        """The files that predictors are calibrated and judged on; `sampled` marks a fair sample."""
        rated = self._files.filter("portfolio", pl.col("rating").is_not_null())
        sampled = pl.col("id").is_in(at_most(rated)["id"].implode())
        easy = at_most(rated.filter(is_easy()), _EASY_FILES_PER_AUTHOR)["id"].implode()
        in_contest = pl.col("group").is_not_null() | pl.col("rating").is_not_null()
        single = ~pl.col("portfolio") & in_contest & known_rating().is_not_null()
        chosen = self._files.with_columns(sampled=sampled)
        return chosen.filter(pl.col("sampled") | pl.col("id").is_in(easy) | single)

    def train(self, fold: int, recipe: Recipe) -> None:
        identity = json.dumps({"corpus": self._corpus_stamp, **asdict(recipe)})
        training = self._files.filter(training_rows(fold))
        if training["rating"].is_null().all():
            raise InputError(f"no rated author is left to train on when fold {fold} is held out")
        with_range = training.filter("portfolio") if training["portfolio"].any() else training
        vocabulary = fit_vocabulary(self.corpus, at_most(with_range, 20), recipe.fewest_authors)
        reader = GraphReader(self.corpus, vocabulary)
        taught = self._teacher.ratings(training)
        teacher = pl.col("author").replace_strict(taught, default=None, return_dtype=pl.Float32)
        objective = RatingObjective(
            training.with_columns(teacher=teacher),
            reader,
            recipe.mix,
            recipe.noise,
            recipe.schedule.batch,
        )
        torch.manual_seed(recipe.schedule.seed)
        network = SkillNetwork(vocabulary, recipe.shape, recipe.refinements)
        fit(network, objective, recipe.schedule, self._path(fold, "checkpoint"), identity)
        if is_first_process():
            ids = self.scored_files.filter(pl.col("fold") == fold)["id"].to_list()
            tensors = {f"network/{name}": value for name, value in network.state_dict().items()}
            tensors["outputs"] = torch.from_numpy(predict(network, reader, ids))
            metadata = {
                "format": str(RUN_FORMAT),
                "identity": identity,
                "vocabulary": json.dumps(vocabulary.known),
            }
            with replacing(self._path(fold, "safetensors")) as partial:
                save_file(tensors, partial, metadata)

    def network(self, fold: int) -> tuple[SkillNetwork, Vocabulary]:
        metadata, tensors = self._load(fold)
        recipe = json.loads(metadata["identity"])
        vocabulary = Vocabulary(json.loads(metadata["vocabulary"]))
        shape, refinements = Shape(**recipe["shape"]), Refinements(**recipe["refinements"])
        network = SkillNetwork(vocabulary, shape, refinements)
        del tensors["outputs"]
        network.load_state_dict({k.removeprefix("network/"): v for k, v in tensors.items()})
        return network.eval(), vocabulary

    def predictions(self) -> pl.DataFrame:
        """`scored_files` of the folds trained so far, with the `outputs` of that fold's network."""
        folds = [fold for fold in range(FOLDS) if self._path(fold, "safetensors").exists()]
        if not folds:
            raise InputError(f"{self._folder} holds no finished network; run `train` first")
        parts = [
            self.scored_files.filter(pl.col("fold") == fold).with_columns(
                outputs=pl.Series(self._load(fold)[1]["outputs"].double().numpy())
            )
            for fold in folds
        ]
        return pl.concat(parts).sort("id")

    def _load(self, fold: int) -> tuple[dict[str, str], dict[str, torch.Tensor]]:
        path = self._path(fold, "safetensors")
        if not path.exists():
            raise InputError(f"{path} is missing; run `train --fold {fold}` first")
        with safe_open(path, "pt") as file:
            metadata = file.metadata() or {}
        if metadata.get("format") != str(RUN_FORMAT):
            raise InputError(f"{path} is not in run format {RUN_FORMAT}")
        if json.loads(metadata["identity"])["corpus"] != self._corpus_stamp:
            raise InputError(f"{path} was trained on another corpus than {self.corpus.folder}")
        return metadata, load_file(path)

    def _path(self, fold: int, kind: str) -> Path:
        return self._folder / f"fold-{fold}.{kind}"

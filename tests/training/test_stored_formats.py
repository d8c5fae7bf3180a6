"""What version 0.1.0 stored, from a tiny generated corpus, still opens whole."""

import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from skill_lsp.estimate.estimator import Estimator
from skill_train.cli import main
from skill_train.corpus.reader import Corpus
from skill_train.rating.run import Run

STORED = Path(__file__).with_name("release-0.1.0")
TEXT = (Path(__file__).parents[2] / "examples/subtree_counts.cpp").read_text()


def skill_train(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output


def test_a_model_gives_the_estimate_and_evidence_that_it_gave():
    analysis = Estimator(STORED / "skill.onnx").analyse(TEXT, explain=True)
    estimate = analysis.assessment.estimate
    assert (estimate.rating, estimate.interval, estimate.difficulty) == (2088, (1986, 2191), 1500)
    assert list(analysis.explanation.totals().values()) == [-82, 334, -3, 0]


def test_a_run_exports_the_same_network(tmp_path):
    skill_train("export", STORED / "corpus", STORED / "run", "-o", tmp_path / "skill.onnx")
    old, new = (Estimator(each / "skill.onnx").analyse(TEXT) for each in (STORED, tmp_path))
    assert new.outputs == pytest.approx(old.outputs, abs=1e-5)


def test_a_killed_run_resumes_and_its_other_folds_get_the_same_network(tmp_path, monkeypatch):
    shutil.copytree(STORED / "run", tmp_path, dirs_exist_ok=True)
    steps = []
    monkeypatch.setattr(
        "skill_train.model.loop.track", lambda each, *_, **__: steps.append(each) or each
    )
    options = "--steps", 260, "--fewest-authors", 3, "--fold", 2, "--fold", 3
    skill_train("train", STORED / "corpus", tmp_path, *options)
    assert steps == [range(250, 260), range(260)]
    run = Run(Corpus(STORED / "corpus"), tmp_path)
    assert set(run.predictions()["fold"]) == {0, 1, 2, 3}
    assert len({tuple(run.network(fold)[0].state_dict()) for fold in range(4)}) == 1

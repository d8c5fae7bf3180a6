import os

import pytest
from cli.driver import die_on_request, solution

from skill_lsp.solutions import analyser
from skill_lsp.solutions.analyser import Analyser, Task
from skill_lsp.solutions.walk import Solution


@pytest.fixture
def solutions():
    return [Solution(str(n), solution(n)) for n in range(16)]


def test_spawned_workers_open_the_same_model(monkeypatch, solutions):
    monkeypatch.setattr(analyser, "_start_method", lambda: "spawn")
    monkeypatch.setitem(analyser._FILES_A_WORKER, "spawn", 1)
    outcomes = Analyser(jobs=2).analyse_all(solutions, Task(die_on_request))
    alone = Analyser().analyse_all(solutions, Task())
    assert [each.assessment for each in outcomes] == [each.assessment for each in alone]
    assert os.getpid() not in {each.detail for each in outcomes}


def test_a_file_that_kills_its_worker_or_raises_loses_no_other(monkeypatch, solutions):
    monkeypatch.setattr(analyser, "_start_method", lambda: "fork")
    solutions[3] = Solution("3", solution(3) + "// die")
    solutions[8] = Solution("8", solution(8) + "// raise")
    steps = []
    outcomes = Analyser(jobs=2).analyse_all(
        solutions, Task(die_on_request), lambda *step: steps.append(step)
    )
    reasons = {each.path: each.assessment.reason for each in outcomes if each.assessment.reason}
    assert reasons.keys() == {"3", "8"}
    assert "killed" in reasons["3"]
    assert "internal error" in reasons["8"]
    assert [each.path for each in outcomes] == [each.path for each in solutions]
    assert steps == [(done, 16) for done in range(1, 17)]

import pytest

from skill_lsp.estimate.estimator import Estimator


@pytest.fixture(scope="session")
def estimator():
    return Estimator()

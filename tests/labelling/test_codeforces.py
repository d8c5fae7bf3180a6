import httpx
import pytest

from skill_train.errors import InputError
from skill_train.labelling.codeforces import Codeforces, RefusedError

CHANGES = [
    {"contestId": 10, "ratingUpdateTimeSeconds": 1000, "newRating": 1450},
    {"contestId": 12, "ratingUpdateTimeSeconds": 2000, "newRating": 1520},
]
HISTORY = (200, {"status": "OK", "result": CHANGES})


@pytest.fixture
def codeforces(api):
    with httpx.Client(base_url=api.url) as client:
        yield Codeforces(client, sleep=api.pauses.append)


def test_history_numbers_the_contests(api, codeforces):
    api.replies = [HISTORY]
    assert codeforces.history("a&b").rows() == [
        ("a&b", 10, 1000, 1, 1450),
        ("a&b", 12, 2000, 2, 1520),
    ]
    assert api.requests == [("/api/user.rating", {"handle": "a&b"})]


def test_requests_are_two_seconds_apart(api, codeforces):
    api.replies = [HISTORY] * 3
    for handle in "abc":
        codeforces.history(handle)
    assert api.pauses == [0, 2, 2]


def test_someone_who_never_took_part_has_no_rows(api, codeforces):
    api.replies = [(200, {"status": "OK", "result": []})]
    assert codeforces.history("new").is_empty()


@pytest.mark.parametrize(
    "failure",
    [
        (429, ""),
        (503, {"status": "FAILED", "comment": "Call limit exceeded"}),
        (200, {"status": "FAILED", "comment": "Call limit exceeded"}),
        (502, "<html>Bad gateway</html>"),
        (200, "<html>Codeforces is temporarily unavailable</html>"),
        (200, ""),
        (200, []),
        (200, {"status": "OK"}),
        (200, {"status": "OK", "result": [{"contestId": 1}]}),
        None,
    ],
)
def test_a_passing_failure_is_retried_after_longer_pauses(api, codeforces, failure):
    api.replies = [failure, failure, HISTORY, HISTORY]
    assert len(codeforces.history("ann")) == len(codeforces.history("bob")) == 2
    assert api.pauses == [0, 4, 8, 2]


def test_a_lasting_failure_names_its_cause(api, codeforces):
    api.replies = [(503, "")] * 5
    with pytest.raises(InputError, match="5 times, last with: HTTP 503"):
        codeforces.history("ann")


def test_an_unknown_handle_is_not_retried(api, codeforces):
    api.replies = [(400, {"status": "FAILED", "comment": "handle: User with handle x not found"})]
    with pytest.raises(RefusedError, match="handle x not found"):
        codeforces.history("x")
    assert len(api.requests) == 1


def test_problems_may_lack_a_difficulty(api, codeforces):
    problems = [
        {"contestId": 7, "index": "B2", "name": "Two Towers", "rating": 1700},
        {"contestId": 8, "index": "A", "name": "Too New"},
    ]
    api.replies = [(200, {"status": "OK", "result": {"problems": problems}})]
    assert codeforces.problems().rows() == [("7B2", 1700, "Two Towers"), ("8A", None, "Too New")]

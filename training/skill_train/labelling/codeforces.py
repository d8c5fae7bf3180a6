"""The Codeforces API: rating histories and the problem set."""

import time
from collections.abc import Callable
from typing import Any

import httpx
import polars as pl

from skill_train.errors import InputError
from skill_train.labelling.problems import PROBLEMS
from skill_train.labelling.ratings import HISTORY

API_URL = "https://codeforces.com/api"
_INTERVAL_SECONDS = 2.0  # The documented limit.
_ATTEMPTS = 5


class RefusedError(InputError):
    """Codeforces understood the request and said no, so asking again would not help."""


class Codeforces:
    """Keeps to the rate limit, and retries a passing failure with a doubling pause."""

    def __init__(self, client: httpx.Client, sleep: Callable[[float], None] = time.sleep) -> None:
        self._client = client
        self._sleep = sleep
        self._pause = 0.0

    def history(self, handle: str) -> pl.DataFrame:
        """The rating after each contest: no rows for someone who never took part."""
        return self._table(
            "user.rating",
            {"handle": handle},
            HISTORY,
            lambda changes: [
                (handle, c["contestId"], c["ratingUpdateTimeSeconds"], nth, c["newRating"])
                for nth, c in enumerate(changes, 1)
            ],
        )

    def problems(self) -> pl.DataFrame:
        return self._table(
            "problemset.problems",
            {},
            PROBLEMS,
            lambda result: [
                (
                    f"{problem['contestId']}{problem['index']}",
                    problem.get("rating"),
                    problem["name"],
                )
                for problem in result["problems"]
            ],
        )

    def _table(
        self,
        method: str,
        query: dict[str, str],
        schema: pl.Schema,
        rows: Callable[[Any], list[tuple[object, ...]]],
    ) -> pl.DataFrame:
        for attempt in range(1, _ATTEMPTS + 1):
            self._sleep(self._pause)
            self._pause = _INTERVAL_SECONDS
            try:
                return pl.DataFrame(rows(self._result(method, query)), schema, orient="row")
            except httpx.HTTPError as error:
                reason = str(error) or type(error).__name__
            except (ValueError, LookupError, TypeError, pl.exceptions.PolarsError):
                reason = "the reply was empty or not the API's JSON"
            self._pause *= 2**attempt
        raise InputError(f"Codeforces failed {method} {_ATTEMPTS} times, last with: {reason}")

    def _result(self, method: str, query: dict[str, str]) -> Any:
        response = self._client.get(method, params=query)
        if response.status_code not in (httpx.codes.OK, httpx.codes.BAD_REQUEST):
            raise httpx.HTTPError(f"HTTP {response.status_code} {response.reason_phrase}")
        reply = response.json()
        if reply["status"] == "OK":
            return reply["result"]
        if "limit exceeded" in reply["comment"]:
            raise httpx.HTTPError(reply["comment"])
        raise RefusedError(f"Codeforces refused {method}: {reply['comment']}")

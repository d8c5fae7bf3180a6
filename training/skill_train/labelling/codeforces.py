"""The Codeforces API: rating histories, the problem set and the list of contests."""

import gzip
import json
import time
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import httpx
import polars as pl

from skill_lsp.problems.table import Problem, TableError, open_table, problems_in
from skill_train.errors import InputError
from skill_train.labelling.problems import PROBLEMS
from skill_train.labelling.ratings import CONTESTS, HISTORY

API_URL = "https://codeforces.com/api"
_INTERVAL_SECONDS = 2.0  # The documented limit.
_ATTEMPTS = 5
_NOT_THE_APIS = (ValueError, LookupError, TypeError, AttributeError, pl.exceptions.PolarsError)
_Rows = Callable[[Any], list[tuple[object, ...]]]
_Read = TypeVar("_Read")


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

    def problems(self, saved: Path | None = None) -> pl.DataFrame:
        """With a `saved` reply, here and in `contests`, nothing is asked."""
        if saved is None:
            return self._table(
                "problemset.problems", {}, PROBLEMS, lambda result: _listed(problems_in(result))
            )
        try:
            return pl.DataFrame(_listed(open_table(saved)), PROBLEMS, orient="row")
        except TableError as error:
            raise InputError(str(error)) from error

    def contests(self, saved: Path | None = None) -> pl.DataFrame:
        if saved is None:
            return self._table("contest.list", {}, CONTESTS, _starts)
        try:
            with (gzip.open if saved.suffix == ".gz" else open)(saved, "rb") as file:
                return pl.DataFrame(_starts(json.load(file)["result"]), CONTESTS, orient="row")
        except (OSError, EOFError, zlib.error, *_NOT_THE_APIS) as error:
            raise InputError(f"{saved} is not a saved reply of the API's contest.list") from error

    def reply(self, method: str) -> bytes:
        """A whole reply, to save for `problems` or `contests`."""
        check = {"problemset.problems": problems_in, "contest.list": _starts}[method]

        def checked(result: Any) -> bytes:
            if not check(result):
                raise ValueError("it lists nothing")
            return json.dumps({"status": "OK", "result": result}).encode()

        return self._ask(method, {}, checked)

    def _table(
        self, method: str, query: dict[str, str], schema: pl.Schema, rows: _Rows
    ) -> pl.DataFrame:
        return self._ask(
            method, query, lambda result: pl.DataFrame(rows(result), schema, orient="row")
        )

    def _ask(self, method: str, query: dict[str, str], read: Callable[[Any], _Read]) -> _Read:
        for attempt in range(1, _ATTEMPTS + 1):
            self._sleep(self._pause)
            self._pause = _INTERVAL_SECONDS
            try:
                return read(self._result(method, query))
            except httpx.HTTPError as error:
                reason = str(error) or type(error).__name__
            except _NOT_THE_APIS:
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


def _listed(problems: list[Problem]) -> list[tuple[object, ...]]:
    return [(problem.id, problem.difficulty, problem.name) for problem in problems]


def _starts(result: Any) -> list[tuple[object, ...]]:
    return [(c["id"], c["startTimeSeconds"]) for c in result if c.get("startTimeSeconds")]

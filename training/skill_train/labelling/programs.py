"""Which files are complete contest programs, by the look of their path and text."""

import re
from collections import Counter
from collections.abc import Collection, Mapping

_SUFFIXES = (".cpp", ".cc", ".cxx", ".c++")
_SIZES = range(80, 64_000)

_NOT_OWN_FOLDER = re.compile(
    r"(?<![a-z])(lib|libs|librar(y|ies)[a-z]*|templates?|notebook|codebook|snippets?|third.?party"
    r"|vendor|editorials?|official solutions?|jury|testpack|cmakefiles|pre-written|kactl"
    r"|unsolved|unfinished|incomplete|todo|wip|wa|tle)(?![a-z])|模板|模版|板子"
)
_HELPER_NAME = re.compile(
    r"(?<![a-z])(gen|generator|genn?erate|checker|validator|interactor|grader|stress|brute[a-z]*"
    r"|naive|slow|template|editorial|std|tmp|temp|test|tester|data|wa|tle|mle|re|rte|ce)\d*$"
)
_VERDICT = re.compile(
    r"[_(\[ .-](wa|tle|mle|rte|re|ce|pe)[_)\].]|wrong[ _]?answer|limit[ _]exceeded"
    r"|(runtime|compilation)[ _]error|\[(skipped|challenged)\]"
)
_COMMENT = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.S)
_MAIN = re.compile(r"\bmain\s*\(")
_READS = re.compile(r"\b(cin|f?scanf|scanf_s|getchar\w*|getline|f?gets|fread|ifstream|istream)\b")
_CONDITIONAL = re.compile(r"^[ \t]*#[ \t]*if.*?(?:^[ \t]*#[ \t]*endif|\Z)", re.S | re.M)
_OWN_HEADER = re.compile(r'^[ \t]*#[ \t]*include[ \t]*"(?!bits/|std|assert)[^"\n]*[./]', re.M)
_SIGNATURE = re.compile(
    r"\b(?:author[ \t]*:|created by|coded by|written by)[ \t]*(\w[\w.-]*)", re.I
)


def may_be_solution(path: str) -> bool:
    """False for other languages, libraries, test tools and runs marked as failed."""
    path = path.lower()
    folder, _, name = path.rpartition("/")
    return (
        name.endswith(_SUFFIXES)
        and not _NOT_OWN_FOLDER.search(folder)
        and not _is_helper(name.rpartition(".")[0])
        and not _VERDICT.search(name)
    )


def _is_helper(stem: str) -> bool:
    # A title may end in such a word too: "A. Math Test".
    return len(re.findall(r"[a-z]{2,}", stem)) <= 1 and bool(_HELPER_NAME.search(stem))


def is_complete_program(text: str) -> bool:
    """It has `main`, reads input, and needs no header of its own outside an `#if`."""
    if len(text) not in _SIZES:
        return False
    code = _COMMENT.sub("", text)
    return bool(
        _MAIN.search(code)
        and _READS.search(code)
        and "testlib" not in code
        and not _OWN_HEADER.search(_CONDITIONAL.sub("", code))
    )


def fingerprint(text: str) -> str:
    """Equal for copies that differ only in comments and layout."""
    return "".join(_COMMENT.sub("", text).split())


def is_name_of(name: str, known_names: Collection[str]) -> bool:
    """Whether `name` is, holds or shortens one of `known_names`, case and punctuation aside."""
    name = squeezed(name)
    return any(
        name == known or (min(len(name), len(known)) >= 4 and (name in known or known in name))
        for known in map(squeezed, known_names)
    )


def squeezed(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def signed_by_others(texts: Mapping[str, str], own_names: Collection[str]) -> set[str]:
    """The paths whose header names someone else. A name in a tenth of the files is an alias."""
    signatures = {
        path: match[1].lower()
        for path, text in texts.items()
        if (match := _SIGNATURE.search(text[:400]))
    }
    counts = Counter(signatures.values())
    return {
        path
        for path, name in signatures.items()
        if counts[name] < len(texts) / 10 and not is_name_of(name, own_names)
    }

"""What every benchmark shares."""

import sys
import time
from collections.abc import Callable
from pathlib import Path

SKILL_LSP, LIZARD = (str(Path(sys.executable).with_name(name)) for name in ("skill-lsp", "lizard"))
EXAMPLES = Path(__file__).parents[1] / "examples"

Row = tuple[str, float, float | None]  # what, ours, the peer's


def milliseconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1000

"""When to give no estimate, and why."""

from skill_lsp.graph.builder import SourceGraph

FEWEST_TOKENS = 15


def reason_to_abstain(source: SourceGraph) -> str | None:
    if source.main is None:
        return "there is no `main` function"
    if source.graph.edges[1].shape[1] < FEWEST_TOKENS:
        return "too little code is reachable from `main`"
    return None

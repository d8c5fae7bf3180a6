import gc
from pathlib import Path

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from skill_lsp.estimate.estimator import Estimator
from skill_lsp.source.program import parse_program

EXAMPLES = [path.read_text() for path in sorted(Path(__file__).parents[2].glob("examples/*.cpp"))]
ESTIMATOR = Estimator()
TYPED = st.sampled_from(
    [*"{}();,<>\"'#\\\nnя🎈 ", "", "/*", "*/", "//", "int n;", "struct S{", "::", "operator",
     "\n#define n m\n", "\n#if 0\n", "\n#endif\n", "gcd_of(1,2);", "template<", "namespace "]
)  # fmt: skip
EDITS = st.lists(st.tuples(st.integers(0, 1600), st.integers(0, 12), TYPED), max_size=8)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(EXAMPLES), EDITS)
def test_after_any_edits_the_incremental_graph_equals_a_fresh_one(text, edits):
    analysis = ESTIMATOR.analyse(text)
    for start, length, typed in edits:
        text = text[:start] + typed + text[start + length :]
        analysis = ESTIMATOR.analyse(text, analysis.program, explain=True)
        fresh = ESTIMATOR.analyse(text, explain=True)
        assert analysis.assessment == fresh.assessment
        assert analysis.source.graph.labels == fresh.source.graph.labels
        assert all(map(np.array_equal, analysis.source.graph.edges, fresh.source.graph.edges))
        assert np.array_equal(analysis.source.words, fresh.source.words)
        if fresh.explanation:
            assert analysis.explanation.findings(5) == fresh.explanation.findings(5)


def test_an_analysis_is_freed_without_the_garbage_collector():
    text = "struct S { int f() { return 1; } };" + EXAMPLES[0]
    ESTIMATOR.analyse(text, explain=True).explanation.findings(5)
    gc.collect()
    ESTIMATOR.analyse(text, explain=True).explanation.findings(5)
    assert gc.collect() == 0


def test_an_edit_parses_only_the_declaration_it_touched():
    before = parse_program("int f(){return 1;} int main(){return f();}")
    after = parse_program("// new\nint f(){return 22;}\nint main(){return f();}", before)
    old, new = list(before.chunks.values()), list(after.chunks.values())
    assert [a is b for a, b in zip(old, new, strict=True)] == [False, True]

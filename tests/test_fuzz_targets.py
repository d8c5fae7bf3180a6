"""A few mutations of each fuzz target's seeds. Any input gives a result or a reason."""

import pytest
from fuzz import archives, layouts, samples, statements, table
from hypothesis import given, settings
from hypothesis import strategies as st

PIECES = st.sampled_from([bytes([byte]) for byte in b'\0\xff\r\n 09-^_*/\\<>{}[]"=.,']) | st.binary(
    max_size=4
)
EDITS = st.lists(
    st.tuples(st.integers(0, 1000), st.integers(0, 4), PIECES, st.sampled_from([1, 1, 2, 300])),
    max_size=4,
)


@pytest.mark.parametrize("target", [archives, layouts, samples, statements, table])
@settings(derandomize=True, deadline=None, database=None, max_examples=80)
@given(seed=st.integers(0, 99), edits=EDITS)
def test_a_mutated_seed_passes_its_targets_checks(target, seed, edits):
    data = target.SEEDS[seed % len(target.SEEDS)]
    for thousandths, dropped, piece, times in edits:
        at = thousandths * len(data) // 1000
        data = data[:at] + piece * times + data[at + dropped :]
    target.check(data)

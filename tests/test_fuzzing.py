"""A short run of the fuzzer in fuzzing.py."""

import pytest
from fuzzing import PARSERS, is_accepted


@pytest.mark.parametrize("parser", PARSERS)
def test_mutated_input_gives_a_result_or_a_clear_error(parser, tmp_path):
    outcomes = {is_accepted(parser, seed, tmp_path) for seed in range(150)}
    assert outcomes == {True, False}  # the mutations are neither all harmless nor all fatal

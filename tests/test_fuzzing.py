import pytest
from fuzzing import SEEDS, attempt


@pytest.mark.parametrize("kind", [*SEEDS, "ri"])
def test_mutated_input_gives_a_result_or_a_clear_error(kind, tmp_path):
    assert {attempt(kind, seed, tmp_path) for seed in range(150)} == {True, False}

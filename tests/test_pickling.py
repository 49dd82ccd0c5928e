import copy
import pickle
import pickletools
import stat

import numpy as np
import pytest
from helpers import ROOT, assert_same

import ri

MODELS = ROOT / "tests/models"


def round_trip(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("path", sorted(MODELS.glob("*.ri")), ids=lambda path: path.name)
def test_every_kind_of_space_survives_whole(path, tmp_path):
    space = ri.load(path)
    ri.save(space, tmp_path / "original.ri")
    ri.save(round_trip(space), tmp_path / "unpickled.ri")
    assert (tmp_path / "unpickled.ri").read_bytes() == (tmp_path / "original.ri").read_bytes()


def test_an_unpickled_space_answers_and_takes_more_text(space, planted):
    unpickled = round_trip(space)
    assert unpickled.neighbors("sea1") == space.neighbors("sea1")
    assert unpickled.contexts("sea1") == space.contexts("sea1")
    assert_same(ri.update(unpickled, planted[:9]), ri.update(space, planted[:9]))


def test_a_pickle_refers_to_one_name(space):
    instructions = pickletools.genops(pickle.dumps(space, protocol=3))  # the last to spell names in one piece
    assert [name for opcode, name, _ in instructions if opcode.name == "GLOBAL"] == ["ri _unpickle_space"]


def test_a_stored_pickle_opens():
    """Like the stored models, this file must never be written again."""
    space = pickle.loads((MODELS / "v2-mixed.pickle").read_bytes())
    assert_same(space, ri.load(MODELS / "v2-mixed.ri"))


def test_a_damaged_pickle_is_refused():
    vector = np.array([[1.5, 2.5]], np.float32)
    content = pickle.dumps(ri.Space.from_vectors(["a"], vector))
    with pytest.raises(ValueError, match="the pickled space is cut short or damaged"):
        pickle.loads(content.replace(vector.tobytes(), (-vector).tobytes()))


def test_a_private_model_stays_private(space, tmp_path):
    private = tmp_path / "private.ri"
    ri.save(space, private)
    private.chmod(0o600)
    ri.save(round_trip(ri.load(private)), tmp_path / "again.ri")
    assert stat.S_IMODE((tmp_path / "again.ri").stat().st_mode) == 0o600


def test_a_space_is_its_own_copy(space):
    assert copy.copy(space) is space
    assert copy.deepcopy(space) is space

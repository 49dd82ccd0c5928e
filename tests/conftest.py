import pytest
from click.testing import CliRunner
from helpers import SHARED, planted_documents

import ri
from ri import _native
from ri.cli import main


@pytest.fixture(params=_native.variants())
def simd(request):
    """Run a test once for each instruction set."""
    before = _native.variant
    _native.use(request.param)
    yield request.param
    _native.use(before)


@pytest.fixture(scope="session")
def shared():
    """The folder of reference corpora and test sets."""
    if not SHARED.is_dir():
        pytest.skip("needs the reference data in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def school(shared):
    """The default space of school.txt."""
    return ri.build(shared / "data/corpora/school.txt.xz")


@pytest.fixture(scope="session")
def planted():
    """Documents about six topics, as lists of words."""
    return planted_documents()


@pytest.fixture(scope="session")
def space(planted):
    """The default space of the planted documents."""
    return ri.build(planted)


@pytest.fixture(scope="session")
def text_file(planted, tmp_path_factory):
    """The planted documents, one on each line."""
    path = tmp_path_factory.mktemp("corpus") / "planted.txt"
    path.write_text("\n".join(map(" ".join, planted)))
    return path


@pytest.fixture(scope="session")
def model(space, tmp_path_factory):
    """The path of the saved `space`. Tests share it, so copy it before changing it."""
    path = tmp_path_factory.mktemp("model") / "planted.ri"
    ri.save(space, path)
    return path


@pytest.fixture
def run():
    """A function that runs the command in this process, and checks its exit status."""

    def run(*arguments, status=0, input=None):
        result = CliRunner().invoke(main, list(map(str, arguments)), input=input, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run

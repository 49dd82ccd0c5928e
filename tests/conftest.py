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
    if not SHARED.is_dir():
        pytest.skip("needs the reference data in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def school(shared):
    """The default space of school.txt."""
    return ri.build(shared / "data/corpora/school.txt.xz")


@pytest.fixture(scope="session")
def planted():
    return planted_documents()


@pytest.fixture(scope="session")
def space(planted):
    return ri.build(planted)


@pytest.fixture(scope="session")
def text_file(planted, tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "planted.txt"
    path.write_text("\n".join(map(" ".join, planted)))
    return path


@pytest.fixture(scope="session")
def model(space, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "planted.ri"
    ri.save(space, path)
    return path


@pytest.fixture
def run():
    def run(*arguments, status=0, input=None):
        result = CliRunner().invoke(main, list(map(str, arguments)), input=input, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run

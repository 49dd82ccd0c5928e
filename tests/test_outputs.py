"""No command or call loses a file, or shows one to more people."""

import errno
import os
import stat
import subprocess
import sys

import pytest

import ri
from ri._support.atomic_files import file_lock

# The last three start as files of word vectors do.
USERS_OWN_CONTENTS = [
    "Dear reader,\nthis is my only copy.\n",
    "1990 2000\nwere good years\n",
    "ann\t3\t4\nbob\t5\t6\n",
    "1\t2\n",
]


def permissions(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.fixture
def model_copy(model, tmp_path):
    """A model file that the test may change."""
    path = tmp_path / "copy.ri"
    path.write_bytes(model.read_bytes())
    return path


@pytest.fixture
def first_document(text_file, tmp_path):
    """A file with one document that the model can forget."""
    path = tmp_path / "first.txt"
    path.write_text(text_file.read_text().splitlines()[0])
    return path


@pytest.mark.parametrize("content", USERS_OWN_CONTENTS)
def test_only_force_replaces_another_kind_of_file(run, model, text_file, first_document, tmp_path, content):
    output = tmp_path / "mine.svg"
    commands = [
        ["build", text_file, "-o", output],
        ["forget", model, first_document, "-o", output],
        ["merge", model, "-o", output],
        ["rebuild", model, "-o", output],
        ["export", model, "--dim", 3, output],
        ["plot", model, "sea1", "--method", "pca", "-o", output],
    ]
    for command in commands:
        output.write_text(content)
        assert "--force" in run(*command, status=1).stderr
        assert output.read_text() == content
        run(*command, "--force")
        run(*command)  # the file is now of the command's own kind
        output.write_text("")
        run(*command)  # an empty file has nothing to lose


def test_the_library_asks_for_overwrite(space, tmp_path):
    small = space.reduced(3)
    model_file = tmp_path / "a.ri"
    vector_file = tmp_path / "a.vec"
    ri.save(small, model_file)
    ri.export(small, vector_file)
    for write, other_kind in [(ri.save, vector_file), (ri.export, model_file)]:
        before = other_kind.read_bytes()
        with pytest.raises(FileExistsError, match="overwrite=True"):
            write(small, other_kind)
        assert other_kind.read_bytes() == before
        write(small, other_kind, overwrite=True)
        assert other_kind.read_bytes() != before


@pytest.mark.parametrize(
    ("name", "format"), [("a.txt", "glove"), ("a.bin", None), ("a.vec.gz", None), ("a.npz", None), ("a.tsv", None)]
)
def test_every_export_replaces_its_own_kind(space, tmp_path, name, format):
    path = tmp_path / name
    ri.export(space, path, format, dim=4)
    before = path.read_bytes()
    ri.export(space, path, format, dim=3)
    assert path.read_bytes() != before


def test_a_projector_export_replaces_no_table_of_the_users(space, tmp_path):
    (tmp_path / "books.metadata.tsv").write_text("title\tyear\n")
    with pytest.raises(FileExistsError, match=r"books\.metadata\.tsv"):
        ri.export(space, tmp_path / "books.tsv", dim=3)

    ri.export(space, tmp_path / "books.vec", dim=3)
    (tmp_path / "books.tsv").write_text("1\t2\n")
    for name in ("books.vec", "books.tsv"):
        with pytest.raises(FileExistsError):
            ri.export(space, tmp_path / name, "projector", dim=3)


def test_not_even_force_replaces_an_input(run, model, text_file, tmp_path):
    content = "sea1\nsea2\nlaw1\n"
    word_file = tmp_path / "words.svg"
    word_file.write_text(content)
    commands = [
        ["build", text_file, "--stop-words", word_file, "-o", word_file],
        ["rebuild", model, "--stop-words", word_file, "-o", word_file],
        ["update", model, tmp_path, "-o", word_file],
        ["geometry", model, "--corpus", tmp_path, "--report", word_file],
        ["plot", model, "--words", word_file, "-o", word_file],
    ]
    for command in commands:
        assert "is also an input" in run(*command, "--force", status=1).stderr

    with open(word_file) as standard_input:
        command = [sys.executable, "-m", "ri", "build", "-", "-o", word_file, "--force"]
        finished = subprocess.run(command, stdin=standard_input, capture_output=True)
    assert b"is also an input" in finished.stderr
    assert word_file.read_text() == content


def test_what_comes_from_a_private_model_is_private(run, model, model_copy, first_document, tmp_path):
    private = model_copy
    private.chmod(0o600)
    run("forget", private, first_document, "-o", tmp_path / "smaller")
    run("merge", model, private, "-o", tmp_path / "merged")
    run("export", private, tmp_path / "exported", "--dim", 3)
    run("export", tmp_path / "exported", tmp_path / "exported-again")
    run("plot", private, "sea1", "--method", "pca", "-o", tmp_path / "map.svg")
    ri.save(ri.rebuild(ri.load(private), ri.SVD(dim=3)), tmp_path / "rebuilt")
    for name in ("smaller", "merged", "exported", "exported-again", "map.svg", "rebuilt"):
        assert permissions(tmp_path / name) == 0o600, name

    run("rebuild", model, "-o", tmp_path / "public")
    assert permissions(tmp_path / "public") == permissions(model)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_an_update_keeps_the_owner(run, model_copy, text_file):
    model_copy.chmod(0o640)
    os.chown(model_copy, uid=1234, gid=5678)
    run("update", model_copy, text_file, "--force")
    assert model_copy.stat().st_uid == 1234
    assert model_copy.stat().st_gid == 5678
    assert permissions(model_copy) == 0o640


def test_a_build_waits_for_an_update(model, model_copy, text_file):
    command = [sys.executable, "-m", "ri", "build", text_file, "--window", "1", "-o", model_copy]
    with file_lock(model_copy, on_wait=pytest.fail):
        process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        assert process.stderr.readline().startswith("Waiting")
        assert model_copy.read_bytes() == model.read_bytes()
    process.communicate(timeout=60)
    assert ri.load(model_copy).method.window == 1


def test_a_lock_that_fails_is_an_error(run, model_copy, text_file, monkeypatch):
    import portalocker

    def failing_lock(file, flags):
        assert file.writable()  # as NFS demands
        raise portalocker.LockException from OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(portalocker, "lock", failing_lock)
    assert "cannot lock" in run("update", model_copy, text_file, "--force", status=1).stderr


def test_the_folder_is_synced_after_the_rename(space, tmp_path, monkeypatch):
    syncs = []

    def record_sync(descriptor):
        is_folder = stat.S_ISDIR(os.fstat(descriptor).st_mode)
        syncs.append({"is_folder": is_folder, "files": os.listdir(tmp_path)})

    monkeypatch.setattr(os, "fsync", record_sync)
    ri.save(space, tmp_path / "a.ri")
    assert syncs[-1] == {"is_folder": True, "files": ["a.ri"]}

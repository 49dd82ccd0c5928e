"""No command or call loses a file, or shows one to more people."""

import errno
import os
import stat
import subprocess
import sys

import pytest

import ri
from ri._support.atomic_files import file_lock

OTHER_FILES = [
    "Dear reader,\nthis is my only copy.\n",
    "1990 2000\nwere good years\n",
    "ann\t3\t4\nbob\t5\t6\n",
    "1\t2\n",
]


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize("content", OTHER_FILES)
def test_only_force_replaces_another_kind_of_file(run, model, text_file, tmp_path, content):
    path = tmp_path / "mine.svg"
    for command in [
        ["build", text_file, "-o", path],
        ["forget", model, tmp_path / "first.txt", "-o", path],
        ["merge", model, "-o", path],
        ["rebuild", model, "-o", path],
        ["export", model, "--dim", 3, path],
        ["plot", model, "sea1", "--method", "pca", "-o", path],
    ]:
        (tmp_path / "first.txt").write_text(text_file.read_text().splitlines()[0])
        path.write_text(content)
        assert "--force" in run(*command, status=1).stderr and path.read_text() == content
        run(*command, "--force")
        run(*command)  # its own kind
        path.write_text("")
        run(*command)


def test_the_library_asks_for_overwrite(space, tmp_path):
    small, model, vectors = space.reduced(3), tmp_path / "a.ri", tmp_path / "a.vec"
    ri.save(small, model)
    ri.export(small, vectors)
    for write, path in [(ri.save, vectors), (ri.export, model)]:
        before = path.read_bytes()
        with pytest.raises(FileExistsError, match="overwrite=True"):
            write(small, path)
        assert path.read_bytes() == before
        write(small, path, overwrite=True)
        assert path.read_bytes() != before


@pytest.mark.parametrize(
    ("name", "format"), [("a.txt", "glove"), ("a.bin", None), ("a.vec.gz", None), ("a.npz", None), ("a.tsv", None)]
)
def test_every_export_replaces_its_like(space, tmp_path, name, format):
    ri.export(space, tmp_path / name, format, dim=4)
    before = (tmp_path / name).read_bytes()
    ri.export(space, tmp_path / name, format, dim=3)
    assert (tmp_path / name).read_bytes() != before


def test_the_projectors_labels_replace_no_table_of_the_users(space, tmp_path):
    (tmp_path / "books.metadata.tsv").write_text("title\tyear\n")
    with pytest.raises(FileExistsError, match=r"books\.metadata\.tsv"):
        ri.export(space, tmp_path / "books.tsv", dim=3)
    ri.export(space, tmp_path / "books.vec", dim=3)
    (tmp_path / "books.tsv").write_text("1\t2\n")
    for name in ("books.vec", "books.tsv"):
        with pytest.raises(FileExistsError):
            ri.export(space, tmp_path / name, "projector", dim=3)


def test_not_even_force_replaces_an_input(run, model, text_file, tmp_path):
    words = tmp_path / "words.svg"
    words.write_text("sea1\nsea2\nlaw1\n")
    for command in [
        ["build", text_file, "--stop-words", words, "-o", words],
        ["rebuild", model, "--stop-words", words, "-o", words],
        ["update", model, tmp_path, "-o", words],
        ["geometry", model, "--corpus", tmp_path, "--report", words],
        ["plot", model, "--words", words, "-o", words],
    ]:
        assert "is also an input" in run(*command, "--force", status=1).stderr
    with open(words) as file:
        command = [sys.executable, "-m", "ri", "build", "-", "-o", words, "--force"]
        assert b"is also an input" in subprocess.run(command, stdin=file, capture_output=True).stderr
    assert words.read_text() == "sea1\nsea2\nlaw1\n"


def test_what_comes_from_a_private_model_is_private(run, model, text_file, tmp_path):
    private, first = tmp_path / "private.ri", tmp_path / "first.txt"
    private.write_bytes(model.read_bytes())
    private.chmod(0o600)
    first.write_text(text_file.read_text().splitlines()[0])
    run("forget", private, first, "-o", tmp_path / "a")
    run("merge", model, private, "-o", tmp_path / "b")
    run("export", private, tmp_path / "c", "--dim", 3)
    ri.save(ri.rebuild(ri.load(private), ri.SVD(dim=3)), tmp_path / "d")
    run("export", tmp_path / "c", tmp_path / "again")
    run("plot", private, "sea1", "--method", "pca", "-o", tmp_path / "map.svg")
    assert {mode(tmp_path / name) for name in [*"abcd", "again", "map.svg"]} == {0o600}
    run("rebuild", model, "-o", tmp_path / "e")
    assert mode(tmp_path / "e") == mode(model)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_an_update_keeps_the_owner(run, model, text_file, tmp_path):
    path = tmp_path / "a.ri"
    path.write_bytes(model.read_bytes())
    path.chmod(0o640)
    os.chown(path, 1234, 5678)
    run("update", path, text_file, "--force")
    assert (path.stat().st_uid, path.stat().st_gid, mode(path)) == (1234, 5678, 0o640)


def test_a_build_waits_for_an_update(model, text_file, tmp_path):
    path = tmp_path / "a.ri"
    path.write_bytes(model.read_bytes())
    command = [sys.executable, "-m", "ri", "build", text_file, "--window", "1", "-o", path]
    with file_lock(path, pytest.fail):
        process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        assert process.stderr.readline().startswith("Waiting") and path.read_bytes() == model.read_bytes()
    process.communicate(timeout=60)
    assert ri.load(path).method.window == 1


def test_a_lock_that_fails_is_an_error(run, model, text_file, tmp_path, monkeypatch):
    import portalocker

    def no_locks(file, flags):
        assert file.writable()  # as NFS demands
        raise portalocker.LockException from OSError(errno.ENOLCK, "No locks available")

    path = tmp_path / "a.ri"
    path.write_bytes(model.read_bytes())
    monkeypatch.setattr(portalocker, "lock", no_locks)
    assert "cannot lock" in run("update", path, text_file, "--force", status=1).stderr


def test_the_folder_is_synced_after_the_rename(space, tmp_path, monkeypatch):
    synced = []
    monkeypatch.setattr(
        os, "fsync", lambda file: synced.append((stat.S_ISDIR(os.fstat(file).st_mode), os.listdir(tmp_path)))
    )
    ri.save(space, tmp_path / "a.ri")
    assert synced[-1] == (True, ["a.ri"])

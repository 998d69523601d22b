import os
import stat
from pathlib import Path

import pytest

from placement_lint.model.errors import PlacementLintError
from placement_lint.sources.writing import write_whole


@pytest.fixture
def file(tmp_path):
    (tmp_path / "file").write_text("the earlier text")
    return tmp_path / "file"


def test_an_open_log_is_added_to(file, tmp_path):
    with file.open("a") as log:
        (tmp_path / "stdout").symlink_to(f"/dev/fd/{log.fileno()}")
        write_whole(Path(f"/dev/fd/{log.fileno()}"), b", more")
        write_whole(tmp_path / "stdout", b", and more")
    assert file.read_text() == "the earlier text, more, and more"


def test_the_owner_and_the_mode_stay(file):
    owner = (1234, 5678) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
    os.chown(file, *owner)
    file.chmod(0o640)
    write_whole(file, b"new")
    after = file.stat()
    assert (after.st_uid, after.st_gid, stat.S_IMODE(after.st_mode)) == (*owner, 0o640)
    assert [each.read_text() for each in file.parent.iterdir()] == ["new"]


def test_a_read_only_file_is_left_alone_even_by_root(file):
    file.chmod(0o444)
    with pytest.raises(PlacementLintError, match="it is read-only"):
        write_whole(file, b"new")
    assert file.read_text() == "the earlier text"


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_link_stays_a_link(file, tmp_path, link):
    link(file, tmp_path / "other")
    write_whole(tmp_path / "other", b"new")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["new", "new"]
    assert file.samefile(tmp_path / "other")

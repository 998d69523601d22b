import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from placement_lint.cache import downloads
from placement_lint.cache.downloads import Downloads, Receipt
from placement_lint.model.remote import Remote

REMOTE = Remote.git("https://git.example.com/team/base", "main", "deploy", None)


def store(cache, files):
    Downloads(cache).store(REMOTE, Receipt("abc"), files)


def test_only_the_user_may_read_it_and_the_folder_is_no_part_of_the_key(cache):
    store(cache, [("a", b"1")])
    same = Remote.git("https://ann:secret@git.example.com/team/base/", "main", "other", None)
    assert Downloads(cache).find(same).read("a") == b"1"
    assert (cache / "downloads").stat().st_mode & 0o077 == 0


def test_a_run_that_ends_halfway_leaves_the_former_entry(cache):
    def interrupted():
        yield "a", b"2"
        raise KeyboardInterrupt

    store(cache, [("a", b"1")])
    with pytest.raises(KeyboardInterrupt):
        store(cache, interrupted())
    assert Downloads(cache).find(REMOTE).read("a") == b"1"
    assert not list(cache.glob("downloads/*.part"))


def test_runs_at_once_never_show_a_mixture(cache):
    def store_and_read(number):
        store(cache, [(name, b"%d" % number) for name in "abc"])
        entry = Downloads(cache).find(REMOTE)
        return len({entry.read(name) for name in "abc"})

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(store_and_read, range(40))) == {1}


@pytest.mark.parametrize("small", [1 << 20, 0])
def test_no_damage_passes_for_content(cache, monkeypatch, small):
    monkeypatch.setattr(downloads, "_SMALL_BYTES", small)
    store(cache, [("a", b"first"), ("b", b"second")])
    (file,) = cache.glob("downloads/*.zip")
    whole = file.read_bytes()
    flipped = (whole[:n] + bytes([whole[n] ^ 0x21]) + whole[n + 1 :] for n in range(len(whole)))
    for data in (b"", whole[:-9], *flipped):
        file.write_bytes(data)
        if entry := Downloads(cache).find(REMOTE, verify=True):
            assert {name: entry.read(name) for name in entry.names()} == {
                "a": b"first",
                "b": b"second",
            }


def test_what_a_killed_run_left_is_swept_after_a_day(cache):
    store(cache, [])
    for name in ("tmpold.part", "tmpnew.part"):
        (cache / "downloads" / name).touch()
    os.utime(cache / "downloads" / "tmpold.part", (0, 0))
    Downloads(cache).sweep()
    assert [file.name for file in cache.glob("downloads/*.part")] == ["tmpnew.part"]

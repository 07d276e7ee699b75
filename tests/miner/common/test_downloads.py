from hashlib import sha256

import pytest

from fixtures.standin import Reply, StandIn
from miner.common.downloads import pinned
from miner.common.errors import TrackerError

TEXT = "ID,TYPE\n"
PIN = ("team/data", "c0ffee", "sets/types.csv", sha256(TEXT.encode()).hexdigest())


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("DEFECTLAB_CACHE", str(tmp_path / "cache"))


def test_a_folder_is_searched_by_name_and_hash(tmp_path, monkeypatch):
    monkeypatch.setenv("DEFECTLAB_MIRROR", str(tmp_path))
    with pytest.raises(TrackerError, match="is not in"):
        pinned(*PIN)
    (tmp_path / "types.csv").write_text("Something else")
    with pytest.raises(TrackerError, match="another SHA-256"):
        pinned(*PIN)
    (tmp_path / "z").mkdir()
    (tmp_path / "z" / "types.csv").write_bytes(TEXT.encode())
    assert pinned(*PIN) == tmp_path / "z" / "types.csv"


def test_a_download_is_checked_retried_and_made_once(monkeypatch):
    monkeypatch.setattr("pooch.core.time.sleep", lambda seconds: None)
    with StandIn([]) as mirror:
        monkeypatch.setenv("DEFECTLAB_MIRROR", mirror.url)
        mirror.before = lambda request: Reply("Other text")
        with pytest.raises(TrackerError, match="not the pinned one"):
            pinned(*PIN)
        mirror.before = lambda request: Reply("Not found", 404)
        with pytest.raises(TrackerError, match="DEFECTLAB_MIRROR"):
            pinned(*PIN)
        replies, mirror.requests = [Reply(TEXT), Reply("Trouble", 503)], []
        mirror.before = lambda request: replies.pop()
        assert pinned(*PIN).read_text() == pinned(*PIN).read_text() == TEXT
    assert [request.path for request in mirror.requests] == ["/team/data/c0ffee/sets/types.csv"] * 2

import bz2
import gzip
import lzma
import tarfile
import zipfile

import pytest

from miner.common import inputs
from miner.common.errors import InputError
from miner.common.inputs import read_text, unpacked

FILLER = "plain,row\n" * 5000


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *(("修复", name) for name in ("utf-8", "utf-16", "utf-16-be", "utf-32")),
        ("Ã©", "utf-8-sig"),
    ],
)
def test_rare_letters_among_ascii_survive(tmp_path, text, encoding):
    (tmp_path / "t").write_bytes((FILLER + text).encode(encoding))
    assert read_text(tmp_path / "t") == FILLER + text


@pytest.mark.parametrize(
    ("stray", "read"), [(b"na\xefve", "na�ve"), ("Баг".encode("cp1251"), "���")]
)
def test_other_bytes_show_as_lost_and_garble_nothing(tmp_path, stray, read):
    (tmp_path / "t").write_bytes("Café 修复 ".encode() + stray)
    assert read_text(tmp_path / "t") == f"Café 修复 {read}"


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_a_packed_file_is_read_up_to_the_limit(tmp_path, monkeypatch, suffix, module):
    (path := tmp_path / f"t.csv.{suffix}").write_bytes(module.compress(FILLER.encode()))
    assert (unpacked(path)[0].name.name, read_text(path)) == ("t.csv", FILLER)
    monkeypatch.setattr(inputs, "MAX_UNPACKED_BYTES", len(FILLER) - 1)
    with pytest.raises(InputError, match="unpacked, holds more than the limit"):
        unpacked(path)


def test_a_zip_gives_its_files_without_the_systems_own(tmp_path, monkeypatch):
    with zipfile.ZipFile(path := tmp_path / "t.zip", "w") as archive:
        for name in ("x/", "x/b.json", "x/a.json", "__MACOSX/x/._a.json", "x/.DS_Store"):
            archive.writestr(name, name)
    assert [str(member) for member in unpacked(path)] == [f"{path}/x/a.json", f"{path}/x/b.json"]
    with pytest.raises(InputError, match="holds 2 files, not one"):
        read_text(path)
    monkeypatch.setattr(inputs, "MAX_UNPACKED_BYTES", 10)
    with pytest.raises(InputError, match="more than the limit"):
        unpacked(path)


def test_an_archive_in_an_archive_is_named_as_such(tmp_path):
    (tmp_path / "t.csv").write_text(FILLER)
    with tarfile.open(tmp_path / "t.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "t.csv")
    with pytest.raises(InputError, match="Unpack it first"):
        read_text(tmp_path / "t.tar.gz")

import json
import shlex
import shutil
from dataclasses import asdict

import frictionless
import pandas as pd
import pytest

import labeling
import miner
from fixtures.story import Story
from labeling.datasets.files import OUR_NAMES, PUBLISHED_COLUMNS
from labeling.datasets.levels import LEVELS
from labeling.datasets.meanings import meaning
from miner.common.tables import read_table

CART = "class Cart {\n\tint total() {\n\t\treturn %d;\n\t}\n}\n"
EXPORTS = [
    "--labels heuristic,affected,traced --text --no-require-key --keywords 'fix,it mends'",
    "--release 1.10 --preset yatish --layout yatish",
    "--level method --format parquet --text",
    "--level line --text",
    "--level commit --backports --text",
    "--level commit --format parquet --known-by 2021-01-01",
]


@pytest.fixture(scope="module")
def mined(tmp_path_factory):
    story = Story(tmp_path_factory.mktemp("home"))
    story.commit("Start", {"Cart.java": CART % 0, "till.py": "def pay():\n    pass\n"})
    story.release("1.9")
    story.commit("Discounts\n\nSigned-off-by: Ann Lee <ann@example.org>", {"Cart.java": CART % 1})
    story.release("1.10")
    story.issue(1, "1.10")
    story.commit("Fix P-1", {"Cart.java": CART % 2})
    story.follow_up()
    story.fetch(metrics=["process", "code", "blame"])
    return story


@pytest.fixture(scope="module")
def package(mined, cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    for options in EXPORTS:
        done = cli("labeling", "export", *shlex.split(options), "--db", mined.db, "--out", folder)
        assert done.exit_code == 0, done.stderr
    return folder


def described(folder):
    return json.loads((folder / "datapackage.json").read_text("utf-8"))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_every_column_has_a_meaning():
    """If this fails, declare the new one in labeling/datasets/meanings.py."""
    published = [OUR_NAMES.get(name, name) for name in PUBLISHED_COLUMNS]
    for level, columns in [*LEVELS.items(), ("file", published)]:
        assert all(meaning(level, column).description for column in columns)


def test_frictionless_accepts_the_package_until_a_cell_changes(package, tmp_path):
    report = frictionless.validate(package / "datapackage.json")
    assert report.flatten(["type", "note"]) == []
    assert len(report.tasks) == len(contents(package)) - 1 == 8
    damaged = shutil.copytree(package, tmp_path / "damaged") / "p-1.9.csv"
    damaged.write_text(damaged.read_text().replace("Cart", "Cort"))
    assert not frictionless.validate(damaged.with_name("datapackage.json")).valid


def test_package_says_where_it_came_from(package, mined):
    first, *_ = described(package)["provenance"]
    [project] = first["projects"]
    assert project["head"] == mined.git("rev-parse", "main").strip()
    assert project["tags"] == {"1.9": mined.hash(1), "1.10": mined.hash(2)}
    assert (project["repository"], project["issues"]["sources"]) == ("repo.git", ["issues.jsonl"])
    assert project["issues"]["date"].startswith("2022-01-03")
    assert first["rules"].keys() == asdict(labeling.Rules()).keys()
    assert (first["rules"]["require_key"], first["files"]) == (False, ["p-1.9.csv"])
    fields = described(package)["resources"][0]["schema"]["fields"]
    kinds = {field["name"]: (field["type"], field["role"]) for field in fields}
    assert kinds["release"] == ("string", "identifier")
    assert kinds["owner_experience"] == ("number", "metric")
    assert kinds["traced_bugs"] == ("integer", "label")
    for secret in (mined.folder.name, "Ann Lee", "ann@"):
        assert secret.encode() not in b"".join(contents(package).values())


def test_stranger_rebuilds_every_file(package, mined, cli, tmp_path, monkeypatch):
    miner.share(tmp_path / "shared.db", mined.db)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("DEFECTLAB_NO_CACHE", "1")
    for export in described(package)["provenance"]:
        cli(*shlex.split(export["command"]), "--db", "shared.db", "--out", "again")
    assert contents(tmp_path / "again") == contents(package)


def test_hash_of_the_issues_follows_them(story, tmp_path):
    story.issue(1)
    story.commit("P-1", add=["A.java"])
    story.release("1.0")
    hashes = []
    for title in ("It breaks", "It leaks", "It breaks"):
        story.issues[0]["fields"]["summary"] = title
        story.fetch()
        labeling.export_package(tmp_path / "out", story.db)
        [export] = described(tmp_path / "out")["provenance"]
        hashes.append(export["projects"][0]["issues"]["sha256"])
    assert hashes[0] == hashes[2] != hashes[1]


def test_parquet_keeps_types_and_texts(package, mined):
    ours = labeling.export(mined.db, releases=["1.10"], level="method", text=True)
    saved = pd.read_parquet(package / "p-1.10-methods.parquet")
    pd.testing.assert_frame_equal(saved, ours)
    assert saved.loc[0, ["release", "text"]].tolist() == ["1.10", (CART % 1)[13:-3]]


def test_parquet_is_read_as_its_csv_is(mined, tmp_path):
    tables = []
    for form in ("csv", "parquet"):
        labeling.export_package(tmp_path, mined.db, form=form, text=True)
        tables.append(read_table(tmp_path / f"p-1.10.{form}", lambda names: "path" in names, ""))
    assert (tables[0].header, tables[0].rows) == (tables[1].header, tables[1].rows)
    (cut := tmp_path / "cut.parquet").write_bytes((tmp_path / "p-1.10.parquet").read_bytes()[:-99])
    with pytest.raises(miner.DefectlabError, match="cut short"):
        read_table(cut, lambda names: True, "")


def test_what_the_user_wrote_is_kept(mined, cli, tmp_path):
    command = "labeling", "export", "--db", mined.db, "--out", tmp_path, "--format", "parquet"
    descriptor = tmp_path / "datapackage.json"
    descriptor.write_text('{"resources": []}')
    assert "left as it is" in cli(*command).stderr
    descriptor.unlink()
    cli(*command)
    descriptor.write_text(json.dumps(described(tmp_path) | {"title": "Ours"}))
    assert cli(*command).exit_code == 0
    assert described(tmp_path)["title"] == "Ours"
    (tmp_path / "p-1.9.parquet").write_text("Mine")
    assert "left as it is" in cli(*command).stderr
    assert "no longer in the package" in cli(*command, "--release", "1.10").stderr
    assert (tmp_path / "p-1.9.parquet").read_text() == "Mine"

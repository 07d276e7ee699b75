"""Every hazard, inducing commit and defective line that the simulation scripts is found."""

import json
from dataclasses import replace

import pytest

import labeling
import miner
from fixtures.simulation import KEY, simulate


@pytest.fixture(scope="module")
def mined(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    project = simulate(folder, commits=150, issues=90, files=30, releases=2, scripted=True)
    miner.fetch(KEY, folder / "db", repo=project.repo, issues=project.issues_file)
    return project, folder / "db"


def records(frame, *columns):
    return set(frame[list(columns)].itertuples(index=False, name=None))


def labels(mined, rules=None):
    files = labeling.export(mined[1], releases=list(mined[0].files), rules=rules)
    return records(files, "release", "path", "heuristic_bugs", "affected_bugs")


def test_labels_are_the_planted_ones(mined):
    assert labels(mined) == set(mined[0].labels())


@pytest.mark.parametrize(
    "change",
    [
        *({name: True} for name in ("count_mentions", "count_reverted", "count_redone")),
        *({name: True} for name in ("count_cosmetic", "keep_auxiliary", "keep_tests")),
        *({name: False} for name in ("follow_subtasks", "follow_duplicates", "count_done")),
        *({"every_language": False}, {"max_files": 0}, {"commits": "default-branch"}),
    ],
    ids=lambda change: next(iter(change)),
)
def test_each_rule_meets_its_hazard(mined, change):
    assert labels(mined, replace(labeling.Rules(), **change)) != set(mined[0].labels())


def test_releases_have_the_planted_tags_commits_and_dates(mined, rows):
    project, db = mined
    found = {n: tuple(r) for n, *r in rows(db, "select name, tag, commit_hash, date from releases")}
    assert project.planted.releases.items() <= found.items()
    assert found.keys().isdisjoint(project.planted.unmatched)
    assert set(rows(db, "select name from releases where studied")) == {
        (name,) for name in ("0.5.0", *project.files)
    }


def test_people_are_counted_once_and_all_java_is_measured(mined):
    files = labeling.export(mined[1]).set_index(["release", "path"])
    planted = mined[0].planted.developers
    assert files.loc[list(planted), "distinct_developers"].to_dict() == planted
    assert files.query("path.str.endswith('.java')")["CountDeclMethod"].notna().all()


def test_export_of_the_newest_issues_leaves_the_first_release_incomplete(mined, tmp_path):
    project = mined[0]
    newest = [i for i in project.issues[:90] if i["fields"]["created"] > "2015-10"]
    (tmp_path / "newest.json").write_text(json.dumps(newest))
    sources = {"repo": project.repo, "issues": tmp_path / "newest.json", "metrics": "process"}
    miner.fetch(KEY, tmp_path / "db", **sources)
    assert labeling.export(tmp_path / "db", releases=["1.0.0"])["incomplete"].all()
    assert not labeling.export(mined[1], releases=["1.0.0"])["incomplete"].any()


def test_inducing_commits_are_found_and_no_others(mined):
    planted = mined[0].planted.inducing
    found = records(labeling.trace(mined[1]), "fix_commit", "inducing_commit")
    assert len(planted) == 6
    assert {pair for pair in found if pair[0] in planted} == set(planted.items())


def test_lines_of_each_fix_are_found(mined):
    planted = mined[0].planted
    found = records(labeling.trace_lines(mined[1]), "fix_commit", "path", "line")
    assert len(planted.fix_lines) == 4
    assert {line for line in found if line[0] in planted.inducing} == planted.fix_lines


def test_defective_lines_are_found_in_every_release_that_held_them(mined):
    project, db = mined
    planted = project.planted.defective_lines
    lines = labeling.export(db, level="line", labels="traced")
    found = records(lines, "release", "path", "line", "issue")
    assert len(planted) == 7
    assert {line for line in found if line[3] in {line[3] for line in planted}} == planted
    files = labeling.export(db, labels="traced").query("traced_bugs > 0")
    assert {line[:2] for line in planted} <= records(files, "release", "path")

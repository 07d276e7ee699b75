from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

import miner
from miner.common.errors import InputError
from miner.git.repository import Tag
from miner.project import Project
from miner.versions.matching import match_releases
from miner.versions.names import parse


def tag(name, year=2020):
    when = int(datetime(year, 6, 1, tzinfo=UTC).timestamp())
    return Tag(name, f"commit of {name}", when, when)


def matched(versions, tags, project=None):
    dates = versions if isinstance(versions, dict) else dict.fromkeys(versions)
    tags = [tag(name) if isinstance(name, str) else name for name in tags]
    releases, _ = match_releases(project or Project(key="P"), dates, tags)
    return {release.name: release.tag for release in releases}


def test_lucene_resolves_to_apache_and_its_tags_match():
    lucene = Project.named("LUCENE")
    assert (lucene.jira, lucene.github) == ("https://issues.apache.org/jira", "apache/lucene")
    assert lucene.repo == "https://github.com/apache/lucene.git"
    expected = {
        "2.3": "releases/lucene/2.3.0",
        "4.0-ALPHA": "releases/lucene-solr/4.0.0-alpha",
        "4.0": "releases/lucene-solr/4.0.0",
        "9.7": "releases/lucene/9.7.0",
    }
    others = ["releases/solr/2.3.0", "history/branches/lucene-solr/branch_4_0", "grafts/lucene-2"]
    assert matched(list(expected), [*others, *expected.values()], lucene) == expected


@pytest.mark.parametrize(
    ("version", "name"),
    [("2.3", "lucene_2_3_0"), ("1.9", "lucene_1_9_final"), ("1.6-beta-1", "GROOVY_1_6_BETA_1"),
     ("4.3 Final", "rel/v4.3"), ("4.0 RC2", "activemq-4.0-RC2"), ("1.2", "log4j-1.2"),
     ("1.3.0-beta1", "wicket-1.3.0-incubating-beta-1"), ("v2.0", "2-0-0"), ("Release 5", "r5.0"),
     ("1.7.0.preview1", "1.7.0.preview1"), ("10.5.1.1", "10.5.1.1"), ("3.1", "v3.1.0.RELEASE")],
)  # fmt: skip
def test_any_prefix_and_separator(version, name):
    assert matched([version, "0.1"], [name, "0.1"])[version] == name


def test_near_misses_do_not_match():
    tags = ["0.1", "1.1", "1.0-rc1", "lucene_2_4_back_compat_tests_20090123", "x-5.x", "core-1.4.3"]
    assert matched(["0.1", "1.10", "1.0", "2.4", "5.x", "core 1.4.3"], tags) == {"0.1": "0.1"}


def test_two_tags_for_one_version_take_the_commoner_prefix():
    tags = ["app-1.0", "app-1.1", "app-parent-1.1", "app-parent-1.2"]
    assert matched(["1.0", "1.1"], tags) == {"1.0": "app-1.0", "1.1": "app-1.1"}


def test_two_tags_with_equally_common_prefixes_take_the_nearer_date():
    tags = [tag("a-1.0", 2018), tag("b-1.0", 2015), tag("c-1.0", 2011)]
    assert matched({"1.0": date(2015, 7, 1)}, tags) == {"1.0": "b-1.0"}


def test_first_final_release_of_each_line_is_studied():
    names = ["1.0-beta1", "1.0", "1.0.1", "1.1.1", "1.1.2", "1.10", "2.0-rc1"]
    releases, _ = match_releases(Project(key="P"), dict.fromkeys(names), list(map(tag, names)))
    studied = {release.name: release.previous for release in releases if release.studied}
    assert studied == {"1.0": None, "1.1.1": "1.0", "1.10": "1.1.1"}


def test_user_maps_and_unmaps_versions():
    project = Project(key="P", tags={"Apollo": "first", "2.0": "", "core 1.0.1": "1.0"})
    found = matched(["Apollo", "1.0", "2.0", "core 1.0.1"], ["first", "1.0", "2.0"], project)
    assert found == {"1.0": "1.0", "Apollo": "first"}
    with pytest.raises(InputError, match="no tag first"):
        matched(["Apollo"], ["1.0"], Project(key="P", tags={"Apollo": "first"}))


def test_tag_made_again_years_later_takes_its_commits_date():
    retagged = tag("1.0", 2012)
    retagged = Tag("1.0", "c", tag("", 2016).tagged, retagged.committed)
    [release], _ = match_releases(Project(key="P"), {"1.0": None}, [retagged])
    assert release.date == "2012-06-01"


def test_undated_release_cannot_be_younger_than_its_own_patch(story):
    story.issue(1)
    story.commit("P-1", add=["A.java"])
    story.branch("tagged")
    story.commit("Patch", edit=["A.java"], day=20)
    story.release("1.0.1")
    story.commit("Move to another host", add=["Stray.java"], on="tagged", day=300)
    story.release("1.0", on="tagged", dated=False)
    story.fetch()
    listed = miner.releases(story.db).set_index("version")
    assert listed.loc["1.0", ["date", "strays"]].tolist() == ["2020-01-02", 1]


@given(
    st.lists(st.integers(0, 30), min_size=2, max_size=4),
    st.sampled_from("._-"),
    st.sampled_from(["", "v", "rel/app-", "APP_"]),
)
def test_spelling_does_not_change_a_version(numbers, separator, prefix):
    plain = ".".join(map(str, numbers))
    assert parse(prefix + plain.replace(".", separator))[1] == parse(f"{plain}.0")[1]


def test_tags_are_the_releases_when_the_tracker_names_no_version(story, caplog):
    story.issue(1)
    story.commit("Start", add=["A.java"])
    story.tag("app_1_0")
    story.tag("nightly")
    story.commit("Fix P-1", edit=["A.java"])
    story.fetch()
    assert story.defective("1.0", "heuristic") == {"A.java": 1}
    assert miner.releases(story.db)["state"].tolist() == ["studied", "no version"]
    assert "the tracker does not know" in caplog.text

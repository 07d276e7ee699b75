import pytest

import miner
from miner.common.errors import InputError
from miner.project import Project


def tags_of(releases):
    return " ".join(release.tag for release in releases.values())


def test_lucene_resolves_to_apache_and_its_tags_match(found):
    lucene = Project.named("LUCENE")
    assert (lucene.jira, lucene.github) == ("https://issues.apache.org/jira", "apache/lucene")
    own = (
        "releases/lucene/2.3.0 releases/lucene-solr/4.0.0-alpha releases/lucene-solr/4.0.0 "
        "releases/lucene/9.7.0"
    )
    others = "releases/solr/2.3.0 history/branches/lucene-solr/branch_4_0 grafts/lucene-2"
    assert tags_of(found("2.3, 4.0-ALPHA, 4.0, 9.7", f"{others} {own}", lucene)) == own


@pytest.mark.parametrize(
    ("versions", "tags", "expected"),
    [
        # Near misses
        ("0.1, 1.10, 1.0, 2.4, 5.x, core 1.4.3", "0.1 1.0-b1 p_2_4_tests x-5.x core-1.4.3", "0.1"),
        # Two tags for one version
        ("1.0, 1.1", "app-1.0 app-1.1 app-parent-1.1", "app-1.0 app-1.1"),
        ("1.0@200", "rel/1.0@1 v1.0@190 r1.0@300", "v1.0"),
        ("core 1.0, core 1.1", "v1.0 v1.1 core-1.0 core-1.1", "core-1.0 core-1.1"),
        # Another module's tags
        ("1.0, 1.1, 2.0", "release-1.0 release-1.1 storage-release-2.0", "release-1.0 release-1.1"),
        ("1.0, 1.1@9, 1.2@10", "p-1.0 p-cli-1.1@9 p-cli-1.2@10", "p-1.0"),
        ("1.0@1, 1.1@3, 2.0@no", "v1.0 ui/v1.0 v1.1 ui/v1.1 ui/v2.0", "v1.0 v1.1"),
        ("1.0, 1.1, 1.2, 1.3", "app-1.0 sdk/1.2 app-1.1 app-1.4 sdk/1.3",
         "app-1.0 app-1.1 app-1.4"),
        ("2.0", "v1.0 tax-2.0", "v1.0"),
        ("1.0, 2.0, 2.1", "v1.0 storage-release-2.0 storage-release-2.1", "v1.0"),
        ("1.0, 2.0, 2.1, 2.2", "v1.0 tax/v2.0 tax/v2.1 tax/v2.2", "v1.0"),
        # The product's other names
        ("1.0, 2.0, 2.1", "v1.0 shop-2.0 shop-2.1", "v1.0 shop-2.0 shop-2.1"),
        ("1.0, 1.1, 2.0, 2.1", "ex-1.0 ex-1.1 new-2.0 new-2.1", "ex-1.0 ex-1.1 new-2.0 new-2.1"),
        ("1.0@no", "acme-1.0", "acme-1.0"),
        # Packages
        ("", "@a/web@3.0.0@1 @a/api@1.0.0@1 @a/web@3.0.1 @a/api@1.1.0 @a/api@1.2.0",
         "@a/api@1.0.0 @a/api@1.1.0 @a/api@1.2.0"),
        ("", "tax-1.0 web-3.0 web-3.1 tax-1.1 tax-1.2", "tax-1.0 tax-1.1 tax-1.2"),
        ("", "web-3.0 web-3.1 tax-1.0 tax-1.1 tax-1.2", "tax-1.0 tax-1.1 tax-1.2"),
        ("", "auth2@2.0 auth1@1.0 auth2@2.1 auth1@1.1 auth2@2.2", "auth2@2.0 auth2@2.1 auth2@2.2"),
        ("", "@a/tax@0.1 @a/tax@0.2 @a/web@1.0 @a/web@1.1 @a/web@1.2",
         "@a/web@1.0 @a/web@1.1 @a/web@1.2"),
        # Builds
        ("1.0, 1.1", "v1.0 v1.0+2 v1.1+1 v1.1+2", "v1.0 v1.1+2"),
        # Another era
        ("1.0@1, 3.0@30", "v1.0@1 v3.0@1500", "v1.0"),
        ("1.0@1500, 1.1@1600", "v1.0@1 v1.1@1600", "v1.1"),
        ("1.0, 3.0@no", "v3.0@1 v4.0@2 v1.0@1500", "v1.0"),
        ("1.0@1500, 1.1@1500, 1.2@100", "v1.0@1 v1.1@50 v1.2@100", "v1.0 v1.1 v1.2"),
        # Candidates
        ("1.0@9", "v1.0-beta3 v1.0-rc2 v1.0-RC10", "v1.0-RC10"),
        ("1.0, 1.1", "v1.0-rc1@1 v1.1@500 v1.0@500", "v1.0-rc1 v1.1"),
        ("1.0@9", "v1.0-rc1 v1.0 v1.0-rc2", "v1.0"),
        ("1.0, 1.1, 1.2, 1.3", "v1.0 v1.1-rc1 v1.2 v1.3-rc1", "v1.0 v1.1-rc1 v1.2"),
        ("1.0, 1.1@no, 1.2", "v1.0 v1.1-rc1 v1.2", "v1.0 v1.2"),
        ("", "1.0-rc1 1.0-rc2 1.1-rc1", "1.0-rc1 1.0-rc2 1.1-rc1"),
        # Tags that no issue names
        ("1.0.1@9, 1.1.1@90", "v1.0@1 v1.0.1@9 v1.1@50 v1.1.1@90", "v1.0.1 v1.1 v1.1.1"),
        ("1.0.1, 1.2", "v1.0 v1.0.1 v1.1 v1.1.1 v1.2 v20200104 2020.1.5", "v1.0 v1.0.1 v1.1 v1.2"),
    ],
)  # fmt: skip
def test_which_tags_are_releases(found, versions, tags, expected):
    assert tags_of(found(versions, tags)) == expected


def test_names_of_two_folders_are_two_packages(story, found):
    story.commit("Start", add=["packages/tax/A.java", "packages/web/B.java"])
    assert (
        tags_of(found("", "tax-1.0 tax-1.1 web-2.0 web-2.1 web-2.2")) == "web-2.0 web-2.1 web-2.2"
    )


@pytest.mark.parametrize(
    ("settings", "expected"), [({}, "v2.0 v2.1"), ({"tag_prefixes": "tax/v"}, "tax/v1.0 tax/v1.1")]
)
def test_one_package_is_studied_though_the_repository_is_named_after_another(
    found, settings, expected
):
    project = Project(key="P", repo="shop-web")
    tags = "v2.0 web/v0.1 tax/v1.0 v2.1 web/v0.2 tax/v1.1"
    assert tags_of(found("", tags, project, **settings)) == expected


@pytest.mark.parametrize(
    ("tags", "studied"),
    [
        ("20 21.0 20.1 22.0 21.1 22.1", "20 21.0 22.0"),
        ("9.5.0 9.6.0 9.5.1 10.0 11.0 10.1 12.0 11.1", "9.5.0 9.6.0 10.0 11.0 12.0"),
        ("1.0 1.1 2.0 2.1 3.0 2.2 3.1", "1.0 1.1 2.0 2.1 2.2 3.0 3.1"),
        ("1.0 2.0 1.1 1.1.1 3.0 2.1 2.1.1", "1.0 1.1 2.0 2.1 3.0"),
    ],
)
def test_second_number_is_a_patch_where_majors_are_kept_up_side_by_side(found, tags, studied):
    assert [name for name, r in found("", tags).items() if r.studied] == studied.split()


def test_last_candidate_is_one_release_under_the_final_name(found):
    releases = found("1.0-rc1, 1.0-rc2, 1.0@9", "1.0-rc1 1.0-rc2")
    assert [(r.name, r.studied) for r in releases.values()] == [("1.0-rc1", False), ("1.0", True)]


def test_first_final_release_of_each_line_is_studied_up_to_the_issues_end(found):
    tags = "p_1_0_beta1 p_1_0_final p_1_0_1 p_1_1_1 p_1_1_2 p_1_10 p_2_0_rc1 p_3_0@99"
    releases = found("1.0-beta1, 1.0.1, 1.1.2, 1.10, 2.0-rc1", tags, end="2020-02-01T00:00:00Z")
    studied = {release.name: release.previous for release in releases.values() if release.studied}
    assert studied == {"1.0": None, "1.1.1": "1.0", "1.10": "1.1.1"}


def test_tag_that_jiras_whole_list_lacks_does_not_displace_a_release(found):
    assert list(found("1.2.1", "1.1 1.2 1.2.1", jira="http://127.0.0.1:1")) == ["1.1", "1.2.1"]


def test_tag_that_no_issue_names_can_be_asked_for(found):
    assert found("1.0", "1.0 1.0.1 1.0.2", releases="1.0.2")["1.0.2"].studied


def test_user_maps_and_unmaps_versions(found):
    project = Project(key="P", tags={"Apollo": "first", "2.0": "", "core 1.0.1": "1.0"})
    releases = found("Apollo, 1.0, 2.0, core 1.0.1", "first 1.0 2.0", project)
    assert {name: r.tag for name, r in releases.items()} == {"1.0": "1.0", "Apollo": "first"}


def test_commits_stand_for_tags(story):
    story.issue(1, "1.0")
    first = story.commit("Start", add=["A.java"])
    story.commit("Fix P-1", edit=["A.java"])
    with pytest.raises(InputError, match="No tag matches a version such as"):
        story.fetch(issues=story.folder / "never read")
    with pytest.raises(InputError, match="no tag abcdef1, nor one such commit"):
        story.fetch('tags = { "1.0" = "abcdef1" }')
    story.fetch(f'tags = {{ "1.0" = "{story.hash(first)[:8]}" }}')
    assert story.defective("1.0") == {"A.java": 1}


@pytest.mark.parametrize("tags", ["", "nightly", "1.0-beta1"])
def test_git_alone_needs_no_release(story, found, tags):
    story.commit("Start", add=["A.java"])
    assert not any(release.studied for release in found("", tags, issues="none").values())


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

import miner


def status(story, **options):
    story.fetch(**options)
    found = miner.status(story.db)
    assert found["check"].is_unique
    assert found["remedy"].astype(bool).equals(found["problem"])
    return found.query("problem").set_index("check")


def healthy(story):
    story.commit("Start", add=["A.java", "B.java", *(f"F{n}.java" for n in range(31))])
    story.release("1.0")
    for number in (1, 2, 3):
        story.issue(number, "1.0")
        story.commit(f"Fix P-{number}", edit=["A.java"])


def fixed(story, number, *versions, files=("A.java",)):
    story.issue(number, *versions)
    story.commit(f"P-{number}", dict.fromkeys(files, f"x = {number};\n"))


def test_healthy_project_has_no_problem(story):
    healthy(story)
    story.issue(4, "1.0")
    story.issue(5, kind="Sub-task", parent=4)
    story.commit("P-5", edit=["A.java"])
    fixed(story, 6, "1.0", files=["README.md"])
    story.follow_up()
    assert status(story).empty


def test_each_planted_problem_is_found_once_and_ranked(story):
    healthy(story)
    fixed(story, 4, "core 1.0.1", files=["A.java", "B.java", "F0.java"])
    fixed(story, 5, "0.9", files=["A.java", "B.java"])
    fixed(story, 6, files=["A.java", "B.java", "F0.java", "F1.java"])
    fixed(story, 7, "1.0", files=["tax.zzz"])
    fixed(story, 8, "1.0", files=[f"F{n}.java" for n in range(31)])
    for number in range(10, 15):
        story.issue(number)
    story.commit("Fix P-50 and P-51", edit=["A.java"], by="Ann Beth Lee <b@example.org>")
    story.tag("plugin-2.1")
    story.branch("tagged", 1)
    story.commit("Stray", edit=["A.java"], on="tagged", day=31)
    story.tag("1.0", on="tagged")
    story.issue(15, kind="Task")
    found = status(story)
    expected = {
        "oversized fixes": (31, "for P-8, 31 files"),
        "link rate": (8, "8 of 13 (62%) fixed bugs are cited"),
        "affected versions": (4, "5 of 13 (38%) fixed bugs list a version that matches a tag; 6"),
        "component versions": (3, "1 (core 1.0.1 ×1)"),
        "follow-up": (3, "do not cover for six months: 1 (1.0)"),
        "issue coverage": (2, "2 of 10 (20%) cited keys"),
        "unmatched versions": (2, "1 (0.9 ×1)"),
        "unknown source": (1, "1 (.zzz ×1). Bugs: 1 (P-7)"),
        "tag date": (1, "1.0 ends on 2020-02-01, in commits that are left out: 1"),
        "unmatched tags": (0, "1 (plugin-2.1)"),
        "separate identities": (0, "Ann Beth Lee <b@example.org> and Ann Lee <ann@example.org>"),
    }
    assert list(found["labels"].items()) == [(check, n) for check, (n, _) in expected.items()]
    for check, (_, words) in expected.items():
        assert words in found["finding"][check]


def test_labelings_that_find_nothing_are_named(story):
    story.commit("Start", add=["A.java", "B.java"])
    story.release("1.0")
    fixed(story, 1, "1.0")
    story.release("1.1")
    story.commit("Work", edit=["B.java"])
    story.release("1.1.1")
    fixed(story, 2, "1.1.1", files=["A.java", "B.java"])
    story.follow_up()
    found = status(story)
    assert found["labels"].to_dict() == {
        "unstudied versions": 2,
        "empty heuristic": 1,
        "unlisted releases": 1,
    }
    assert "after them: 2 (1.0; 1.1)" in found["finding"]["empty heuristic"]


def test_product_that_is_taken_for_a_sample_is_named(story):
    story.commit("Sample", add=["demo/D.java"])
    healthy(story)
    fixed(story, 4, "1.0", files=["demo/D.java"])
    assert "1 of 4 (25%)" in status(story)["finding"]["auxiliary files"]


def test_git_alone_says_what_needs_issues(story):
    story.issue(1)
    story.commit("Start", add=["A.java"])
    assert list(status(story, issues="none").index) == ["unmatched tags"]


def test_a_healthy_project_without_issues_has_no_warning_and_no_problem(story, caplog):
    story.commit("Start", {f"A{n}.java": f"class A{n} {{}}\n" for n in range(12)}, add=["ci.sh"])
    story.release("1.0")
    story.follow_up()
    story.release("1.1")
    assert status(story, issues="none", metrics="code").empty
    assert [record for record in caplog.records if record.levelname == "WARNING"] == []


def test_studied_releases_are_listed_first(story):
    healthy(story)
    story.release("1.0.1")
    story.commit("Work", edit=["A.java"])
    story.release("1.1")
    story.fetch()
    assert miner.releases(story.db)["version"].tolist() == ["1.0", "1.1", "1.0.1"]

import miner


def problems(story):
    story.fetch()
    found = miner.status(story.db).query("problem")
    assert found["remedy"].all()
    return dict(zip(found["check"], found["finding"], strict=True))


def healthy(story):
    story.commit("Start", add=["A.java"])
    story.release("1.0")
    for number in (1, 2, 3):
        story.issue(number, "1.0")
        story.commit(f"Fix P-{number}", edit=["A.java"])


def test_healthy_project_has_no_problem(story):
    healthy(story)
    story.follow_up()
    assert problems(story) == {}


def test_each_planted_problem_is_found(story):
    healthy(story)
    story.issue(4, "core 1.0.1")
    story.issue(5, "0.9")
    story.issue(6)
    story.commit(
        "Fix P-1, P-50 and P-51",
        add=[f"F{n}.java" for n in range(51)],
        by="Ann B. Lee <b@example.org>",
    )
    story.tag("2.0")
    story.branch("tagged", 1)
    story.commit("Stray", edit=["A.java"], on="tagged", day=31)
    story.tag("1.0", on="tagged")
    found = problems(story)
    expected = {
        "link rate": "3 of 6 (50%) fixed bugs are cited",
        "issue coverage": "2 of 5 (40%) cited keys",
        "affected versions": "3 of 6 (50%) fixed bugs list a version that matches a tag; 1 list",
        "unmatched versions": "1 (0.9 ×1)",
        "component versions": "1 (core 1.0.1 ×1)",
        "unmatched tags": "Like releases: 1 (2.0)",
        "tag date": "1.0 ends on 2020-02-01, 30 days after 1.0 was released. Commits left out: 1.",
        "follow-up": "The issues end on 2020-01-05 and the commits on 2020-01-06.",
        "oversized fixes": "for P-1, 51 files",
        "separate identities": "Ann B. Lee <b@example.org> and Ann Lee <ann@example.org>",
    }
    assert found.keys() == expected.keys()
    for check, words in expected.items():
        assert words in found[check]

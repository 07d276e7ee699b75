"""Each story plants one inducing commit among later ones that blame or recency would name."""

import pytest

import labeling
from miner.common.errors import InputError

METHOD = """\
class Queue {
    int take(int wanted) {
        lock.acquire();
        int count = Math.min(wanted, size);
        size -= count;
        lock.release();
        return count;
    }

    int capacity() {
        return slots.length;
    }
}
"""
SOUND, FAULTY = "Math.min(wanted, size)", "Math.max(wanted, size)"


def change(story, message, old, new, path="Queue.java", **how):
    text = story.text(path, how.get("on", "main"))
    assert old in text
    story.today += 20
    return story.commit(message, {path: text.replace(old, new)}, **how)


@pytest.fixture
def story(story):
    story.commit("Start", {"Queue.java": METHOD}, add=["Other.java"])
    story.release("1.0")
    return story


def traced(story, **options):
    story.fetch()
    return labeling.trace(story.db, **options)["inducing_commit"].tolist()


def fix(story, old, new, message="P-1", **how):
    story.today += 1
    story.issue(1)
    return change(story, message, old, new, **how)


def test_cosmetic_edits_and_renames_are_seen_through(story):
    inducing = change(story, "Take more", SOUND, FAULTY)
    change(story, "Indent", "    ", "\t")
    change(story, "Explain", "size);", "size); // at most what is there")
    story.commit("Rename", rename={"Queue.java": "Line.java"})
    fixing = fix(story, FAULTY, SOUND, path="Line.java")
    story.fetch()
    assert labeling.trace(story.db).to_numpy().tolist() == [
        ["P", "P-1", story.hash(fixing), story.hash(inducing)]
    ]
    assert labeling.trace_lines(story.db).to_numpy().tolist() == [
        [story.hash(fixing), "Line.java", 4]
    ]


def test_code_is_followed_into_another_file(story):
    inducing = change(story, "Take more", SOUND, FAULTY)
    text = story.text("Queue.java")
    take = text[text.index("    int take") : text.index("    int capacity")]
    moved = {"Queue.java": text.replace(take, ""), "Other.java": story.text("Other.java") + take}
    story.commit("Move take", moved)
    fix(story, FAULTY, SOUND, path="Other.java")
    assert traced(story) == [story.hash(inducing)]


def test_a_fix_that_restores_a_line_finds_who_deleted_it(story):
    inducing = change(story, "Take quicker", "        lock.release();\n", "")
    change(story, "Count the spare slot", "slots.length", "slots.length + spare")
    fix(story, "        return count;", "        lock.release();\n        return count;")
    assert traced(story) == [story.hash(inducing)]
    assert labeling.trace_lines(story.db).empty
    best = labeling.trace_candidates(story.db).iloc[0]
    assert best["named"] and "deleted what the fix restores" in best["reasons"]


def test_a_fix_that_only_adds_finds_who_wrote_its_neighbours(story):
    added = "    int first() {\n        return queued[0].weight();\n    }\n\n"
    inducing = change(story, "Peek", "    int capacity", added + "    int capacity")
    change(story, "Count the spare slot", "slots.length", "slots.length + spare")
    guard = "        if (queued.length == 0) return -1;\n"
    fix(story, "        return queued", guard + "        return queued")
    assert traced(story) == [story.hash(inducing)]


@pytest.mark.parametrize("how", ["hash", "issue"])
def test_a_fix_that_names_its_cause_is_believed_unless_hidden(story, how):
    story.issue(7, kind="Task")
    named = story.commit("P-7 Ask for more than there is", edit=["Other.java"])
    blamed = change(story, "Take more", SOUND, FAULTY)
    cause = story.hash(named)[:9] if how == "hash" else "P-7"
    fix(story, FAULTY, SOUND, f"P-1 Take less\n\nThis regression was caused by {cause}.")
    assert traced(story)[0] == story.hash(named)
    assert traced(story, messages=False) == [story.hash(blamed)]


def test_what_was_written_after_the_report_did_not_bring_the_bug(story):
    inducing = change(story, "Take more", SOUND, FAULTY)
    story.today += 1
    story.issue(1)
    change(story, "Say what is asked for", "wanted", "asked")
    change(story, "P-1", "Math.max", "Math.min")
    assert traced(story) == [story.hash(inducing)]


def test_a_second_attempt_does_not_blame_the_first(story):
    inducing = change(story, "Take more", SOUND, FAULTY)
    first = fix(story, FAULTY, "wanted")
    second = change(story, "P-1 again", "= wanted", f"= {SOUND}")
    story.fetch()
    assert labeling.trace(story.db)[["fix_commit", "inducing_commit"]].to_numpy().tolist() == [
        [story.hash(commit), story.hash(inducing)] for commit in (first, second)
    ]


def test_a_backported_fix_names_the_copy_on_its_own_branch(story):
    story.branch("1.x")
    inducing = change(story, "Take more", SOUND, FAULTY)
    copy = story.pick(inducing, on="1.x")
    story.pick(fix(story, FAULTY, SOUND), on="1.x")
    story.release("1.0.1", on="1.x")
    assert traced(story) == [story.hash(inducing), story.hash(copy)]


def test_comments_imports_wrapped_lines_and_tests_are_not_the_fix(story):
    old = "import a.List;\n" + METHOD.replace("        size -=", "        // less\n        size -=")
    story.commit("Explain", {"Queue.java": old, "test/QueueTest.java": "int expected = 1;\n"})
    new = (
        old.replace("a.List", "b.List")
        .replace("// less", "// fewer")
        .replace("        lock.release();", "        if (held) {\n  lock.release();\n}")
        .replace("int wanted", "final int wanted")
        .replace("slots.length", "slots.length - 1")
    )
    story.issue(1)
    story.commit("P-1", {"Queue.java": new, "test/QueueTest.java": "int expected = 2;\n"})
    story.fetch()
    lines = labeling.trace_lines(story.db)
    assert [old.splitlines()[n - 1].strip() for n in lines["line"]] == ["return slots.length;"]


def test_indentation_is_the_fix_where_it_is_syntax(story):
    text = "def total(rows):\n    for row in rows:\n        add(row)\n        return result\n"
    inducing = story.commit("Add up", {"total.py": text})
    fix(story, "        return", "    return", path="total.py")
    assert traced(story) == [story.hash(inducing)]
    assert labeling.trace_lines(story.db)["line"].tolist() == [4]


def test_given_fixes_need_no_tracker_and_may_be_merges(story, cli, tmp_path):
    inducing = change(story, "Take more", SOUND, FAULTY)
    story.branch("topic")
    change(story, "Try", FAULTY, "wanted", on="topic")
    change(story, "Take less", "= wanted", f"= {SOUND}", on="topic")
    merge = story.commit("Merge", {"Queue.java": story.text("Queue.java", "topic")}, merge="topic")
    story.issue(1)
    story.fetch(issues="none")
    given = tmp_path / "fixes.csv"
    given.write_text(f"Fix commit;note\n{story.hash(merge)[:8].upper()};a\n{'0' * 40};b\n")
    done = cli("labeling", "trace", "--db", story.db, "--fixes", given)
    assert done.stdout.splitlines() == [
        "project,issue,fix_commit,inducing_commit",
        f"P,,{story.hash(merge)},{story.hash(inducing)}",
    ]
    assert "in no mined history: 1 (0000" in done.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("commit\nabcdef12\n", "a column fix_commit"),
        ("fix_commit\n", "no rows"),
        ("fix_commit\n1.2E+11\n", "line 2: '1.2e\\+11' is not a commit's hash"),
        ("fix_commit\nabcdef12\n", "No commit of"),
    ],
)
def test_faulty_fixes_are_refused(story, tmp_path, text, message):
    fix(story, SOUND, FAULTY)
    (tmp_path / "fixes.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        traced(story, fixes=tmp_path / "fixes.csv")


def test_results_follow_the_settings(story):
    change(story, "Take more", SOUND, FAULTY)
    story.issue(1, kind="Regression")
    story.issue(2)
    change(story, "P-1", FAULTY, SOUND)
    assert traced(story) == []
    story.fetch('bug_types = ["Regression"]')
    assert len(labeling.trace(story.db)) == 1

"""A later commit touches the faulty line without changing what it does. It is not the cause."""

import pytest

import labeling
from labeling.tracing.ranking import NO_SUSPECT, shipped

PYTHON = """\
def parse(record):
    fields = record['text'].split(',')
    {}return dict(enumerate(fields))
"""
JAVASCRIPT = """\
function parse(record) {{
  const fields = record.text.split(',')
  {}return Object.fromEntries(fields)
}}
"""
GO = """\
func Parse(record *Record) Row {{
\tfields := strings.Split(record.Text, ",")
\t{}return Row(fields)
}}
"""
JAVA = """\
class Parser {{
    Row parse(Record record) {{
        String[] flds = record.text().split(",");
        {}return new Row(flds);
    }}
}}
"""
FAULTS = {
    "a.py": (PYTHON, "fields = pad(fields, record['width'] + 1)\n    "),
    "a.js": (JAVASCRIPT, "pad(fields, record['width'] + 1)\n  "),
    "a.go": (GO, "fields = pad(fields, record.Width + 1)\n\t"),
    "b.js": (JAVASCRIPT, "var width = record.width + 1\n  "),
    "A.java": (JAVA, "flds = pad(flds, record.width() + 1);\n        "),
}


def formatted(text):
    return text.replace("'", '"')


def with_semicolons(text):
    return formatted(text).replace(")\n", ");\n")


def wrapped(text):
    return formatted(text).replace("pad(fields, ", "pad(\n        fields,\n        ")


def locked(text):
    return text.replace("\n    ", "\n        ").replace(":\n", ":\n    with record.lock:\n", 1)


def hinted(text):
    return text.replace("(record)", "(record: dict) -> dict").replace("ds = pad", "ds: list = pad")


def planted(story, path, tidy, *, ignored=False):
    """The cause, which release 1.1 is the first to hold. It is tidied before the fix."""
    template, fault = FAULTS[path]
    story.commit("Start", {path: template.format("")})
    story.release("1.0")
    cause = story.commit("Pad short records", {path: template.format(fault)})
    story.release("1.1")
    tidying = story.commit("Tidy", {path: tidy(story.text(path))})
    if ignored:
        story.write()
        story.commit("Hide it", {".git-blame-ignore-revs": f"# Tidy\n{story.hash(tidying)}\n"})
    story.today += 2
    story.issue(1)
    story.commit("P-1", {path: story.text(path).replace("+ 1", "- 1")})
    story.fetch()
    return story.hash(cause)


def holders(story):
    return labeling.export(story.db, labels="traced").query("traced_bugs > 0")["release"].tolist()


@pytest.mark.parametrize(
    ("path", "tidy"),
    [
        ("a.py", formatted),
        ("a.py", wrapped),
        ("a.py", locked),
        ("a.py", hinted),
        ("a.js", with_semicolons),
        ("b.js", lambda text: text.replace("var ", "const ")),
        ("a.go", lambda text: text.replace("record", "line")),
        ("A.java", lambda text: text.replace("flds", "fields")),
        ("A.java", lambda text: text.replace("record", "line")),
    ],
)
def test_blame_looks_through_it(story, path, tidy):
    cause = planted(story, path, tidy)
    assert labeling.trace(story.db)["inducing_commit"].tolist() == [cause]
    assert holders(story) == ["1.1"]


def test_an_ignored_commit_is_no_suspect_whatever_it_did(story):
    def reworded(text):
        return text.replace("pad(fields, record['width'] +", "padded(fields, width_of(record) +")

    cause = planted(story, "a.py", reworded, ignored=True)
    suspects = labeling.trace_candidates(story.db)["candidate"].tolist()
    assert suspects[0] == cause
    assert story.hash(3) not in suspects


def test_one_name_put_for_another_is_no_rename(story):
    text = "def gap(low, high):\n    span = min(low, high)\n    return span - min(low, 0)\n"
    story.commit("Start", {"a.py": text})
    cause = story.commit("Widen", {"a.py": text.replace("min", "max")})
    story.issue(1)
    story.commit("P-1", {"a.py": text.replace("min(low, high)", "abs(low - high)")})
    story.release("1.0")
    story.fetch()
    assert story.hash(cause) in labeling.trace_candidates(story.db)["candidate"].tolist()


def test_a_file_keeps_its_past_in_a_new_language(story):
    template, fault = FAULTS["A.java"]
    story.commit("Start", {"A.java": template.format("")})
    story.release("1.0")
    cause = story.commit("Pad short records", {"A.java": template.format(fault)})
    story.release("1.1")
    kotlin = (
        "class Parser {\n  fun parse(record: Record): Row {\n"
        '    var flds = record.text().split(",")\n'
        "    flds = pad(flds, record.width() + 1)\n    return Row(flds)\n  }\n}\n"
    )
    story.commit("Use Kotlin", {"A.kt": kotlin}, delete=["A.java"])
    story.issue(1)
    story.commit("P-1", {"A.kt": kotlin.replace("+ 1", "- 1")})
    story.fetch()
    assert labeling.trace(story.db)["inducing_commit"].tolist() == [story.hash(cause)]
    assert story.defective("1.1", "traced") == {"A.java": 1}


def test_files_that_share_only_a_licence_are_two(story):
    licence = "".join(
        f"// Clause {n} of the licence says nothing of this file.\n" for n in range(20)
    )
    story.commit("Start", {"Gone.java": licence + "interface Gone extends Closeable {\n}\n"})
    story.release("1.0")
    rate = licence + "class Rate {\n    double percent = 0.2;\n}\n"
    story.commit("Swap", {"Rate.java": rate}, delete=["Gone.java"])
    story.issue(1, "1.0")
    story.commit("P-1", {"Rate.java": rate.replace("0.2", "20")})
    story.fetch()
    assert story.defective("1.0") == {}


@pytest.mark.parametrize(
    "guard",
    [
        "        if (record == null) return null;\n",
        "        if (null == record) {\n            return Row.EMPTY;\n        }\n",
        "        if (record == null || record.isBlank()) throw new NoRecord();\n",
        "        Objects.requireNonNull(record);\n",
        "        record = record == null ? Record.NONE : record;\n",
    ],
)
def test_a_deleted_guard_is_the_cause_though_it_is_worded_anew(story, guard):
    def with_guard(text):
        return JAVA.format("").replace("        String[]", text + "        String[]")

    old = "        if (record == null) {\n            return null;\n        }\n"
    story.commit("Start", {"A.java": with_guard(old)})
    story.release("1.0")
    cause = story.commit("Drop a check", {"A.java": with_guard("")})
    story.release("1.1")
    story.issue(1)
    story.commit("P-1", {"A.java": with_guard(guard)})
    story.fetch()
    assert labeling.trace(story.db)["inducing_commit"].tolist() == [story.hash(cause)]
    assert holders(story) == ["1.1"]


def test_a_commit_of_tests_or_documents_is_no_suspect(story):
    story.commit("Start", add=["A.java", "test/ATest.java"])
    story.release("1.0")
    innocent = story.commit("Test more", {"README.md": "More.\n"}, edit=["test/ATest.java"])
    story.issue(1)
    story.commit("P-1", edit=["A.java", "test/ATest.java"])
    story.fetch()
    suspects = labeling.trace_candidates(story.db)["candidate"].tolist()
    assert suspects == [story.hash(1)] != [story.hash(innocent)]


@pytest.mark.parametrize(
    "line", ['Fixes: 0123abc4567 ("{}")', "Fixes: 0123abc ({})", 'fixes: "{}"']
)
def test_a_stale_hash_is_found_by_its_subject(story, line):
    story.commit("Start", add=["A.java", "B.java"])
    story.release("1.0")
    cause = story.commit("cache: keep totals. Twice as quick", edit=["B.java"])
    story.issue(1)
    story.commit("P-1\n\n" + line.format("cache: keep totals. Twice as quick"), edit=["A.java"])
    story.fetch()
    assert labeling.trace(story.db)["inducing_commit"].tolist() == [story.hash(cause)]


@pytest.mark.parametrize("day", [-18_000, 29_000])
def test_a_wrong_clock_does_not_clear_the_cause(story, day):
    template, fault = FAULTS["a.py"]
    story.commit("Start", {"a.py": template.format("")})
    today = story.today
    cause = story.commit("Pad short records", {"a.py": template.format(fault)}, day=day)
    story.today = today
    story.commit("Prepare", {"NOTES": "1.0\n"})
    story.release("1.0")
    story.issue(1, "1.0")
    story.commit("P-1", {"a.py": story.text("a.py").replace("+ 1", "- 1")})
    story.fetch()
    assert labeling.trace(story.db)["inducing_commit"].tolist() == [story.hash(cause)]


def test_no_commit_is_named_on_weak_evidence(story, monkeypatch):
    planted(story, "a.py", formatted)
    monkeypatch.setenv("DEFECTLAB_NO_CACHE", "1")
    monkeypatch.setitem(shipped(), NO_SUSPECT, 30)
    assert labeling.trace(story.db).empty
    assert not labeling.trace_candidates(story.db)["named"].any()
    assert holders(story) == ["1.1"]

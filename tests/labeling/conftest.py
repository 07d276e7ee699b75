import pytest

from fixtures.story import Story

METHODS = """class Cart {{
  Cart() {{}}
  int total() {{
    return {};
  }}
  void clear() {{}}
}}
"""


@pytest.fixture(scope="session")
def every_cause(tmp_path_factory):
    """Release 1.0 has a file named after each cause, and Cart.java, which both labelings mark."""
    story = Story(tmp_path_factory.mktemp("causes"))
    fixes = {
        "no_keyword": ("P-2 guard", ["1.0"], {}),
        "only_patch": ("Fix P-3", ["1.0.1"], {}),
        "other_release": ("Fix P-4", ["0.9"], {}),
        "no_version": ("Fix P-5", [], {}),
        "not_a_bug": ("Fix P-6", ["1.0"], {"kind": "Task"}),
        "not_fixed": ("Fix P-7", ["1.0"], {"resolution": None}),
        "unusable_version": ("Fix P-8", ["1.x"], {}),
        "only_prerelease": ("Fix P-9", ["1.0-beta1"], {}),
    }
    others = ["before_window", "after_window", "unknown_issue", "no_issue", "in_release", "idle"]
    paths = [f"{name}.java" for name in [*fixes, *others]]
    story.commit("Start", {"old/Cart.java": METHODS.format(0)}, add=[*paths, "test/T.java"])
    story.issue(1, "1.0", summary="<img src=x onerror=alert(1)> & </script>")
    story.issue(10, "1.0")
    story.commit("Fix P-10", edit=["in_release.java"])
    story.branch("stable")
    story.commit("Fix P-10, the rest", edit=["before_window.java"])
    story.commit("Prepare", {"VERSION": "1.0"}, on="stable")
    story.release("1.0", on="stable")
    story.commit("Move", rename={"old/Cart.java": "new/Cart.java"})
    story.commit("Fix P-1", {"new/Cart.java": METHODS.format(1)}, edit=["test/T.java"])
    for number, (name, (message, affects, how)) in enumerate(fixes.items(), start=2):
        story.issue(number, *affects, **how)
        story.commit(message, edit=[f"{name}.java"])
    story.commit("Fix P-404", edit=["unknown_issue.java"])
    story.commit("Small fix", edit=["no_issue.java"])
    story.commit("Fix P-10 at last", edit=["after_window.java"], day=250)
    story.follow_up()
    story.fetch(metrics=["process", "code", "blame"])
    return story

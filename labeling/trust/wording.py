"""The words for a labeling and for a step of an explanation, in the terminal and on the pages."""

from collections.abc import Mapping
from typing import Any

MEANINGS = {
    "heuristic": "A file is defective if a commit that looks like a fix, by its message, changes "
    "it soon after the release.",
    "affected": "A file is defective if its code was changed to fix a bug whose report lists the "
    "release as affected.",
    "traced": "A file is defective if the release more likely than not holds a bug that was later "
    "fixed in it. Each fix is traced back to the commit that brought the bug.",
}
_LINES = 10


def affects(step: Mapping[str, Any]) -> str:
    """The versions that the step's issue lists."""
    return "estimated" if step.get("estimated") else step.get("affects") or "none listed"


def told(step: Mapping[str, Any]) -> list[tuple[str, str]]:
    """A step as lines, each a name and a text. What a step lacks is empty, or absent."""
    issue = step.get("issue") or ""
    if step.get("type"):
        issue += f" ({step['type']}; affects: {affects(step)}) {step['summary']}"
    lines = [
        ("issue", issue),
        ("commit", f"{step['commit'][:10]} {step['committed'][:10]} {step['subject']}"),
        *(("renamed", rename) for rename in step["renames"].split("; ")),
        ("methods", step.get("methods", "")),
    ]
    if inducing := step.get("inducing_commit"):
        hashes = ", ".join(commit[:10] for commit in inducing.split())
        lines.append(("induced", f"{hashes} {step['induced'][:10]} {step['inducing_subject']}"))
    lines.append(("holds", step.get("why_held", "")))
    lines.append(("chance", _chance(step)))
    code = step.get("lines", "").split("\n")
    lines += [("line", line) for line in code[:_LINES]]
    if len(code) > _LINES:
        lines.append(("", f"and {len(code) - _LINES} more; see `labeling explain --format json`"))
    return [(name, text) for name, text in lines if text]


def _chance(step: Mapping[str, Any]) -> str:
    bug, file, release = (step.get(name, "") for name in ("p_bug", "p_file", "p_release"))
    if bug == "":
        return ""
    return (
        f"{bug * file * release:.0%} = a true bug {bug:.0%} × this file at fault {file:.0%} × "
        f"in this release {release:.0%}"
    )

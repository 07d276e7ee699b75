"""How the cost of a fetch grows with the number of tags."""

from pathlib import Path

from benchmarks.measure import fetch
from fixtures.story import Story

_SIZES = (500, 5000)
_PATCHES = {"many lines": 10, "ten lines": None}  # tags in each line


def run(work: Path) -> list[dict[str, object]]:
    rows: list[dict[str, object]] = []
    for shape, patches in _PATCHES.items():
        few, many = (_seconds(work / f"{shape} {n}", n, patches or n // 10) for n in _SIZES)
        rows.append(
            {
                "shape": shape,
                "500_tags_s": few,
                "5000_tags_s": many,
                "ratio": many / few,
                "target": "12 at most",
            }
        )
    return rows


def _seconds(folder: Path, tags: int, patches: int) -> float:
    """Each tag is a release that the tracker dates, on a commit of its own."""
    story = tagged(folder, tags, patches)
    sources = {"repo": story.repo, "issues": story.issues_file}
    return fetch(story.key, story.db, "--metrics", "process", **sources).seconds


def tagged(folder: Path, tags: int, patches: int) -> Story:
    story = Story(folder)
    for number in range(tags):
        story.commit(f"Fix P-{number}", {f"F{number % 5}.java": f"int a = {number};\n"})
        story.release(version := f"1.{number // patches}.{number % patches}")
        story.issue(number + 1, version)
    story.follow_up()
    story.write()
    return story

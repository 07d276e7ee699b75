"""Writes the folder of one released format, all of it simulated. It needs that release's code:

    PYTHONPATH=A_CHECKOUT_OF_IT python make.py

Format 1 is defectlab 0.1.0 (9d5a274), and format 2 is 0.2.1 (4f4fd57).
"""

import lzma
import shutil
import sqlite3
import tempfile
from pathlib import Path

import experiments
import labeling
import miner
from fixtures.simulation import simulate
from fixtures.standin import StandIn, issue
from fixtures.story import Story
from miner.store.schema import VERSION

STORED = Path(__file__).with_name(str(VERSION))


def dump(db):
    source = sqlite3.connect(db)
    pragmas = ("application_id", "user_version")
    head = [f"pragma {p} = {source.execute(f'pragma {p}').fetchone()[0]};" for p in pragmas]
    return "\n".join([*head, *source.iterdump(), ""]).encode()


def code(name, value):
    return f"class {name} {{\n  int of{name}() {{\n    return {value};\n  }}\n}}\n"


def database(folder):
    story = Story(folder)
    story.commit("Start", {f"{name}.java": code(name, 0) for name in "ABCDE"})
    story.release("1.0")
    for number, name in enumerate("ABCD", 1):
        story.commit(f"Fix P-{number}", {f"{name}.java": code(name, 1)}, day=30 * number)
    story.commit("Notes", {"NOTES": "Still here.\n"}, day=1500)
    story.issue(1)
    story.write()
    (STORED / "history.txt").write_text(story.git("fast-export", "--all"))
    issues = [issue(f"P-{n}") for n in range(1, 5)]
    issues.append(issue("P-5", created="2024-01-01T12:00:00.000+0000"))
    with StandIn(issues, list(story.versions.values())) as jira:
        miner.fetch("P", story.db, repo=story.repo, jira=jira.url, record=STORED / "recording")

    def sheet(text):
        (folder / "types.csv").write_text(f"key,verdict\n{text}")
        return folder / "types.csv"

    labeling.import_oracle(sheet("P-1,bug\nP-2,improvement\n"), story.db)
    labeling.review_sheet(story.db, size=4)
    labeling.import_verdicts(sheet("P-3,task\nP-4,bug\n"), story.db, rater="ana")
    labeling.import_verdicts(sheet("P-3,task\nP-4,task\n"), story.db, rater="ben")
    labeling.build(story.db, rules=labeling.Rules(window=2, types="true"), name="strict")
    if VERSION > 1:
        labeling.build(story.db, labels=["traced"], name="blamed")
        labeling.types(story.db)
    (STORED / "defects.sql").write_bytes(dump(story.db))


def results(folder):
    db, project = folder / "db", simulate(folder, commits=260, issues=200, files=90, releases=2)
    miner.fetch("SIM", db, repo=project.repo, issues=project.issues_file, metrics="process")
    labeling.import_oracle(project.oracle_file, db)
    quick = {"bootstraps": 2, "permutations": 1, "jobs": 1, "backend": "sklearn"}
    summary = experiments.run(db=db, out=folder, **quick)
    if VERSION > 1:
        summary[summary["study"] == "remedies"][["method", "mcc", "aprc"]].to_csv(
            STORED / "remedies.csv", index=False
        )
    (STORED / "runs.sql.xz").write_bytes(lzma.compress(dump(folder / "runs.db")))
    shutil.copy(folder / "manifest.json", STORED)


if __name__ == "__main__":
    STORED.mkdir()
    for make in (database, results):
        with tempfile.TemporaryDirectory() as scratch:
            make(Path(scratch))

"""What holds for every command."""

import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import click
import pytest

import labeling
from fixtures.story import Story

ROOT = Path(__file__).parent.parent
PROGRAMS = ("miner", "labeling", "experiments")


def commands(command, words):
    yield words, command
    if isinstance(command, click.Group):
        for name, inner in command.commands.items():
            yield from commands(inner, [*words, name])


EVERY = [
    found for name in PROGRAMS for found in commands(import_module(f"{name}.cli").main, [name])
]
LEAVES = [(words, command) for words, command in EVERY if not isinstance(command, click.Group)]


@pytest.mark.parametrize("program", PROGRAMS)
def test_help_and_mistyped_options_import_nothing_heavy(program):
    calls = [
        [*w[1:], option] for w, _ in EVERY if w[0] == program for option in ("--help", "--oops")
    ]
    code = f"""
import sys
from click.testing import CliRunner
from {program}.cli import main
print([CliRunner().invoke(main, call).exit_code for call in {calls}])
print(sorted(sys.modules.keys() & {{"pandas", "sklearn", "numpy", "matplotlib", "requests"}}))
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.splitlines() == [str([0, 2] * (len(calls) // 2)), "[]"]


@pytest.mark.parametrize(
    ("words", "command"),
    LEAVES,
    ids=lambda found: " ".join(found) if isinstance(found, list) else "",
)
def test_every_command_and_option_is_documented(words, command):
    manual = "".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/*.md"))
    assert " ".join(words) in command.help
    assert " ".join(words) in manual
    options = [
        parameter.opts[0] for parameter in command.params if isinstance(parameter, click.Option)
    ]
    assert [option for option in options if not re.search(rf"{option}\b", manual)] == []


@pytest.mark.parametrize(
    "words", [["miner", "status"], ["labeling", "diff"], ["experiments", "run"]]
)
def test_missing_database_names_the_first_step_and_creates_nothing(
    cli, tmp_path, monkeypatch, words
):
    monkeypatch.chdir(tmp_path)
    done = cli(*words)
    assert (done.exit_code, done.stdout) == (1, "")
    assert "miner fetch" in done.stderr
    assert not (tmp_path / "defects.db").exists()


def test_every_table_and_column_is_documented(story, rows):
    story.issue(1)
    story.commit("P-1", add=["A.java"])
    story.release("1.0")
    story.fetch()
    manual = "".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/*.md"))
    schema = (ROOT / "docs/schema.md").read_text(encoding="utf-8")
    for (table,) in rows(
        story.db, "select name from sqlite_master where type in ('table', 'view')"
    ):
        if not table.startswith("_"):
            assert f"`{table}`" in schema
            columns = [column for _, column, *_ in rows(story.db, f"pragma table_info({table})")]
            assert [c for c in columns if c not in manual and table != "code_metrics"] == []


def test_links_in_the_manual_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!http)([^)]+)", page.read_text(encoding="utf-8")):
            name, _, anchor = target.partition("#")
            linked = page.parent / name if name else page
            assert linked.exists(), f"{page.name}: {target}"
            titles = re.findall(r"(?m)^#+ (.*)", linked.read_text("utf-8")) if anchor else [""]
            anchors = [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]
            assert anchor in anchors, f"{page.name}: {target}"


@pytest.mark.parametrize("words", [words for words, _ in LEAVES], ids=" ".join)
def test_own_options_come_first_and_fit_on_a_screen(cli, words):
    own = cli(*words, "--help").stdout.partition("\nOptions:\n")[2].partition("\n\n")[0]
    assert "--help" in own
    assert "--preset" not in own
    assert len(own.splitlines()) <= 36


def test_project_repeats_in_commands_and_in_calls(cli, tmp_path):
    story = Story(tmp_path)
    story.commit("Start", add=["A.java"])
    story.release("1.0")
    story.write()
    where = ["--db", story.db, "--format", "csv"]

    def keys(*words):
        return [row.partition(",")[0] for row in cli(*words, *where).stdout.splitlines()[1:]]

    three = ["--project", "A", "--project", "B", "--project", "C"]
    assert keys("miner", "fetch", *three, "--repo", story.repo, "--issues", "none") == [*"ABC"]
    assert keys("labeling", "export", "--project", "c", "--project", "A") == ["A", "C"]
    assert list(labeling.export(story.db, ["A", "B"])["project"]) == ["A", "B"]
    assert "D has not been" in cli("labeling", "export", *three, "--project", "D", *where).stderr

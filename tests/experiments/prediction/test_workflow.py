"""The GitHub Actions step of docs/predict.md, run on a clone such as actions/checkout makes."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

from fixtures.story import source

ROOT = Path(__file__).parents[3]
BASE = 'next/"2"'  # no usual name, so only the workflow can say which branch it is

pytestmark = pytest.mark.skipif(os.name != "posix" or not shutil.which("bash"), reason="needs bash")


def step(story, folder, *fetch_options):
    """The head is detached at the pull request's merge, and there is no local branch."""
    clone, summary = folder / "clone", folder / "summary.md"
    refs = "+refs/heads/*:refs/remotes/origin/*", "+refs/pull/1/merge:refs/remotes/pull/1/merge"
    subprocess.run(["git", "init", "--quiet", clone], check=True)
    for arguments in (
        ["fetch", "--quiet", *fetch_options, story.repo.as_uri(), *refs],
        ["checkout", "--quiet", "--detach", "refs/remotes/pull/1/merge"],
    ):
        subprocess.run(["git", *arguments], cwd=clone, check=True)
    page = (ROOT / "docs/predict.md").read_text("utf-8")
    install, script = dedent(page.split("run: |\n")[1].split("```")[0]).split("\n", 1)
    assert install.startswith("pipx install")
    env = os.environ | {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "BASE": json.dumps(BASE),
        "RUNNER_TEMP": str(folder),
        "GITHUB_STEP_SUMMARY": str(summary),
    }
    done = subprocess.run(
        ["bash", "-ec", script], cwd=clone, env=env, capture_output=True, text=True, check=False
    )
    return done, summary


@pytest.fixture
def pull_request(story):
    story.commit("Start", add=["A.java"])
    story.branch("line")
    for _ in range(20):
        story.commit("Work", edit=["A.java"], on="line")
    story.branch("topic", "line")
    story.commit("Add B", {"B.java": source("b", 70)}, on="topic")
    story.commit("Meanwhile", add=["C.java"], on="line")
    story.branch("merged", "line")
    story.commit("Merge", {"B.java": source("b", 70)}, on="merged", merge="topic")
    story.write()
    story.git("update-ref", "refs/pull/1/merge", "merged")
    story.git("branch", "--move", "line", BASE)
    story.git("branch", "--delete", "--force", "merged", "topic")
    return story


def test_the_step_rates_the_pull_request_alone(pull_request, tmp_path):
    done, summary = step(pull_request, tmp_path)
    assert done.returncode == 1
    assert "which is above 95" in done.stderr
    assert "- 70 new lines of code\n" in summary.read_text()


def test_a_shallow_clone_is_refused(pull_request, tmp_path):
    done, summary = step(pull_request, tmp_path, "--depth=1")
    assert "is a shallow clone" in done.stderr
    assert done.returncode
    assert not summary.exists()

"""The simulated project holds what it claims. Plain git is the judge here, not the miner."""

import json
import re
import subprocess
from collections import Counter, defaultdict
from datetime import UTC, datetime

import pytest
from dateutil.relativedelta import relativedelta
from scipy.stats import chi2_contingency, mannwhitneyu

from fixtures.simulation import simulate
from miner.code import measure


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return simulate(tmp_path_factory.mktemp("simulation"))


def git(project, *arguments):
    line = ["git", f"--git-dir={project.repo}", *arguments]
    return subprocess.run(line, capture_output=True, text=True, check=True).stdout


def history(project):
    """Each commit, oldest first: (hash, parents, time, message, name-status rows)."""
    layout = "--format=%x01%H%x02%P%x02%ct%x02%B%x02"
    log = git(project, "log", "--all", "--reverse", "--date-order", "-M", "--name-status", layout)
    for entry in log.split("\x01")[1:]:
        commit, parents, time, message, rows = entry.split("\x02")
        changes = [row.split("\t") for row in rows.splitlines() if row]
        yield commit, parents.split(), datetime.fromtimestamp(int(time), UTC), message, changes


def labels_read_from_git(project):
    """Both labelings by the rules' letter. No path is used twice, so renames give identity."""
    first_path, commits, sources = {}, {}, {}
    for commit, parents, time, message, changes in history(project):
        for status, *paths in changes:
            if status[0] in "AR":
                first_path[paths[-1]] = first_path.get(paths[0], paths[0])
        keys = set(re.findall(r"SIM-\d+", message))
        if len(parents) == 2:
            commits[parents[1]][2].update(keys)
        if source := re.search(r"cherry picked from commit (\w+)", message):
            sources[commit] = source[1]
        keyword = re.search(r"\b(fix(es|ed|ing)?|bugs?|bugfix|defects?)\b", message, re.I)
        commits[commit] = time, keyword, keys, {first_path[row[-1]] for row in changes}

    fields = {issue["key"]: issue["fields"] for issue in project.issues}
    heuristic, affected = defaultdict(set), defaultdict(set)
    for version in (version for version in project.versions if version["name"] in project.files):
        release = version["name"]
        start = datetime.fromisoformat(version["releaseDate"]).replace(tzinfo=UTC)
        held = {sources.get(c, c) for c in git(project, "rev-list", f"sim-{release}").split()}
        paths = {first_path[path]: path for path in project.files[release]}
        for commit, (time, keyword, keys, touched) in commits.items():
            if sources.get(commit, commit) in held:
                continue
            bugs = {key for key in keys if is_fixed_bug_of(fields[key], version)}
            counts = keyword and start <= time < start + relativedelta(months=6)
            for file in touched & paths.keys():
                heuristic[release, paths[file]] |= keys if counts else set()
                affected[release, paths[file]] |= bugs
    return [
        +Counter({file: len(keys) for file, keys in by.items()}) for by in (heuristic, affected)
    ]


def is_fixed_bug_of(fields, version):
    fixed = fields["resolution"] == {"name": "Fixed"}
    return fixed and fields["issuetype"]["name"] == "Bug" and version in fields["versions"]


def test_planted_answers_follow_from_what_was_written(project):
    assert labels_read_from_git(project) == [project.heuristic_bugs, project.affected_bugs]


@pytest.mark.parametrize(("commits", "issues", "files"), [(1, 1, 10), (40, 40, 10), (400, 90, 12)])
def test_tiny_projects_hold_their_answers_too(tmp_path, commits, issues, files):
    tiny = simulate(tmp_path, seed=commits, commits=commits, issues=issues, files=files, releases=2)
    assert list(tiny.files) == ["1.0.0", "1.1.0"] and len(tiny.issues) == issues
    assert labels_read_from_git(tiny) == [tiny.heuristic_bugs, tiny.affected_bugs]


def test_release_files_are_those_of_tags_off_trunk(project):
    trunk = set(git(project, "rev-list", "main").split())
    for release, paths in project.files.items():
        listed = git(project, "ls-tree", "-r", "--name-only", f"sim-{release}", "src").split()
        assert sorted(listed) == sorted(paths + project.test_files[release])
        assert git(project, "rev-parse", f"sim-{release}^{{commit}}").strip() not in trunk
    assert int(git(project, "rev-list", "--all", "--count")) == project.commit_count


def test_the_hazards_are_all_there(project):
    commits = list(history(project))
    statuses = Counter(row[0][0] for *_, changes in commits for row in changes)
    assert statuses["R"] >= 10 and statuses["D"] >= 1
    assert any("Merge branch 'SIM-" in message for *_, message, _ in commits)
    assert any(
        "cherry picked" in git(project, "log", f"main..sim-{release}") for release in project.files
    )
    assert "cherry picked" in git(project, "log", "sim-1.0.0..sim-1.0.1")
    at_head = set(git(project, "ls-tree", "-r", "--name-only", "main").split())
    assert any(path not in at_head for _, path in project.affected_bugs)
    people = set(git(project, "log", "--format=%an|%ae").splitlines())
    assert len(people) == len({person.split("|")[0] for person in people}) + 1
    for release in project.files:
        kinds = {(h > 0, a > 0) for name, _, h, a in project.labels() if name == release}
        assert len(kinds) == 4


def test_a_seed_gives_the_same_bytes_whatever_git_is_set_to(project, tmp_path, monkeypatch):
    (tmp_path / "config").write_text("[init]\ndefaultBranch = x\n[core]\nignoreCase = true\n")
    with monkeypatch.context() as patch:
        patch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
        patch.setenv("GIT_DEFAULT_HASH", "sha256")
        again = simulate(tmp_path / "again")
    assert git(again, "show-ref", "--head") == git(project, "show-ref", "--head")
    assert again.issues_file.read_bytes() == project.issues_file.read_bytes()
    assert list(map(json.loads, again.issues_file.read_text().splitlines())) == project.issues


def test_its_java_parses(project):
    for path in project.files["1.3.0"][::5]:
        assert measure(path, git(project, "show", f"sim-1.3.0:{path}").encode()).problem == ""


def test_larger_files_are_more_often_defective(project):
    for release, paths in project.files.items():
        rows = git(project, "ls-tree", "-r", "-l", f"sim-{release}").splitlines()
        size = {row.split()[4]: int(row.split()[3]) for row in rows}
        defective = [size[path] for path in paths if project.affected_bugs[release, path]]
        others = [size[path] for path in paths if not project.affected_bugs[release, path]]
        auc = mannwhitneyu(defective, others).statistic / len(defective) / len(others)
        assert len(defective) >= 20 and auc > 0.7


def test_only_reporter_driven_mislabelling_depends_on_the_reporter(project, tmp_path):
    def independence(simulation):
        table = defaultdict(lambda: [0, 0])
        for issue in simulation.issues:
            wrong = simulation.true_types[issue["key"]] != issue["fields"]["issuetype"]["name"]
            table[issue["fields"]["reporter"]["name"]][wrong] += 1
        return chi2_contingency(list(table.values())).pvalue

    random = simulate(tmp_path, mislabelling="random")
    assert random.issues == project.issues
    assert independence(project) < 1e-20 and independence(random) > 0.01

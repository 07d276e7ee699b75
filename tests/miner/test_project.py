import json

import pytest

from miner.common.errors import InputError
from miner.project import APACHE_JIRA, Project, known_projects, read_settings


def settings(tmp_path, text):
    (tmp_path / "p.toml").write_text(text)
    return Project.named("LUCENE").updated(read_settings(tmp_path / "p.toml"))


def test_every_project_survives_being_stored():
    for key in [*known_projects(), "KAFKA"]:
        assert Project.from_json(Project.named(key).to_json()) == Project.named(key)
    assert Project.named("kafka").jira == APACHE_JIRA


def test_naming_an_issue_source_replaces_the_default_trackers(tmp_path):
    project = settings(tmp_path, 'issues = "export.csv"\nBug-Types = "Bogue"')
    assert (project.jira, project.github, project.issues) == (
        "",
        "",
        (str(tmp_path / "export.csv"),),
    )
    assert project.is_bug_type("BOGUE")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('bug_type = ["Bug"]', "no setting 'bug_type'. Use one of: bug_types"),
        ("bug_types = [1]", "in quotes"),
        ('tags = { 1.0 = "v1" }', "in quotes"),
        ("bug_types = [", "not valid TOML"),
        ('key_patterns = ["("]', "key_patterns"),
        ('key_patterns = ["ticket"]', "needs one group"),
        ('timezone = "Mars/Olympus"', "Europe/Paris"),
        ('metrics = ["speed"]', "process, code, blame"),
    ],
)
def test_bad_setting_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        settings(tmp_path, text)


@pytest.mark.parametrize("key", ['P" OR project = "Q', "--help", "P-1", ""])
def test_key_can_carry_no_query_or_option(key):
    with pytest.raises(InputError, match="not a project key"):
        Project.named(key)


@pytest.mark.parametrize(
    "repo",
    ["https://h/r.git?token=s3cret", "HTTPS://s3cret@h/r", "h/r?key=s3cret", "https://h/r#s3cret"],
)
def test_secret_in_the_repositorys_address_is_refused_unspoken(repo):
    with pytest.raises(InputError, match="credential helper") as refusal:
        Project.named("P").updated({"repo": repo})
    assert "s3cret" not in str(refusal.value)


def test_git_alone_has_no_tracker(tmp_path):
    project = settings(tmp_path, 'issues = "none"')
    assert Project.named("LUCENE").has_tracker
    assert not Project.from_json(project.to_json()).has_tracker
    with pytest.raises(InputError, match="no other source"):
        project.updated({"issues": ["none"], "github": "a/b"})


def test_format_1_takes_the_new_defaults_but_keeps_the_users_choices():
    tests = "test/ tests/ src/test-*/ test-framework/ __tests__/ test_*.py *_test.* *.test.*"
    old = {"key": "P", "repo": "https://h/r?t=1", "test_paths": tests.split(), "bots": ["ci"]}
    project = Project.from_json(json.dumps(old))
    assert (project.repo, project.test_paths, project.bots) == (
        "https://h/r",
        ("default",),
        ("ci",),
    )
    chosen = project.updated({"test_paths": tests.split()})
    assert Project.from_json(chosen.to_json()) == chosen

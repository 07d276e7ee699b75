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

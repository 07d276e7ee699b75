"""Which projects default to Apache's servers. Settling the settings opens no connection."""

import pytest

from miner.commands.settings import settings_for
from miner.common.errors import InputError
from miner.project import APACHE_JIRA
from miner.store.connection import connect


@pytest.fixture
def db(tmp_path):
    with connect(tmp_path / "settings.db", create=True) as db:
        yield db


@pytest.mark.parametrize(
    "origin",
    [
        None,
        "git@git.example.invalid:apache/shop.git",
        "https://github.com/apache-fans/shop.git",
        "https://git.apache.org.example.invalid/shop.git",
    ],
)
def test_a_companys_key_is_not_looked_up_in_apaches_jira(db, story, origin):
    story.commit("Start", add=["A.java"])
    story.write()
    if origin:
        story.git("config", "remote.origin.url", origin)
    for repo in filter(None, [str(story.repo), origin]):
        for written, given in (({"repo": repo}, {}), (None, {"repo": repo})):
            with pytest.raises(InputError, match=r"--jira.*--github.*--issues none"):
                settings_for(db, "SHOP", written, given)


@pytest.mark.parametrize(
    "origin", ["git@github.com:apache/shop.git", "https://gitbox.apache.org/repos/asf/shop.git"]
)
def test_a_clone_of_apaches_defaults_to_its_jira(db, story, origin):
    story.commit("Start", add=["A.java"])
    story.write()
    story.git("config", "remote.origin.url", origin)
    assert settings_for(db, "SHOP", None, {"repo": str(story.repo)}).jira == APACHE_JIRA


def test_a_known_key_or_the_users_own_word_is_enough(db, tmp_path):
    local = {"repo": str(tmp_path)}
    assert settings_for(db, "CAMEL", None, local).jira == APACHE_JIRA
    assert settings_for(db, "SHOP", None, local | {"jira": APACHE_JIRA}).jira == APACHE_JIRA
    assert not settings_for(db, "SHOP", None, local | {"issues": "none"}).has_tracker


def test_a_replay_does_not_make_apaches_jira_the_projects_tracker(db, tmp_path):
    replayed = settings_for(db, "SHOP", None, {"repo": str(tmp_path)}, replaying=True)
    db["projects"].insert(
        dict.fromkeys(db["projects"].columns_dict, "")
        | {"key": "SHOP", "settings": replayed.to_json()}
    )
    with pytest.raises(InputError, match="--issues none"):
        settings_for(db, "SHOP", None, {})
    db["tracker_sources"].insert(
        {"project": "SHOP", "source": f"jira {APACHE_JIRA}", "state": "{}"}
    )
    assert settings_for(db, "SHOP", None, {}).jira == APACHE_JIRA


@pytest.mark.parametrize("given", [{"jira": "https://jira.example.invalid"}, {"github": "a/shop"}])
def test_another_trackers_project_is_not_looked_for_among_apaches_repositories(db, given):
    with pytest.raises(InputError, match="--repo"):
        settings_for(db, "SHOP", None, given)

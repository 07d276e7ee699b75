import pytest

from miner.git.log import read_commits
from miner.git.repository import open_repository
from miner.history.people import identify
from miner.project import Project

HUB = "users.noreply.github.com"


def people(story, written, **settings):
    for who in written.split("; "):
        story.commit("Work", by=who)
    story.issue(1)
    story.write()
    with open_repository(str(story.repo), update=False) as repository:
        commits = read_commits(repository, [repository.head])
        return identify(repository, Project(key="P").updated(settings), commits).values()


@pytest.mark.parametrize(
    ("written", "count"),
    [
        ("Zo\u00eb Roy <a@x>; Zoe\u0308 Roy <b@x>; ZOE  ROY <c@x>; Roy, Zoe <d@x>", 1),
        ("Jörg Łoś <a@x>; Joerg Los <b@x>; Jorg Los <c@x>", 1),
        (f"al <al@{HUB}>; Al Roy <7+Al@{HUB}>; alroy <7+alroy@{HUB}>; bo <8+bo@{HUB}>", 2),
        ("Ann Lee <a@x>; Ann B. Lee <b@x>; Ann Beth Lee <c@x>; Ann B Lee (ann) <d@x>", 1),
        ("Ann Lee <a@x>; Ann B. Lee <b@x>; Ann C. Lee <c@x>", 3),
        ("Wang Ming <a@x>; Wang Xiao Ming <b@x>; Al Roy <c@x>; Al Roy, Jr. <d@x>", 4),
        ("Ann Lee <a@x>; root <root@one>; root <root@two>; Ann Lee <root@one>", 1),
        ("Ann Lee <root@host>; Bo Roy <root@host>; ann <a@x>; ann <b@x>", 4),
        ("Your Name <a@x>; Your Name <b@x>; Ann Lee <a@x>; 山田 太郎 <c@x>; 山田 花子 <d@x>", 4),
        ("Ann Lee <a@x>; Bo Roy <b@x>; Release Bot <a@x>; Release Bot <b@x>", 2),
    ],
)
def test_who_is_one_person(story, written, count):
    assert len({person.name for person in people(story, written) if not person.is_bot}) == count


def test_release_bots_are_no_developers(story):
    bots = (
        f"semantic-release-bot <s@x>; GitHub Actions <actions@github.com>; Jenkins <j@x>; "
        f"ci <1+release-please[bot]@{HUB}>; Shop Release Bot <r@x>; k8s-ci-robot <k@x>"
    )
    found = people(story, f"{bots}; Pat Hudson <hudson@x>; Al Talbot <talbot@x>")
    assert {p.name for p in found if not p.is_bot} == {
        "Pat Hudson <hudson@x>",
        "Al Talbot <talbot@x>",
    }


def test_settings_add_bots_and_aliases(story):
    written = "ci <c@x>; jenkins <j@x>; tb <t@x>; Tim Roy <r@x>"
    found = people(story, written, bots=["default", "ci"], aliases={"T@x": "tim roy"})
    assert len({person.name for person in found if not person.is_bot}) == 1

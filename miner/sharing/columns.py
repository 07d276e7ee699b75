"""What a shared copy does with each table and column. Nothing is copied unless it is listed here.

To add a column, keep it only if it can hold no name, address, local path or free text.
"""

from enum import Enum

from miner.code import COLUMNS


class Scrub(Enum):
    """How a column's values are changed. Equal values stay equal, and others stay apart."""

    NAME = "a pseudonym for each name or account"
    ADDRESS = "a pseudonym for each address"
    PERSON = "the author's pseudonym, as the commit dataset gives it"
    RATER = "a pseudonym for each rater but the consensus"
    TEXT = "without people, as labels and models read it"
    SETTINGS = "without people or local paths"
    SOURCE = "an imported file's name goes"


_CHANGE = "path old_path kind added deleted edited file_id is_source old_blob blob"
_LINK = "project commit_hash issue_key written is_change role"

KEPT = {
    "projects": "key branch head issues_end commits_end cache_stamp tips libraries",
    "commits": "project hash position parents authored committed",
    "changes": f"project commit_hash {_CHANGE}",
    "merge_changes": f"project commit_hash position {_CHANGE}",
    "patches": "project blob old_blob hunks frame start size",
    "patch_frames": "project frame packed",
    "unmerged": "project commit_hash",
    "ignored_commits": "project commit_hash",
    "people": "project is_bot",
    "links": _LINK,
    "unknown_keys": _LINK,
    "backports": "project commit_hash source_hash evidence",
    "reverts": "project commit_hash reverted_hash file_id is_pure evidence",
    "tags": "project name commit_hash tagged committed",
    "releases": """project name position line tag commit_hash date tracker_date strays previous
        opens_line studied""",
    "version_order": "project version position line is_final release",
    "release_files": """project release path file_id blob extension is_test is_excluded is_auxiliary
        commits lines_added lines_deleted churn active_developers distinct_developers
        minor_contributors ownership_ratio owner_experience committer_experience major_contributors
        commit_ownership line_ownership minor_line_authors major_line_authors""",
    "code_metrics": f"project blob extension problem {' '.join(COLUMNS)}",
    "issue_metrics": """project issue_key files components subsystems entropy commits churn
        discussion""",
    "issues": "project key tracker id type status resolution created updated resolved done",
    "issue_aliases": "project alias issue_key",
    "issue_versions": "project issue_key relation version",
    "issue_relations": "project issue_key relation other_key",
    "pull_landings": "project pull_key commit_hash commits base_hash",
    "comments": "project issue_key position created",
    "versions": "project name released release_date",
    "labelings": "project name rules built_by kinds",
    "labels": "project labeling release kind path bug commit_hash issue_key changed_path estimated",
    "estimates": "project method issue_key release",
    "predicted_types": "project issue_key p_bug",
    "oracle": "project issue_key true_type is_bug",
    "review_sample": "project issue_key",
    "verdicts": "project issue_key true_type is_bug",
}

SCRUBBED = {
    "pull_landings": {"subjects": Scrub.TEXT},
    "projects": {"settings": Scrub.SETTINGS},
    "commits": {"author_name": Scrub.NAME, "author_email": Scrub.ADDRESS, "message": Scrub.TEXT},
    "people": {"name": Scrub.NAME, "email": Scrub.ADDRESS, "person": Scrub.PERSON},
    "issues": {"summary": Scrub.TEXT, "reporter": Scrub.NAME, "url": Scrub.TEXT},
    "comments": {"author": Scrub.NAME},
    "oracle": {"source": Scrub.SOURCE},
    "verdicts": {"rater": Scrub.RATER},
}

# These are left empty. The copy then lists its own projects in `shared`.
DROPPED = {"tracker_records", "tracker_sources", "tracker_stamps", "shared"}


def copied_columns(table: str) -> list[str]:
    return [*KEPT.get(table, "").split(), *SCRUBBED.get(table, {})]

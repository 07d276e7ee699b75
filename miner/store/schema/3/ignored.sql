-- The commits that .git-blame-ignore-revs lists on the default branch.
create table ignored_commits (
    project text not null,
    commit_hash text not null,
    primary key (project, commit_hash)
) without rowid;

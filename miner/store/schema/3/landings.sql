-- Where each merged pull request ended up: its merge, its squash, or the last of its rebased commits.
-- `commits` counts its own commits, and `subjects` has a line for each, if the tracker said.
create table pull_landings (
    project text not null,
    pull_key text not null,
    commit_hash text not null,
    commits integer,
    subjects text not null,
    primary key (project, pull_key)
) without rowid;

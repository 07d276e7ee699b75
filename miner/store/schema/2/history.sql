-- A fetch that finds these tips, and the same tags, has no history to read.
alter table projects add column tips text not null default '';

alter table changes add column old_blob text not null default '';
alter table changes add column blob text not null default '';

-- The files that a merge takes from no parent as they were: a row for each parent in turn.
create table merge_changes (
    project text not null,
    commit_hash text not null,
    position integer not null,
    path text not null,
    old_path text,
    kind text not null,
    added integer,
    deleted integer,
    edited integer not null,
    file_id integer not null,
    is_source integer not null,
    old_blob text not null,
    blob text not null,
    primary key (project, commit_hash, position)
) without rowid;

-- Commits that only topic branches hold. They are mined to be traced, and label nothing.
create table unmerged (
    project text not null,
    commit_hash text not null,
    primary key (project, commit_hash)
) without rowid;

-- How one version of a source file differs from another: git's hunks, packed by Zstandard.
create table patches (
    project text not null,
    blob text not null,
    old_blob text not null,
    hunks blob not null,
    primary key (project, blob, old_blob)
);

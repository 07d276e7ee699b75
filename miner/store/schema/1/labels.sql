-- A set of label rules. `built_by` is the version that made its labels; null when there are none.
create table labelings (
    project text not null,
    name text not null,
    rules text not null,
    built_by text,
    primary key (project, name)
) without rowid;

-- One row for each reason that a file is defective.
create table labels (
    project text not null,
    labeling text not null,
    release text not null,
    kind text not null check (kind in ('heuristic', 'affected')),
    path text not null,
    bug text not null,
    commit_hash text not null,
    issue_key text,
    changed_path text not null,
    estimated integer not null,
    primary key (project, labeling, release, kind, path, bug, commit_hash)
) without rowid;

create view label_counts as
select project, labeling, release, path,
    count(distinct case kind when 'heuristic' then bug end) as heuristic_bugs,
    count(distinct case kind when 'affected' then bug end) as affected_bugs
from labels
group by project, labeling, release, path;

-- Estimated affected releases of bugs that list none.
create table estimates (
    project text not null,
    method text not null,
    issue_key text not null,
    release text not null,
    primary key (project, method, issue_key, release)
) without rowid;

-- SZZ's answer for a fix: the commits that last changed the lines which it removes.
create table szz_origins (
    project text not null,
    commit_hash text not null,
    origins text not null,
    primary key (project, commit_hash)
) without rowid;

-- Labels go when what they were built from changes, so that no reader can see stale ones.
create trigger drop_stale_labels after update of built_by on labelings when new.built_by is null
begin
    delete from labels where project = new.project and labeling = new.name;
end;

create trigger facts_changed after insert on projects
begin
    update labelings set built_by = null where project = new.key;
    delete from estimates where project = new.key;
end;

create trigger oracle_added after insert on oracle
begin
    update labelings set built_by = null
    where project = new.project and built_by is not null and json_extract(rules, '$.types') = 'true';
end;

create trigger oracle_changed after update on oracle
begin
    update labelings set built_by = null
    where project = new.project and built_by is not null and json_extract(rules, '$.types') = 'true';
end;

create trigger oracle_removed after delete on oracle
begin
    update labelings set built_by = null
    where project = old.project and built_by is not null and json_extract(rules, '$.types') = 'true';
end;

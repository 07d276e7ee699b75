-- The labelings that were built under these rules, separated by commas.
alter table labelings add column kinds text not null default 'heuristic,affected';

-- SQLite cannot change a check, so the table is made again.
drop view label_counts;
create table earlier_labels as select * from labels;
drop table labels;

create table labels (
    project text not null,
    labeling text not null,
    release text not null,
    kind text not null check (kind in ('heuristic', 'affected', 'traced')),
    path text not null,
    bug text not null,
    commit_hash text not null,
    issue_key text,
    changed_path text not null,
    estimated integer not null,
    primary key (project, labeling, release, kind, path, bug, commit_hash)
) without rowid;

insert into labels select * from earlier_labels;
drop table earlier_labels;

-- A labeling that was not built counts null, not zero.
create view label_counts as
select labels.project, labeling, release, path,
    case when instr(kinds, 'heuristic')
        then count(distinct case kind when 'heuristic' then bug end) end as heuristic_bugs,
    case when instr(kinds, 'affected')
        then count(distinct case kind when 'affected' then bug end) end as affected_bugs,
    case when instr(kinds, 'traced')
        then count(distinct case kind when 'traced' then bug end) end as traced_bugs
from labels
join labelings on labelings.project = labels.project and labelings.name = labels.labeling
group by labels.project, labeling, release, path;

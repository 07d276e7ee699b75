alter table issues add column done integer not null default 0;

create table issue_relations (
    project text not null,
    issue_key text not null,
    relation text not null check (relation in ('parent', 'duplicates', 'pull')),
    other_key text not null,
    primary key (project, issue_key, relation, other_key)
) without rowid;

alter table tracker_stamps add column issues_end text;

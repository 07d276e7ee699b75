create table issues (
    project text not null,
    key text not null,
    tracker text not null,
    id text not null,
    summary text not null,
    type text not null,
    status text not null,
    resolution text,
    reporter text,
    created text not null,
    updated text,
    resolved text,
    url text,
    primary key (project, key)
) without rowid;

create table issue_aliases (
    project text not null,
    alias text not null,
    issue_key text not null,
    primary key (project, alias)
) without rowid;

create table issue_versions (
    project text not null,
    issue_key text not null,
    relation text not null check (relation in ('affects', 'fixes')),
    version text not null,
    primary key (project, issue_key, relation, version)
) without rowid;

create table comments (
    project text not null,
    issue_key text not null,
    position integer not null,
    author text,
    created text,
    primary key (project, issue_key, position)
) without rowid;

create table versions (
    project text not null,
    name text not null,
    released integer,
    release_date text,
    primary key (project, name)
) without rowid;

create table tracker_sources (
    project text not null,
    source text not null,
    state text not null,
    primary key (project, source)
) without rowid;

create table tracker_records (
    project text not null,
    source text not null,
    kind text not null,
    id text not null,
    record text not null,
    primary key (project, source, kind, id)
) without rowid;

create table tracker_stamps (
    project text primary key,
    stamp text not null
) without rowid;

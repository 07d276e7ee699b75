create table projects (
    key text primary key,
    settings text not null,
    head text not null,
    issues_end text not null,
    commits_end text not null,
    fingerprint text not null
) without rowid;

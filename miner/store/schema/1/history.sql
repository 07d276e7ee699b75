-- docs/schema.md describes these tables. `miner fetch` rewrites a project's rows in one transaction.

create table projects (
    key text primary key,
    settings text not null,
    branch text not null,
    head text not null,
    issues_end text not null,
    commits_end text not null,
    cache_stamp text not null
) without rowid;

create table commits (
    project text not null,
    hash text not null,
    position integer not null,
    parents text not null,
    author_name text not null,
    author_email text not null,
    authored text not null,
    committed text not null,
    message text not null,
    primary key (project, hash)
);

create table changes (
    project text not null,
    commit_hash text not null,
    path text not null,
    old_path text,
    kind text not null,
    added integer,
    deleted integer,
    edited integer not null,
    file_id integer not null,
    is_source integer not null,
    primary key (project, commit_hash, path)
) without rowid;

create table people (
    project text not null,
    name text not null,
    email text not null,
    person text not null,
    is_bot integer not null,
    primary key (project, name, email)
) without rowid;

create table links (
    project text not null,
    commit_hash text not null,
    issue_key text not null,
    written text not null,
    is_change integer not null,
    primary key (project, commit_hash, issue_key)
) without rowid;

create table unknown_keys (
    project text not null,
    commit_hash text not null,
    issue_key text not null,
    written text not null,
    is_change integer not null,
    primary key (project, commit_hash, issue_key)
) without rowid;

create table backports (
    project text not null,
    commit_hash text not null,
    source_hash text not null,
    evidence text not null,
    primary key (project, commit_hash, source_hash)
) without rowid;

create table tags (
    project text not null,
    name text not null,
    commit_hash text not null,
    tagged text not null,
    committed text not null,
    primary key (project, name)
) without rowid;

create table releases (
    project text not null,
    name text not null,
    position integer not null,
    line text not null,
    tag text not null,
    commit_hash text not null,
    date text not null,
    tracker_date text,
    strays integer not null,
    previous text,
    opens_line integer not null,
    studied integer not null,
    primary key (project, name)
) without rowid;

create table version_order (
    project text not null,
    version text not null,
    position integer not null,
    line text not null,
    is_final integer not null,
    release text,
    primary key (project, version)
) without rowid;

create table release_files (
    project text not null,
    release text not null,
    path text not null,
    file_id integer not null,
    blob text not null,
    extension text not null,
    is_test integer not null,
    is_excluded integer not null,
    commits integer not null,
    lines_added real not null,
    lines_deleted real not null,
    churn integer not null,
    active_developers integer not null,
    distinct_developers integer not null,
    minor_contributors integer not null,
    ownership_ratio real not null,
    owner_experience real not null,
    committer_experience real not null,
    major_contributors integer not null,
    commit_ownership real not null,
    line_ownership real,
    minor_line_authors integer,
    major_line_authors integer,
    primary key (project, release, path)
) without rowid;

create table code_metrics (
    project text not null,
    blob text not null,
    extension text not null,
    problem text not null,
    CountLine numeric,
    CountLineBlank numeric,
    CountLineCode numeric,
    CountLineComment numeric,
    CountLineCodeDecl numeric,
    CountLineCodeExe numeric,
    RatioCommentToCode numeric,
    AvgLine numeric,
    AvgLineBlank numeric,
    AvgLineCode numeric,
    AvgLineComment numeric,
    CountSemicolon numeric,
    CountStmt numeric,
    CountStmtDecl numeric,
    CountStmtExe numeric,
    CountDeclClass numeric,
    CountDeclFunction numeric,
    CountDeclMethod numeric,
    CountDeclClassMethod numeric,
    CountDeclInstanceMethod numeric,
    CountDeclMethodPublic numeric,
    CountDeclMethodProtected numeric,
    CountDeclMethodDefault numeric,
    CountDeclMethodPrivate numeric,
    CountDeclClassVariable numeric,
    CountDeclInstanceVariable numeric,
    SumCyclomatic numeric,
    AvgCyclomatic numeric,
    MaxCyclomatic numeric,
    SumCyclomaticModified numeric,
    AvgCyclomaticModified numeric,
    MaxCyclomaticModified numeric,
    SumCyclomaticStrict numeric,
    AvgCyclomaticStrict numeric,
    MaxCyclomaticStrict numeric,
    SumEssential numeric,
    AvgEssential numeric,
    MaxNesting_Min numeric,
    MaxNesting_Mean numeric,
    MaxNesting_Max numeric,
    CountPath_Min numeric,
    CountPath_Mean numeric,
    CountPath_Max numeric,
    primary key (project, blob, extension)
) without rowid;

create table blame (
    project text not null,
    state text not null,
    author_name text not null,
    author_email text not null,
    lines integer not null,
    primary key (project, state, author_name, author_email)
) without rowid;

create table issue_metrics (
    project text not null,
    issue_key text not null,
    files integer not null,
    components integer not null,
    subsystems integer not null,
    entropy real not null,
    commits integer not null,
    churn integer not null,
    discussion integer not null,
    primary key (project, issue_key)
) without rowid;

-- The commits that stand for an issue: a backport of one of them is not another.
create view issue_commits as
select project, issue_key, commit_hash
from links
where is_change and not exists (
    select 1
    from backports
    cross join links as source
        on source.project = backports.project and source.commit_hash = backports.source_hash
    where backports.project = links.project
        and backports.commit_hash = links.commit_hash
        and source.issue_key = links.issue_key
        and source.is_change
);

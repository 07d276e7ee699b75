-- 'fix': the commit is for the issue. 'mention': it only names it. 'pull': it cites only a pull
-- request that closes it.
alter table links add column role text not null default 'fix';
alter table unknown_keys add column role text not null default 'fix';

-- A commit that undoes another's change to a file. `is_pure`: it does nothing else there.
create table reverts (
    project text not null,
    commit_hash text not null,
    reverted_hash text not null,
    file_id integer not null,
    is_pure integer not null,
    evidence text not null,
    primary key (project, commit_hash, reverted_hash, file_id)
) without rowid;

-- The commits that stand for an issue: a mention is none, and a backport of one is not another.
drop view issue_commits;
create view issue_commits as
select project, issue_key, commit_hash
from links
where is_change and role != 'mention' and not exists (
    select 1
    from backports
    cross join links as source
        on source.project = backports.project and source.commit_hash = backports.source_hash
    where backports.project = links.project
        and backports.commit_hash = links.commit_hash
        and source.issue_key = links.issue_key
        and source.is_change
        and source.role != 'mention'
);

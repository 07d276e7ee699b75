-- These rows are people's work. They have no foreign keys, so that they outlive any fetch.

-- Each issue's true type. `source` is the imported file's name, 'herzig' or 'review'.
create table oracle (
    project text not null,
    issue_key text not null,
    true_type text not null,
    is_bug integer not null check (is_bug in (0, 1)),
    source text not null,
    primary key (project, issue_key)
) without rowid;

-- The issues drawn at random for review. Only these enter the estimate of the mislabelling rate.
create table review_sample (
    project text not null,
    issue_key text not null,
    primary key (project, issue_key)
) without rowid;

create table verdicts (
    project text not null,
    issue_key text not null,
    rater text not null,
    true_type text not null,
    is_bug integer not null check (is_bug in (0, 1)),
    primary key (project, issue_key, rater)
) without rowid;

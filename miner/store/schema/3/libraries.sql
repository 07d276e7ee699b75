-- The versions of git and of the libraries that made a project's rows, as a JSON object.
alter table projects add column libraries text not null default '{}';

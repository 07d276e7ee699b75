-- Generated, minified, vendored or sample code.
alter table release_files add column is_auxiliary integer not null default 0;

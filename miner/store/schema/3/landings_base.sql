-- For a pull request that was pushed as it stood: the commit that its own follow.
alter table pull_landings add column base_hash text;

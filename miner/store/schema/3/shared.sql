-- The projects of a copy that `miner share` made. Their people are pseudonyms already.
create table shared (project text primary key) without rowid;

-- Neighbouring patches are packed together, which halves them. A patch with a `frame` is the
-- `size` bytes from `start` in that frame once unpacked, and its own `hunks` are empty. There, a
-- new file's patch is the file's content.
create table patch_frames (
    project text not null,
    frame integer not null,
    packed blob not null,
    primary key (project, frame)
);

alter table patches add column frame integer;
alter table patches add column start integer;
alter table patches add column size integer;

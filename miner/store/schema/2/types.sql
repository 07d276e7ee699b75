-- The model-labelled chance that a reported bug outside the oracle is a true one.
create table predicted_types (
    project text not null,
    issue_key text not null,
    p_bug real not null,
    primary key (project, issue_key)
) without rowid;

create trigger predictions_follow_facts after insert on projects
begin
    delete from predicted_types where project = new.key;
end;

-- The oracle outranks and refines the model, so its predictions go, and labels built on them.
create trigger predictions_follow_added_types after insert on oracle
begin
    delete from predicted_types where project = new.project;
    update labelings set built_by = null
    where project = new.project and built_by is not null
        and json_extract(rules, '$.types') = 'predicted';
end;

create trigger predictions_follow_changed_types after update on oracle
begin
    delete from predicted_types where project = new.project;
    update labelings set built_by = null
    where project = new.project and built_by is not null
        and json_extract(rules, '$.types') = 'predicted';
end;

create trigger predictions_follow_removed_types after delete on oracle
begin
    delete from predicted_types where project = old.project;
    update labelings set built_by = null
    where project = old.project and built_by is not null
        and json_extract(rules, '$.types') = 'predicted';
end;

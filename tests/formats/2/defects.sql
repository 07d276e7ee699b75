pragma application_id = 1147554914;
pragma user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE "_sqlite_migrations" (
   "id" INTEGER PRIMARY KEY,
   "migration_set" TEXT,
   "name" TEXT,
   "applied_at" TEXT
);
INSERT INTO "_sqlite_migrations" VALUES(1,'defectlab','version_1','2027-01-04 13:14:38.735810+00:00');
INSERT INTO "_sqlite_migrations" VALUES(2,'defectlab','version_2','2027-01-04 13:14:38.748743+00:00');
CREATE TABLE backports (
    project text not null,
    commit_hash text not null,
    source_hash text not null,
    evidence text not null,
    primary key (project, commit_hash, source_hash)
) without rowid;
CREATE TABLE changes (
    project text not null,
    commit_hash text not null,
    path text not null,
    old_path text,
    kind text not null,
    added integer,
    deleted integer,
    edited integer not null,
    file_id integer not null,
    is_source integer not null, old_blob text not null default '', blob text not null default '',
    primary key (project, commit_hash, path)
) without rowid;
INSERT INTO "changes" VALUES('P','02a92e422f46f2b138261e68622417d3c9b74524','C.java',NULL,'M',1,1,1,3,1,'10969b07d409724aa67c55d8c1e61d12f7f32c23','e9eb2a9a295dad0b3b7b0fda39b58976ba27e445');
INSERT INTO "changes" VALUES('P','2d8ec47a8002e92ff2e043c2950734e6f0e8f20c','A.java',NULL,'M',1,1,1,1,1,'0072c2f76eeb29ba75b73edd0cf47d1127337dab','e2b287ec5456cee4505a9d99a9250eb524df5711');
INSERT INTO "changes" VALUES('P','34327b2d2747fbb22e9374315a3e0e4a9bed7ab5','NOTES',NULL,'A',1,0,1,6,0,'','a567581b6fa8e8e6500e095f81bb6478edcb4462');
INSERT INTO "changes" VALUES('P','48ab71c483011f25696728eaa3d4a4bf3377e436','D.java',NULL,'M',1,1,1,4,1,'425cacae30332c247d4e7ecb285be6432273d49e','62926bf857edb440fc0a92dd8d7476f945926327');
INSERT INTO "changes" VALUES('P','7bca8b2c37ff0b7086cc486f050bc1fa6997c097','A.java',NULL,'A',5,0,1,1,1,'','0072c2f76eeb29ba75b73edd0cf47d1127337dab');
INSERT INTO "changes" VALUES('P','7bca8b2c37ff0b7086cc486f050bc1fa6997c097','B.java',NULL,'A',5,0,1,2,1,'','5597dc639c2bbfb08564d6cae781f932d45054d0');
INSERT INTO "changes" VALUES('P','7bca8b2c37ff0b7086cc486f050bc1fa6997c097','C.java',NULL,'A',5,0,1,3,1,'','10969b07d409724aa67c55d8c1e61d12f7f32c23');
INSERT INTO "changes" VALUES('P','7bca8b2c37ff0b7086cc486f050bc1fa6997c097','D.java',NULL,'A',5,0,1,4,1,'','425cacae30332c247d4e7ecb285be6432273d49e');
INSERT INTO "changes" VALUES('P','7bca8b2c37ff0b7086cc486f050bc1fa6997c097','E.java',NULL,'A',5,0,1,5,1,'','0e5640e74bf1e26c9ebd91506767041eed18d235');
INSERT INTO "changes" VALUES('P','a75471d82c66de5b2692076bd3212d7ca6f7d999','B.java',NULL,'M',1,1,1,2,1,'5597dc639c2bbfb08564d6cae781f932d45054d0','84685d913d9c9af52e96affc2cc4ee19f67908f6');
CREATE TABLE code_metrics (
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
INSERT INTO "code_metrics" VALUES('P','0072c2f76eeb29ba75b73edd0cf47d1127337dab','.java','',5,0,5,0,2,1,0,3,0,3,0,1,3,2,1,1,1,1,0,1,0,0,1,0,0,0,1,1,1,1,1,1,1,1,1,1,1,0,0,0,1,1,1);
INSERT INTO "code_metrics" VALUES('P','0e5640e74bf1e26c9ebd91506767041eed18d235','.java','',5,0,5,0,2,1,0,3,0,3,0,1,3,2,1,1,1,1,0,1,0,0,1,0,0,0,1,1,1,1,1,1,1,1,1,1,1,0,0,0,1,1,1);
INSERT INTO "code_metrics" VALUES('P','10969b07d409724aa67c55d8c1e61d12f7f32c23','.java','',5,0,5,0,2,1,0,3,0,3,0,1,3,2,1,1,1,1,0,1,0,0,1,0,0,0,1,1,1,1,1,1,1,1,1,1,1,0,0,0,1,1,1);
INSERT INTO "code_metrics" VALUES('P','425cacae30332c247d4e7ecb285be6432273d49e','.java','',5,0,5,0,2,1,0,3,0,3,0,1,3,2,1,1,1,1,0,1,0,0,1,0,0,0,1,1,1,1,1,1,1,1,1,1,1,0,0,0,1,1,1);
INSERT INTO "code_metrics" VALUES('P','5597dc639c2bbfb08564d6cae781f932d45054d0','.java','',5,0,5,0,2,1,0,3,0,3,0,1,3,2,1,1,1,1,0,1,0,0,1,0,0,0,1,1,1,1,1,1,1,1,1,1,1,0,0,0,1,1,1);
CREATE TABLE comments (
    project text not null,
    issue_key text not null,
    position integer not null,
    author text,
    created text,
    primary key (project, issue_key, position)
) without rowid;
CREATE TABLE commits (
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
INSERT INTO "commits" VALUES('P','7bca8b2c37ff0b7086cc486f050bc1fa6997c097',0,'','Ann Lee','ann@example.org','2020-01-02T12:00:00Z','2020-01-02T12:00:00Z','Start');
INSERT INTO "commits" VALUES('P','2d8ec47a8002e92ff2e043c2950734e6f0e8f20c',1,'7bca8b2c37ff0b7086cc486f050bc1fa6997c097','Ann Lee','ann@example.org','2020-01-31T12:00:00Z','2020-01-31T12:00:00Z','Fix P-1');
INSERT INTO "commits" VALUES('P','a75471d82c66de5b2692076bd3212d7ca6f7d999',2,'2d8ec47a8002e92ff2e043c2950734e6f0e8f20c','Ann Lee','ann@example.org','2020-03-01T12:00:00Z','2020-03-01T12:00:00Z','Fix P-2');
INSERT INTO "commits" VALUES('P','02a92e422f46f2b138261e68622417d3c9b74524',3,'a75471d82c66de5b2692076bd3212d7ca6f7d999','Ann Lee','ann@example.org','2020-03-31T12:00:00Z','2020-03-31T12:00:00Z','Fix P-3');
INSERT INTO "commits" VALUES('P','48ab71c483011f25696728eaa3d4a4bf3377e436',4,'02a92e422f46f2b138261e68622417d3c9b74524','Ann Lee','ann@example.org','2020-04-30T12:00:00Z','2020-04-30T12:00:00Z','Fix P-4');
INSERT INTO "commits" VALUES('P','34327b2d2747fbb22e9374315a3e0e4a9bed7ab5',5,'48ab71c483011f25696728eaa3d4a4bf3377e436','Ann Lee','ann@example.org','2024-02-09T12:00:00Z','2024-02-09T12:00:00Z','Notes');
CREATE TABLE estimates (
    project text not null,
    method text not null,
    issue_key text not null,
    release text not null,
    primary key (project, method, issue_key, release)
) without rowid;
CREATE TABLE issue_aliases (
    project text not null,
    alias text not null,
    issue_key text not null,
    primary key (project, alias)
) without rowid;
CREATE TABLE issue_metrics (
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
INSERT INTO "issue_metrics" VALUES('P','P-1',1,1,1,0.0,1,2,0);
INSERT INTO "issue_metrics" VALUES('P','P-2',1,1,1,0.0,1,2,0);
INSERT INTO "issue_metrics" VALUES('P','P-3',1,1,1,0.0,1,2,0);
INSERT INTO "issue_metrics" VALUES('P','P-4',1,1,1,0.0,1,2,0);
CREATE TABLE issue_relations (
    project text not null,
    issue_key text not null,
    relation text not null check (relation in ('parent', 'duplicates', 'pull')),
    other_key text not null,
    primary key (project, issue_key, relation, other_key)
) without rowid;
CREATE TABLE issue_versions (
    project text not null,
    issue_key text not null,
    relation text not null check (relation in ('affects', 'fixes')),
    version text not null,
    primary key (project, issue_key, relation, version)
) without rowid;
INSERT INTO "issue_versions" VALUES('P','P-1','affects','1.0');
INSERT INTO "issue_versions" VALUES('P','P-2','affects','1.0');
INSERT INTO "issue_versions" VALUES('P','P-3','affects','1.0');
INSERT INTO "issue_versions" VALUES('P','P-4','affects','1.0');
INSERT INTO "issue_versions" VALUES('P','P-5','affects','1.0');
CREATE TABLE issues (
    project text not null,
    key text not null,
    tracker text not null,
    id text not null,
    summary text not null,
    type text not null,
    status text not null,
    resolution text,
    reporter text,
    created text not null,
    updated text,
    resolved text,
    url text, done integer not null default 0,
    primary key (project, key)
) without rowid;
INSERT INTO "issues" VALUES('P','P-1','jira','899999','Fault 1','Bug','Closed','Fixed','ada','2020-01-02T00:00:00Z','2020-01-02T01:00:00Z','2020-01-02T01:00:00Z','http://127.0.0.1:35981/browse/P-1',1);
INSERT INTO "issues" VALUES('P','P-2','jira','899998','Fault 2','Bug','Closed','Fixed','ada','2020-01-03T00:00:00Z','2020-01-03T01:00:00Z','2020-01-03T01:00:00Z','http://127.0.0.1:35981/browse/P-2',1);
INSERT INTO "issues" VALUES('P','P-3','jira','899997','Fault 3','Bug','Closed','Fixed','ada','2020-01-04T00:00:00Z','2020-01-04T01:00:00Z','2020-01-04T01:00:00Z','http://127.0.0.1:35981/browse/P-3',1);
INSERT INTO "issues" VALUES('P','P-4','jira','899996','Fault 4','Bug','Closed','Fixed','ada','2020-01-05T00:00:00Z','2020-01-05T01:00:00Z','2020-01-05T01:00:00Z','http://127.0.0.1:35981/browse/P-4',1);
INSERT INTO "issues" VALUES('P','P-5','jira','899995','Fault 5','Bug','Closed','Fixed','ada','2024-01-01T12:00:00Z','2020-01-06T01:00:00Z','2020-01-06T01:00:00Z','http://127.0.0.1:35981/browse/P-5',1);
CREATE TABLE labelings (
    project text not null,
    name text not null,
    rules text not null,
    built_by text, kinds text not null default 'heuristic,affected',
    primary key (project, name)
) without rowid;
INSERT INTO "labelings" VALUES('P','blamed','{"affected": "listed", "commits": "all", "confidence": 80, "count_contained": false, "count_cosmetic": false, "count_done": true, "count_mentions": false, "count_minor": false, "count_moves": false, "count_redone": false, "count_reverted": false, "estimate": "none", "every_language": true, "fixes_by": "issues", "follow_duplicates": true, "follow_pulls": true, "follow_renames": true, "follow_subtasks": true, "keep_auxiliary": false, "keep_excluded": false, "keep_tests": false, "keywords": ["fix", "fixes", "fixed", "fixing", "bug", "bugs", "bugfix", "defect", "defects"], "known_by": "", "match": "word", "max_files": 30, "require_key": true, "types": "reported", "window": 6, "window_start": "release"}','0.2.1','traced');
INSERT INTO "labelings" VALUES('P','strict','{"affected": "listed", "commits": "all", "confidence": 80, "count_contained": false, "count_cosmetic": false, "count_done": true, "count_mentions": false, "count_minor": false, "count_moves": false, "count_redone": false, "count_reverted": false, "estimate": "none", "every_language": true, "fixes_by": "issues", "follow_duplicates": true, "follow_pulls": true, "follow_renames": true, "follow_subtasks": true, "keep_auxiliary": false, "keep_excluded": false, "keep_tests": false, "keywords": ["fix", "fixes", "fixed", "fixing", "bug", "bugs", "bugfix", "defect", "defects"], "known_by": "", "match": "word", "max_files": 30, "require_key": true, "types": "true", "window": 2, "window_start": "release"}','0.2.1','heuristic,affected');
CREATE TABLE labels (
    project text not null,
    labeling text not null,
    release text not null,
    kind text not null check (kind in ('heuristic', 'affected', 'traced')),
    path text not null,
    bug text not null,
    commit_hash text not null,
    issue_key text,
    changed_path text not null,
    estimated integer not null,
    primary key (project, labeling, release, kind, path, bug, commit_hash)
) without rowid;
INSERT INTO "labels" VALUES('P','blamed','1.0','traced','A.java','P-1','2d8ec47a8002e92ff2e043c2950734e6f0e8f20c','P-1','A.java',0);
INSERT INTO "labels" VALUES('P','blamed','1.0','traced','B.java','P-2','a75471d82c66de5b2692076bd3212d7ca6f7d999','P-2','B.java',0);
INSERT INTO "labels" VALUES('P','blamed','1.0','traced','C.java','P-3','02a92e422f46f2b138261e68622417d3c9b74524','P-3','C.java',0);
INSERT INTO "labels" VALUES('P','blamed','1.0','traced','D.java','P-4','48ab71c483011f25696728eaa3d4a4bf3377e436','P-4','D.java',0);
INSERT INTO "labels" VALUES('P','strict','1.0','affected','A.java','P-1','2d8ec47a8002e92ff2e043c2950734e6f0e8f20c','P-1','A.java',0);
INSERT INTO "labels" VALUES('P','strict','1.0','affected','D.java','P-4','48ab71c483011f25696728eaa3d4a4bf3377e436','P-4','D.java',0);
INSERT INTO "labels" VALUES('P','strict','1.0','heuristic','A.java','P-1','2d8ec47a8002e92ff2e043c2950734e6f0e8f20c','P-1','A.java',0);
INSERT INTO "labels" VALUES('P','strict','1.0','heuristic','B.java','P-2','a75471d82c66de5b2692076bd3212d7ca6f7d999','P-2','B.java',0);
CREATE TABLE links (
    project text not null,
    commit_hash text not null,
    issue_key text not null,
    written text not null,
    is_change integer not null, role text not null default 'fix',
    primary key (project, commit_hash, issue_key)
) without rowid;
INSERT INTO "links" VALUES('P','02a92e422f46f2b138261e68622417d3c9b74524','P-3','P-3',1,'fix');
INSERT INTO "links" VALUES('P','2d8ec47a8002e92ff2e043c2950734e6f0e8f20c','P-1','P-1',1,'fix');
INSERT INTO "links" VALUES('P','48ab71c483011f25696728eaa3d4a4bf3377e436','P-4','P-4',1,'fix');
INSERT INTO "links" VALUES('P','a75471d82c66de5b2692076bd3212d7ca6f7d999','P-2','P-2',1,'fix');
CREATE TABLE merge_changes (
    project text not null,
    commit_hash text not null,
    position integer not null,
    path text not null,
    old_path text,
    kind text not null,
    added integer,
    deleted integer,
    edited integer not null,
    file_id integer not null,
    is_source integer not null,
    old_blob text not null,
    blob text not null,
    primary key (project, commit_hash, position)
) without rowid;
CREATE TABLE oracle (
    project text not null,
    issue_key text not null,
    true_type text not null,
    is_bug integer not null check (is_bug in (0, 1)),
    source text not null,
    primary key (project, issue_key)
) without rowid;
INSERT INTO "oracle" VALUES('P','P-1','bug',1,'types.csv');
INSERT INTO "oracle" VALUES('P','P-2','improvement',0,'types.csv');
INSERT INTO "oracle" VALUES('P','P-3','task',0,'review');
CREATE TABLE patches (
    project text not null,
    blob text not null,
    old_blob text not null,
    hunks blob not null,
    primary key (project, blob, old_blob)
);
INSERT INTO "patches" VALUES('P','0072c2f76eeb29ba75b73edd0cf47d1127337dab','',X'28B52FFD20410902000A4040202D302C30202B312C352040400A2B636C6173732041207B0A2B2020696E74206F66412829207B0A2B2020202072657475726E20303B0A2B20207D0A2B7D');
INSERT INTO "patches" VALUES('P','0e5640e74bf1e26c9ebd91506767041eed18d235','',X'28B52FFD20410902000A4040202D302C30202B312C352040400A2B636C6173732045207B0A2B2020696E74206F66452829207B0A2B2020202072657475726E20303B0A2B20207D0A2B7D');
INSERT INTO "patches" VALUES('P','10969b07d409724aa67c55d8c1e61d12f7f32c23','',X'28B52FFD20410902000A4040202D302C30202B312C352040400A2B636C6173732043207B0A2B2020696E74206F66432829207B0A2B2020202072657475726E20303B0A2B20207D0A2B7D');
INSERT INTO "patches" VALUES('P','425cacae30332c247d4e7ecb285be6432273d49e','',X'28B52FFD20410902000A4040202D302C30202B312C352040400A2B636C6173732044207B0A2B2020696E74206F66442829207B0A2B2020202072657475726E20303B0A2B20207D0A2B7D');
INSERT INTO "patches" VALUES('P','5597dc639c2bbfb08564d6cae781f932d45054d0','',X'28B52FFD20410902000A4040202D302C30202B312C352040400A2B636C6173732042207B0A2B2020696E74206F66422829207B0A2B2020202072657475726E20303B0A2B20207D0A2B7D');
INSERT INTO "patches" VALUES('P','62926bf857edb440fc0a92dd8d7476f945926327','425cacae30332c247d4e7ecb285be6432273d49e',X'28B52FFD20348D010094020A4040202D33202B3320404020636C6173732044207B0A2D2020202072657475726E20303B0A2B313B010017633E01');
INSERT INTO "patches" VALUES('P','84685d913d9c9af52e96affc2cc4ee19f67908f6','5597dc639c2bbfb08564d6cae781f932d45054d0',X'28B52FFD20348D010094020A4040202D33202B3320404020636C6173732042207B0A2D2020202072657475726E20303B0A2B313B010017633E01');
INSERT INTO "patches" VALUES('P','e2b287ec5456cee4505a9d99a9250eb524df5711','0072c2f76eeb29ba75b73edd0cf47d1127337dab',X'28B52FFD20348D010094020A4040202D33202B3320404020636C6173732041207B0A2D2020202072657475726E20303B0A2B313B010017633E01');
INSERT INTO "patches" VALUES('P','e9eb2a9a295dad0b3b7b0fda39b58976ba27e445','10969b07d409724aa67c55d8c1e61d12f7f32c23',X'28B52FFD20348D010094020A4040202D33202B3320404020636C6173732043207B0A2D2020202072657475726E20303B0A2B313B010017633E01');
CREATE TABLE people (
    project text not null,
    name text not null,
    email text not null,
    person text not null,
    is_bot integer not null,
    primary key (project, name, email)
) without rowid;
INSERT INTO "people" VALUES('P','Ann Lee','ann@example.org','Ann Lee <ann@example.org>',0);
CREATE TABLE predicted_types (
    project text not null,
    issue_key text not null,
    p_bug real not null,
    primary key (project, issue_key)
) without rowid;
INSERT INTO "predicted_types" VALUES('P','P-4',7.1525103098924935896e-01);
INSERT INTO "predicted_types" VALUES('P','P-5',5.26196545578255459041e-01);
CREATE TABLE projects (
    key text primary key,
    settings text not null,
    branch text not null,
    head text not null,
    issues_end text not null,
    commits_end text not null,
    cache_stamp text not null
, tips text not null default '') without rowid;
INSERT INTO "projects" VALUES('P','{"affects_labels": ["affects-version:", "affects:", "affects/"], "aliases": {}, "auxiliary_paths": ["default"], "bots": ["default"], "branch": "", "bug_labels": ["bug", "type:bug", "type: bug", "kind/bug"], "bug_types": ["Bug", "Defect"], "date_order": "", "excluded_paths": [], "fixed_resolutions": ["Fixed", "Done", "Resolved", "Implemented"], "format": 2, "github": "", "issues": [], "jira": "http://127.0.0.1:35981", "key": "P", "key_patterns": [], "metrics": ["process", "code"], "releases": [], "repo": "/tmp/tmpv0d3lemo/repo.git", "source_paths": ["default"], "tag_prefixes": [], "tags": {}, "test_paths": ["default"], "timezone": "UTC"}','main','34327b2d2747fbb22e9374315a3e0e4a9bed7ab5','2024-01-01T12:00:00Z','2024-02-09T12:00:00Z','c333e1a111a5b1bf7ff7131d1b265f00e2dfd2fb26bf80ce6a5abfcda5cb593a','34327b2d2747fbb22e9374315a3e0e4a9bed7ab5');
CREATE TABLE release_files (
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
    major_line_authors integer, is_auxiliary integer not null default 0,
    primary key (project, release, path)
) without rowid;
INSERT INTO "release_files" VALUES('P','1.0','A.java',1,'0072c2f76eeb29ba75b73edd0cf47d1127337dab','.java',0,0,1,0.2,0.0,5,1,1,0,1.0,1.0,1.0,1,1.0,NULL,NULL,NULL,0);
INSERT INTO "release_files" VALUES('P','1.0','B.java',2,'5597dc639c2bbfb08564d6cae781f932d45054d0','.java',0,0,1,0.2,0.0,5,1,1,0,1.0,1.0,1.0,1,1.0,NULL,NULL,NULL,0);
INSERT INTO "release_files" VALUES('P','1.0','C.java',3,'10969b07d409724aa67c55d8c1e61d12f7f32c23','.java',0,0,1,0.2,0.0,5,1,1,0,1.0,1.0,1.0,1,1.0,NULL,NULL,NULL,0);
INSERT INTO "release_files" VALUES('P','1.0','D.java',4,'425cacae30332c247d4e7ecb285be6432273d49e','.java',0,0,1,0.2,0.0,5,1,1,0,1.0,1.0,1.0,1,1.0,NULL,NULL,NULL,0);
INSERT INTO "release_files" VALUES('P','1.0','E.java',5,'0e5640e74bf1e26c9ebd91506767041eed18d235','.java',0,0,1,0.2,0.0,5,1,1,0,1.0,1.0,1.0,1,1.0,NULL,NULL,NULL,0);
CREATE TABLE releases (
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
INSERT INTO "releases" VALUES('P','1.0',0,'1.0','1.0','7bca8b2c37ff0b7086cc486f050bc1fa6997c097','2020-01-02','2020-01-02',0,NULL,1,1);
CREATE TABLE reverts (
    project text not null,
    commit_hash text not null,
    reverted_hash text not null,
    file_id integer not null,
    is_pure integer not null,
    evidence text not null,
    primary key (project, commit_hash, reverted_hash, file_id)
) without rowid;
CREATE TABLE review_sample (
    project text not null,
    issue_key text not null,
    primary key (project, issue_key)
) without rowid;
INSERT INTO "review_sample" VALUES('P','P-1');
INSERT INTO "review_sample" VALUES('P','P-2');
INSERT INTO "review_sample" VALUES('P','P-4');
INSERT INTO "review_sample" VALUES('P','P-5');
CREATE TABLE tags (
    project text not null,
    name text not null,
    commit_hash text not null,
    tagged text not null,
    committed text not null,
    primary key (project, name)
) without rowid;
INSERT INTO "tags" VALUES('P','1.0','7bca8b2c37ff0b7086cc486f050bc1fa6997c097','2020-01-02T12:00:00Z','2020-01-02T12:00:00Z');
CREATE TABLE tracker_records (
    project text not null,
    source text not null,
    kind text not null,
    id text not null,
    record text not null,
    primary key (project, source, kind, id)
) without rowid;
INSERT INTO "tracker_records" VALUES('P','jira http://127.0.0.1:35981','issue','899995','["P-5", "jira", "899995", "Fault 5", "Bug", "Closed", "Fixed", "ada", "2024-01-01T12:00:00Z", "2020-01-06T01:00:00Z", "2020-01-06T01:00:00Z", "http://127.0.0.1:35981/browse/P-5", ["1.0"], [], [], [], true, null, [], [], [], []]');
INSERT INTO "tracker_records" VALUES('P','jira http://127.0.0.1:35981','issue','899996','["P-4", "jira", "899996", "Fault 4", "Bug", "Closed", "Fixed", "ada", "2020-01-05T00:00:00Z", "2020-01-05T01:00:00Z", "2020-01-05T01:00:00Z", "http://127.0.0.1:35981/browse/P-4", ["1.0"], [], [], [], true, null, [], [], [], []]');
INSERT INTO "tracker_records" VALUES('P','jira http://127.0.0.1:35981','issue','899997','["P-3", "jira", "899997", "Fault 3", "Bug", "Closed", "Fixed", "ada", "2020-01-04T00:00:00Z", "2020-01-04T01:00:00Z", "2020-01-04T01:00:00Z", "http://127.0.0.1:35981/browse/P-3", ["1.0"], [], [], [], true, null, [], [], [], []]');
INSERT INTO "tracker_records" VALUES('P','jira http://127.0.0.1:35981','issue','899998','["P-2", "jira", "899998", "Fault 2", "Bug", "Closed", "Fixed", "ada", "2020-01-03T00:00:00Z", "2020-01-03T01:00:00Z", "2020-01-03T01:00:00Z", "http://127.0.0.1:35981/browse/P-2", ["1.0"], [], [], [], true, null, [], [], [], []]');
INSERT INTO "tracker_records" VALUES('P','jira http://127.0.0.1:35981','issue','899999','["P-1", "jira", "899999", "Fault 1", "Bug", "Closed", "Fixed", "ada", "2020-01-02T00:00:00Z", "2020-01-02T01:00:00Z", "2020-01-02T01:00:00Z", "http://127.0.0.1:35981/browse/P-1", ["1.0"], [], [], [], true, null, [], [], [], []]');
CREATE TABLE tracker_sources (
    project text not null,
    source text not null,
    state text not null,
    primary key (project, source)
) without rowid;
INSERT INTO "tracker_sources" VALUES('P','jira http://127.0.0.1:35981','{"cloud": false, "format": 2, "listed": {"version 1.0": "1.0"}, "mark": 1578272400000, "names": {"issuetype 1": ["Bug"], "project": ["P"], "resolution 1": ["Fixed"], "status 6": ["Closed"], "version 1.0": ["1.0"]}, "signed_in": false}');
CREATE TABLE tracker_stamps (
    project text primary key,
    stamp text not null
, issues_end text) without rowid;
INSERT INTO "tracker_stamps" VALUES('P','4248f8acf87c12bc81d0afdef38ffd76c2b14950e5249036844be655c2c2924e','2024-01-01T12:00:00Z');
CREATE TABLE unknown_keys (
    project text not null,
    commit_hash text not null,
    issue_key text not null,
    written text not null,
    is_change integer not null, role text not null default 'fix',
    primary key (project, commit_hash, issue_key)
) without rowid;
CREATE TABLE unmerged (
    project text not null,
    commit_hash text not null,
    primary key (project, commit_hash)
) without rowid;
CREATE TABLE verdicts (
    project text not null,
    issue_key text not null,
    rater text not null,
    true_type text not null,
    is_bug integer not null check (is_bug in (0, 1)),
    primary key (project, issue_key, rater)
) without rowid;
INSERT INTO "verdicts" VALUES('P','P-3','ana','task',0);
INSERT INTO "verdicts" VALUES('P','P-3','ben','task',0);
INSERT INTO "verdicts" VALUES('P','P-4','ana','bug',1);
INSERT INTO "verdicts" VALUES('P','P-4','ben','task',0);
CREATE TABLE version_order (
    project text not null,
    version text not null,
    position integer not null,
    line text not null,
    is_final integer not null,
    release text,
    primary key (project, version)
) without rowid;
INSERT INTO "version_order" VALUES('P','1.0',0,'1.0',1,'1.0');
CREATE TABLE versions (
    project text not null,
    name text not null,
    released integer,
    release_date text,
    primary key (project, name)
) without rowid;
INSERT INTO "versions" VALUES('P','1.0',1,'2020-01-02');
CREATE UNIQUE INDEX "idx__sqlite_migrations_migration_set_name"
    ON "_sqlite_migrations" ("migration_set", "name");
CREATE TRIGGER drop_stale_labels after update of built_by on labelings when new.built_by is null
begin
    delete from labels where project = new.project and labeling = new.name;
end;
CREATE TRIGGER facts_changed after insert on projects
begin
    update labelings set built_by = null where project = new.key;
    delete from estimates where project = new.key;
end;
CREATE TRIGGER oracle_added after insert on oracle
begin
    update labelings set built_by = null
    where project = new.project and built_by is not null and json_extract(rules, '$.types') = 'true';
end;
CREATE TRIGGER oracle_changed after update on oracle
begin
    update labelings set built_by = null
    where project = new.project and built_by is not null and json_extract(rules, '$.types') = 'true';
end;
CREATE TRIGGER oracle_removed after delete on oracle
begin
    update labelings set built_by = null
    where project = old.project and built_by is not null and json_extract(rules, '$.types') = 'true';
end;
CREATE VIEW label_counts as
select labels.project, labeling, release, path,
    case when instr(kinds, 'heuristic')
        then count(distinct case kind when 'heuristic' then bug end) end as heuristic_bugs,
    case when instr(kinds, 'affected')
        then count(distinct case kind when 'affected' then bug end) end as affected_bugs,
    case when instr(kinds, 'traced')
        then count(distinct case kind when 'traced' then bug end) end as traced_bugs
from labels
join labelings on labelings.project = labels.project and labelings.name = labels.labeling
group by labels.project, labeling, release, path;
CREATE VIEW issue_commits as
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
CREATE TRIGGER predictions_follow_facts after insert on projects
begin
    delete from predicted_types where project = new.key;
end;
CREATE TRIGGER predictions_follow_added_types after insert on oracle
begin
    delete from predicted_types where project = new.project;
    update labelings set built_by = null
    where project = new.project and built_by is not null
        and json_extract(rules, '$.types') = 'predicted';
end;
CREATE TRIGGER predictions_follow_changed_types after update on oracle
begin
    delete from predicted_types where project = new.project;
    update labelings set built_by = null
    where project = new.project and built_by is not null
        and json_extract(rules, '$.types') = 'predicted';
end;
CREATE TRIGGER predictions_follow_removed_types after delete on oracle
begin
    delete from predicted_types where project = old.project;
    update labelings set built_by = null
    where project = old.project and built_by is not null
        and json_extract(rules, '$.types') = 'predicted';
end;
COMMIT;

pragma application_id = 1147554914;
pragma user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE "_sqlite_migrations" (
   "id" INTEGER PRIMARY KEY,
   "migration_set" TEXT,
   "name" TEXT,
   "applied_at" TEXT
);
INSERT INTO "_sqlite_migrations" VALUES(1,'defectlab','version_1','2027-01-02 13:24:45.003563+00:00');
CREATE TABLE backports (
    project text not null,
    commit_hash text not null,
    source_hash text not null,
    evidence text not null,
    primary key (project, commit_hash, source_hash)
) without rowid;
CREATE TABLE blame (
    project text not null,
    state text not null,
    author_name text not null,
    author_email text not null,
    lines integer not null,
    primary key (project, state, author_name, author_email)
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
    is_source integer not null,
    primary key (project, commit_hash, path)
) without rowid;
INSERT INTO "changes" VALUES('P','02a92e422f46f2b138261e68622417d3c9b74524','C.java',NULL,'M',1,1,1,3,1);
INSERT INTO "changes" VALUES('P','2d8ec47a8002e92ff2e043c2950734e6f0e8f20c','A.java',NULL,'M',1,1,1,1,1);
INSERT INTO "changes" VALUES('P','34327b2d2747fbb22e9374315a3e0e4a9bed7ab5','NOTES',NULL,'A',1,0,1,6,0);
INSERT INTO "changes" VALUES('P','48ab71c483011f25696728eaa3d4a4bf3377e436','D.java',NULL,'M',1,1,1,4,1);
INSERT INTO "changes" VALUES('P','7bca8b2c37ff0b7086cc486f050bc1fa6997c097','A.java',NULL,'A',5,0,1,1,1);
INSERT INTO "changes" VALUES('P','7bca8b2c37ff0b7086cc486f050bc1fa6997c097','B.java',NULL,'A',5,0,1,2,1);
INSERT INTO "changes" VALUES('P','7bca8b2c37ff0b7086cc486f050bc1fa6997c097','C.java',NULL,'A',5,0,1,3,1);
INSERT INTO "changes" VALUES('P','7bca8b2c37ff0b7086cc486f050bc1fa6997c097','D.java',NULL,'A',5,0,1,4,1);
INSERT INTO "changes" VALUES('P','7bca8b2c37ff0b7086cc486f050bc1fa6997c097','E.java',NULL,'A',5,0,1,5,1);
INSERT INTO "changes" VALUES('P','a75471d82c66de5b2692076bd3212d7ca6f7d999','B.java',NULL,'M',1,1,1,2,1);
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
    url text,
    primary key (project, key)
) without rowid;
INSERT INTO "issues" VALUES('P','P-1','jira','899999','Fault 1','Bug','Closed','Fixed','ada','2020-01-02T00:00:00Z','2020-01-02T01:00:00Z','2020-01-02T01:00:00Z','http://127.0.0.1:45011/browse/P-1');
INSERT INTO "issues" VALUES('P','P-2','jira','899998','Fault 2','Bug','Closed','Fixed','ada','2020-01-03T00:00:00Z','2020-01-03T01:00:00Z','2020-01-03T01:00:00Z','http://127.0.0.1:45011/browse/P-2');
INSERT INTO "issues" VALUES('P','P-3','jira','899997','Fault 3','Bug','Closed','Fixed','ada','2020-01-04T00:00:00Z','2020-01-04T01:00:00Z','2020-01-04T01:00:00Z','http://127.0.0.1:45011/browse/P-3');
INSERT INTO "issues" VALUES('P','P-4','jira','899996','Fault 4','Bug','Closed','Fixed','ada','2020-01-05T00:00:00Z','2020-01-05T01:00:00Z','2020-01-05T01:00:00Z','http://127.0.0.1:45011/browse/P-4');
INSERT INTO "issues" VALUES('P','P-5','jira','899995','Fault 5','Bug','Closed','Fixed','ada','2024-01-01T12:00:00Z','2020-01-06T01:00:00Z','2020-01-06T01:00:00Z','http://127.0.0.1:45011/browse/P-5');
CREATE TABLE labelings (
    project text not null,
    name text not null,
    rules text not null,
    built_by text,
    primary key (project, name)
) without rowid;
INSERT INTO "labelings" VALUES('P','strict','{"affected": "listed", "commits": "all", "count_contained": false, "count_moves": false, "estimate": "none", "follow_renames": true, "keep_excluded": false, "keep_tests": false, "keywords": ["fix", "fixes", "fixed", "fixing", "bug", "bugs", "bugfix", "defect", "defects"], "known_by": "", "match": "word", "require_key": true, "types": "true", "window": 2, "window_start": "release"}','0.2.0');
CREATE TABLE labels (
    project text not null,
    labeling text not null,
    release text not null,
    kind text not null check (kind in ('heuristic', 'affected')),
    path text not null,
    bug text not null,
    commit_hash text not null,
    issue_key text,
    changed_path text not null,
    estimated integer not null,
    primary key (project, labeling, release, kind, path, bug, commit_hash)
) without rowid;
INSERT INTO "labels" VALUES('P','strict','1.0','affected','A.java','P-1','2d8ec47a8002e92ff2e043c2950734e6f0e8f20c','P-1','A.java',0);
INSERT INTO "labels" VALUES('P','strict','1.0','affected','D.java','P-4','48ab71c483011f25696728eaa3d4a4bf3377e436','P-4','D.java',0);
INSERT INTO "labels" VALUES('P','strict','1.0','heuristic','A.java','P-1','2d8ec47a8002e92ff2e043c2950734e6f0e8f20c','P-1','A.java',0);
INSERT INTO "labels" VALUES('P','strict','1.0','heuristic','B.java','P-2','a75471d82c66de5b2692076bd3212d7ca6f7d999','P-2','B.java',0);
CREATE TABLE links (
    project text not null,
    commit_hash text not null,
    issue_key text not null,
    written text not null,
    is_change integer not null,
    primary key (project, commit_hash, issue_key)
) without rowid;
INSERT INTO "links" VALUES('P','02a92e422f46f2b138261e68622417d3c9b74524','P-3','P-3',1);
INSERT INTO "links" VALUES('P','2d8ec47a8002e92ff2e043c2950734e6f0e8f20c','P-1','P-1',1);
INSERT INTO "links" VALUES('P','48ab71c483011f25696728eaa3d4a4bf3377e436','P-4','P-4',1);
INSERT INTO "links" VALUES('P','a75471d82c66de5b2692076bd3212d7ca6f7d999','P-2','P-2',1);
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
CREATE TABLE people (
    project text not null,
    name text not null,
    email text not null,
    person text not null,
    is_bot integer not null,
    primary key (project, name, email)
) without rowid;
INSERT INTO "people" VALUES('P','Ann Lee','ann@example.org','Ann Lee <ann@example.org>',0);
CREATE TABLE projects (
    key text primary key,
    settings text not null,
    branch text not null,
    head text not null,
    issues_end text not null,
    commits_end text not null,
    cache_stamp text not null
) without rowid;
INSERT INTO "projects" VALUES('P','{"affects_labels": ["affects-version:", "affects:", "affects/"], "aliases": {}, "bots": ["jira-bot", "githubbot", "hudson", "jenkins", "hiveqa", "hadoopqa", "buildbot", "*[[]bot]", "jiraposter@*", "phabricator@*", "no-author", "cvs2svn"], "branch": "", "bug_labels": ["bug", "type:bug", "type: bug", "kind/bug"], "bug_types": ["Bug", "Defect"], "date_order": "", "excluded_paths": [], "fixed_resolutions": ["Fixed", "Done", "Resolved", "Implemented"], "github": "", "issues": [], "jira": "http://127.0.0.1:45011", "key": "P", "key_patterns": [], "metrics": ["process", "code"], "releases": [], "repo": "/tmp/tmpfo3_u8db/repo.git", "source_paths": ["*.java", "*.scala", "*.groovy", "*.kt", "*.c", "*.cc", "*.cpp", "*.cxx", "*.h", "*.hpp", "*.cs", "*.go", "*.js", "*.jsx", "*.ts", "*.tsx", "*.php", "*.py", "*.rb", "*.rs", "*.swift"], "tag_prefixes": [], "tags": {}, "test_paths": ["test/", "tests/", "src/test-*/", "test-framework/", "__tests__/", "test_*.py", "*_test.*", "*.test.*"], "timezone": "UTC"}','main','34327b2d2747fbb22e9374315a3e0e4a9bed7ab5','2024-01-01T12:00:00Z','2024-02-09T12:00:00Z','d52097d1628aed31b786e1c6a69c5b785a6c6c9366b30a2b9b2874fec6a8200e');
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
    major_line_authors integer,
    primary key (project, release, path)
) without rowid;
INSERT INTO "release_files" VALUES('P','1.0','A.java',1,'0072c2f76eeb29ba75b73edd0cf47d1127337dab','.java',0,0,1,0.2,0.0,5,1,1,0,1.0,1.0,1.0,1,1.0,NULL,NULL,NULL);
INSERT INTO "release_files" VALUES('P','1.0','B.java',2,'5597dc639c2bbfb08564d6cae781f932d45054d0','.java',0,0,1,0.2,0.0,5,1,1,0,1.0,1.0,1.0,1,1.0,NULL,NULL,NULL);
INSERT INTO "release_files" VALUES('P','1.0','C.java',3,'10969b07d409724aa67c55d8c1e61d12f7f32c23','.java',0,0,1,0.2,0.0,5,1,1,0,1.0,1.0,1.0,1,1.0,NULL,NULL,NULL);
INSERT INTO "release_files" VALUES('P','1.0','D.java',4,'425cacae30332c247d4e7ecb285be6432273d49e','.java',0,0,1,0.2,0.0,5,1,1,0,1.0,1.0,1.0,1,1.0,NULL,NULL,NULL);
INSERT INTO "release_files" VALUES('P','1.0','E.java',5,'0e5640e74bf1e26c9ebd91506767041eed18d235','.java',0,0,1,0.2,0.0,5,1,1,0,1.0,1.0,1.0,1,1.0,NULL,NULL,NULL);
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
CREATE TABLE review_sample (
    project text not null,
    issue_key text not null,
    primary key (project, issue_key)
) without rowid;
INSERT INTO "review_sample" VALUES('P','P-1');
INSERT INTO "review_sample" VALUES('P','P-2');
INSERT INTO "review_sample" VALUES('P','P-4');
INSERT INTO "review_sample" VALUES('P','P-5');
CREATE TABLE szz_origins (
    project text not null,
    commit_hash text not null,
    origins text not null,
    primary key (project, commit_hash)
) without rowid;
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
INSERT INTO "tracker_records" VALUES('P','jira http://127.0.0.1:45011','issue','899995','["P-5", "jira", "899995", "Fault 5", "Bug", "Closed", "Fixed", "ada", "2024-01-01T12:00:00Z", "2020-01-06T01:00:00Z", "2020-01-06T01:00:00Z", "http://127.0.0.1:45011/browse/P-5", ["1.0"], [], [], []]');
INSERT INTO "tracker_records" VALUES('P','jira http://127.0.0.1:45011','issue','899996','["P-4", "jira", "899996", "Fault 4", "Bug", "Closed", "Fixed", "ada", "2020-01-05T00:00:00Z", "2020-01-05T01:00:00Z", "2020-01-05T01:00:00Z", "http://127.0.0.1:45011/browse/P-4", ["1.0"], [], [], []]');
INSERT INTO "tracker_records" VALUES('P','jira http://127.0.0.1:45011','issue','899997','["P-3", "jira", "899997", "Fault 3", "Bug", "Closed", "Fixed", "ada", "2020-01-04T00:00:00Z", "2020-01-04T01:00:00Z", "2020-01-04T01:00:00Z", "http://127.0.0.1:45011/browse/P-3", ["1.0"], [], [], []]');
INSERT INTO "tracker_records" VALUES('P','jira http://127.0.0.1:45011','issue','899998','["P-2", "jira", "899998", "Fault 2", "Bug", "Closed", "Fixed", "ada", "2020-01-03T00:00:00Z", "2020-01-03T01:00:00Z", "2020-01-03T01:00:00Z", "http://127.0.0.1:45011/browse/P-2", ["1.0"], [], [], []]');
INSERT INTO "tracker_records" VALUES('P','jira http://127.0.0.1:45011','issue','899999','["P-1", "jira", "899999", "Fault 1", "Bug", "Closed", "Fixed", "ada", "2020-01-02T00:00:00Z", "2020-01-02T01:00:00Z", "2020-01-02T01:00:00Z", "http://127.0.0.1:45011/browse/P-1", ["1.0"], [], [], []]');
CREATE TABLE tracker_sources (
    project text not null,
    source text not null,
    state text not null,
    primary key (project, source)
) without rowid;
INSERT INTO "tracker_sources" VALUES('P','jira http://127.0.0.1:45011','{"cloud": false, "listed": {"version 1.0": "1.0"}, "mark": 1578272400000, "names": {"issuetype 1": ["Bug"], "project": ["P"], "resolution 1": ["Fixed"], "status 6": ["Closed"], "version 1.0": ["1.0"]}, "signed_in": false}');
CREATE TABLE tracker_stamps (
    project text primary key,
    stamp text not null
) without rowid;
INSERT INTO "tracker_stamps" VALUES('P','f6f2e867ea786365ab4ec5a0150778802882ad3014ca2e81419253d2486be968');
CREATE TABLE unknown_keys (
    project text not null,
    commit_hash text not null,
    issue_key text not null,
    written text not null,
    is_change integer not null,
    primary key (project, commit_hash, issue_key)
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
CREATE VIEW issue_commits as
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
CREATE VIEW label_counts as
select project, labeling, release, path,
    count(distinct case kind when 'heuristic' then bug end) as heuristic_bugs,
    count(distinct case kind when 'affected' then bug end) as affected_bugs
from labels
group by project, labeling, release, path;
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
COMMIT;

"""What each column of a dataset means. `datapackage.json` gives this, so every column needs it."""

from typing import NamedTuple

_LINES = {
    "Line": "lines",
    "LineBlank": "blank lines",
    "LineCode": "lines with code",
    "LineComment": "lines with a comment",
}
_COMPLEXITIES = {
    "Cyclomatic": "cyclomatic complexity",
    "CyclomaticModified": "cyclomatic complexity, with a switch counted once",
    "CyclomaticStrict": "cyclomatic complexity, with logical operators counted",
    "Essential": "essential complexity",
    "CountPath": "number of paths",
    "MaxNesting": "depth of nesting",
}
_DECLARED = {
    "Class": "classes and other types",
    "Function": "functions and methods as written",
    "Method": "methods, with an enum's implicit two",
    "ClassMethod": "static methods",
    "InstanceMethod": "instance methods",
    "MethodPublic": "public methods",
    "MethodProtected": "protected methods",
    "MethodDefault": "methods with no access modifier",
    "MethodPrivate": "private methods",
    "ClassVariable": "static fields",
    "InstanceVariable": "instance fields",
}
_OVER_METHODS = {
    "Sum{}": "Total",
    "Avg{}": "Rounded mean",
    "Max{}": "Greatest",
    "{}_Min": "Least",
    "{}_Mean": "Mean",
    "{}_Max": "Greatest",
}
_CODE_METRICS = {
    **{f"Count{name}": f"Number of {what}" for name, what in _LINES.items()},
    **{f"Avg{name}": f"Mean number of {what} in a method" for name, what in _LINES.items()},
    **{f"CountDecl{name}": f"Number of {what}" for name, what in _DECLARED.items()},
    **{name: f"The method's {what}" for name, what in _COMPLEXITIES.items()},
    **{
        form.format(name): f"{how} of the methods' {what}"
        for form, how in _OVER_METHODS.items()
        for name, what in _COMPLEXITIES.items()
    },
    "CountLineCodeDecl": "Number of lines that declare",
    "CountLineCodeExe": "Number of lines that execute",
    "RatioCommentToCode": "Comment lines over code lines",
    "CountSemicolon": "Number of semicolons outside comments and literals",
    "CountStmt": "Number of statements",
    "CountStmtDecl": "Number of declarations",
    "CountStmtExe": "Number of statements that are no declarations",
    "CountParameters": "Number of parameters",
}

# By role. Where a name means another thing at one level, `level.name` says so.
_DECLARED_COLUMNS = {
    "identifier": {
        "project": "The project's key",
        "release": "The release's name",
        "path": "The file's path in the release",
        "method": "The method's name",
        "signature": "The method with what encloses it and its parameters; unique in the file",
        "first_line": "Where the method starts, counted from 1",
        "last_line": "Where the method ends",
        "line": "The line's number in the release, counted from 1",
        "commit": "The commit's full hash",
        "backport_of": "The commit that first made this change; empty if this one did",
        "author": "A pseudonym, which is the same for all of one person's identities",
        "issues": "The keys of the issues that the commit was made for, parted by spaces",
        "authored": "When the commit was written",
        "committed": "When the commit was made",
        "is_merge": "Whether the commit is a merge, which changes nothing of its own",
    },
    "metric": {
        **_CODE_METRICS,
        "commits": "Commits that changed it during the release",
        "lines_added": "Its share of the lines added during the release",
        "lines_deleted": "Its share of the lines deleted during the release",
        "churn": "Lines added to it and deleted from it during the release",
        "active_developers": "Its developers during the release",
        "distinct_developers": "Its developers up to and including the release",
        "minor_contributors": "Developers with under 5% of its commits during the release",
        "major_contributors": "Developers with 5% or more of its commits during the release",
        "commit_ownership": "The largest share of its commits during the release",
        "ownership_ratio": "The owner's share of its changed lines during the release",
        "owner_experience": "The owner's share of the project's changed lines up to the release",
        "committer_experience": "The geometric mean of that share over its active developers",
        "line_ownership": "The largest share of its lines that one developer last changed",
        "minor_line_authors": "Developers who last changed under 5% of its lines",
        "major_line_authors": "Developers who last changed 5% or more of its lines",
        "lines": "Its lines, blank or not",
        "age": "Days from its first commit to the end of the release day",
        "past_changes": "Commits that added or edited it, up to the release",
        "past_churn": "Lines added to it and deleted from it, up to the release",
        "changes_90": "Past changes, each counting half as much for every 90 days of its age",
        "changes_365": "Past changes, each counting half as much for every 365 days of its age",
        "past_fixes": "Bugs that were known by the release day to have been fixed in it",
        "fixes_90": "Past fixes, each counting half as much for every 90 days of its age",
        "fixes_365": "Past fixes, each counting half as much for every 365 days of its age",
        "folder_fixes": "As fixes_365, over the files of its folder",
        "ns": "Top-level folders changed",
        "nd": "Folders changed",
        "nf": "Source files changed",
        "entropy": "Entropy, in bits, of the files' shares of the changed lines",
        "la": "Lines added",
        "ld": "Lines deleted",
        "lt": "The files' mean number of lines before the commit",
        "fix": "Whether the commit looked like a fix when it was made",
        "ndev": "Developers of earlier changes to the files",
        "commit.age": "The files' mean days since their last change",
        "nuc": "Distinct commits among the files' last changes",
        "exp": "The author's earlier commits",
        "rexp": "The author's earlier commits, each counting 1 / (1 + its age in whole years)",
        "sexp": "The author's earlier commits to these top-level folders",
    },
    "label": {
        "heuristic_bugs": "Apparent fixes that changed it soon after the release",
        "affected_bugs": "Bugs that list the release as affected, and whose fixes changed it",
        "traced_bugs": "Bugs that are traced to the release, and whose fixes later changed it",
        "traced_probability": "The chance that it holds a bug that was later fixed in it",
        "induced_bugs": "Bugs that are traced to this change",
        "issue": "The key of the bug whose fix changes the line, or with no issue the fix's hash",
    },
    # These come from the future too, so a model must not read them.
    "about-label": {
        "fixed_at": "When the first of its bugs was first fixed",
        "known_at": "When the first of its bugs was both fixed and resolved",
        "incomplete": "Whether the mined data is too short to label the row in full",
        "bugs_shown": "The share of its bugs that it has had time to show, by the project's delays",
    },
    "text": {
        "text": "The source code",
        "message": "The commit's message, with people's names and addresses taken out",
        "diff": "The commit's changes to source files, as a unified diff with no context",
    },
}
TIMES = ("authored", "committed", "fixed_at", "known_at")


class Meaning(NamedTuple):
    role: str
    description: str


_MEANINGS = {
    name: Meaning(role, f"{description}.")
    for role, columns in _DECLARED_COLUMNS.items()
    for name, description in columns.items()
}


def meaning(level: str, column: str) -> Meaning:
    return _MEANINGS.get(f"{level}.{column}") or _MEANINGS[column]

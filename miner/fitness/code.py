"""Whether the product's files have their code metrics."""

from miner.common.progress import counted
from miner.fitness.subject import Finding, Subject, share

_FEW = 0.1  # of the product's files. Most projects have some scripts that no parser reads


def code_metrics(subject: Subject) -> Finding:
    files = subject.rows(
        """select path, max(problem) from release_files
        join code_metrics using (project, blob, extension)
        where project = ? and not (is_test or is_excluded or is_auxiliary) group by path"""
    )
    lacking = {path: problem for path, problem in files if problem}
    failed = [path for path, problem in lacking.items() if not problem.startswith("no parser")]
    examples = [f"{path}: {lacking[path]}" for path in dict.fromkeys([*failed, *lacking])]
    return Finding(
        "code metrics",
        bool(failed) or len(lacking) > _FEW * len(files),
        f"{share(len(lacking), len(files))} of the product's files lack some code metrics: "
        f"{counted(examples)}.",
        "They keep their rows and labels. To leave them out, use the setting `excluded_paths`.",
    )

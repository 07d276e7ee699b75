import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

from experiments.reporting.latex import to_latex

AWKWARD = r"<b>&$x_$ \input{x} [*~^|%#"


def large():
    """Too wide and too long for a page, with text that LaTeX would otherwise run."""
    values = np.random.default_rng(0).normal(size=(70, 14)).round(3)
    table = pd.DataFrame(values, columns=[f"gain of method W{n}" for n in range(14)])
    table.insert(0, "dataset", [f"CONFIGURATION-2.{n}" for n in range(70)])
    table.insert(0, "project", "P")
    return table.assign(message=[AWKWARD, "W" * 60, "P→N ≥ 1 " * 9, *"x" * 67])


def test_a_split_table_keeps_every_value_beside_the_name_of_its_row():
    table = large().drop(columns="message")
    found = {}
    for name, rest in re.findall(r"^P & (CONF\S+) & (.*) \\\\$", to_latex(table), re.MULTILINE):
        found.setdefault(name, []).extend(map(float, rest.replace("$", "").split(" & ")))
    assert found == {row[1]: list(row[2:]) for row in table.to_numpy()}


def test_names_stay_text():
    assert r"\textless{}b\textgreater{}\&\$x\_\$" in to_latex(pd.DataFrame({"name": [AWKWARD]}))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on PATH")
def test_it_compiles_and_fits_the_page(tmp_path):
    (tmp_path / "t.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{to_latex(large())}"
        r"\end{document}"
    )
    command = ["pdflatex", "-halt-on-error", "-no-shell-escape", "t.tex"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert "Overfull" not in log

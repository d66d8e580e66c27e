import html
import re
import shutil
import statistics
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from markdown_it import MarkdownIt
from report.made_up import NASTY, record, run, sweep

from skewlab.evaluation.grid import Grid
from skewlab.evaluation.record import write_record
from skewlab.report.analysis import Analysis
from skewlab.report.summary import runs_table, summary_frame
from skewlab.report.writing import write_analysis

NAMES = [NASTY, "=SUM(A1)", "[1] a--b", "*x* _y_ `z` ~~w~~", 'ð "q" &amp; 😀']


def troubled():
    return record(
        run("a", "none", "knn", [0.5, 0.6, 0.7], precision=[0.2, np.nan, 0.4]),
        run("a", "smote", "knn", [0.9, None, 0.9]),
        run("a", "adasyn", "knn", [0.6, 0.7, 0.8], fell_back=True),
        run("a", "none", "knn", [], representation="tsne_image"),
        run("b", "none", "knn", [0.4, 0.5, 0.6]),
        run("b", "smote", "knn", [None] * 3),
    )


def named():
    return record(*(run(name, r, "knn", [0.5, 0.6], fell_back=True) for name in NAMES for r in ("none", "my_own%")))


def test_seeds_are_pooled_and_variants_are_not():
    made = record(
        run("a", "none", "knn", [0.5, 0.6]),
        run("a", "none", "knn", [0.7, np.nan], seed=1),
        run("a", "none", "knn", [0.1, 0.2], variant="model.k=1"),
    )
    pooled, other = summary_frame(Grid(made)).to_dict("records")
    assert (pooled["seed"], pooled["folds"], other["variant"]) == ("0 1", 4, "model.k=1")
    assert (pooled["f1_mean"], pooled["f1_std"]) == pytest.approx((0.6, statistics.stdev([0.5, 0.6, 0.7])))


def test_summary_counts_and_marks_trouble():
    summary = summary_frame(Grid(troubled()))
    assert list(summary["status"]) == ["ok", "failed", "ok", "skipped", "ok", "failed"]
    assert list(summary["failed"]) == [0, 1, 0, 0, 0, 3]
    assert list(summary["mark"]) == ["", "†", "‡", "", "", "†"]
    assert list(summary["f1_mean"].isna()) == [False, False, False, True, False, True]


def test_a_cell_with_a_failed_fold_is_never_the_best():
    cells = [row[2] for row in runs_table(Grid(troubled())).rows]
    assert [str(cell) for cell in cells[1:4]] == ["0.900 ± 0.000†", "0.700 ± 0.100‡", "skipped"]
    assert [cell.bold for cell in cells] == [False, False, True, False, False, False]


def test_a_run_that_failed_before_its_split_adds_no_fold():
    made = record(run("a", "none", "knn", [0.5, 0.6]), run("a", "smote", "knn", []), run("b", "smote", "knn", []))
    made.results = made.results.replace({"status": {"skipped": "failed"}}).astype({"repeat": "Int64", "fold": "Int64"})
    assert "stratified 2-fold cross-validation, seed 0 for a; no folds for b." in runs_table(Grid(made)).caption


def test_a_fold_that_fails_for_all_hinders_none():
    made = record(run("a", "none", "knn", [0.5, None, 0.6]), run("a", "smote", "knn", [0.7, None, 0.8]))
    assert [row[2].bold for row in runs_table(Grid(made)).rows] == [False, True]


def test_paper_table_marks_gaps(tmp_path):
    write_analysis(Analysis(troubled()), tmp_path, page=False)
    text = (tmp_path / "tables/precision.md").read_text(encoding="utf-8")
    assert "| a | 0.300 ± 0.141§ | 0.900 ± 0.000† | **0.700 ± 0.100**‡ |" in text
    assert "| b | 0.500 ± 0.100 | failed | not run |" in text
    assert "stratified 3-fold cross-validation, seed 0" in text
    assert "‡ The sampler fell back" in text


def test_ties_share_bold_and_rank_and_low_brier_wins(tmp_path):
    scores = {"a": [0.5, 0.5, 0.1], "b": [0.3, 0.2, 0.1]}
    runs = [run(name, r, "knn", [s]) for name, row in scores.items() for r, s in zip("xyz", row, strict=True)]
    write_analysis(Analysis(record(*runs)), tmp_path, page=False)
    assert "| a | **0.500** | **0.500** | 0.100 |" in (tmp_path / "tables/f1.md").read_text(encoding="utf-8")
    assert list(pd.read_csv(tmp_path / "tables/f1.csv").iloc[-1]) == ["Mean rank", 1.25, 1.75, 3]
    assert list(pd.read_csv(tmp_path / "tables/brier.csv").iloc[-1]) == ["Mean rank", 2.75, 2.25, 1]


def test_significance_has_its_columns(tmp_path):
    write_analysis(Analysis(sweep(list("abcdef"), ["none", "smote"], ["knn"], rows=10)), tmp_path, page=False)
    tests = pd.read_csv(tmp_path / "significance.csv")
    assert " ".join(tests.columns) == "metric within a b test r_plus r_minus p p_holm"
    assert list(tests.iloc[0, :5]) == ["f1", "knn", "none", "smote", "wilcoxon"]
    assert (tests["r_plus"] + tests["r_minus"] == 21).all()


def test_names_stay_text_in_markdown_and_csv(tmp_path):
    write_analysis(Analysis(named()), tmp_path, page=False)
    page = MarkdownIt("js-default", {"html": True}).render((tmp_path / "tables/f1.md").read_text(encoding="utf-8"))
    cells = re.findall(r'<td style="text-align:left">([^<]*)</td>', page)
    assert [html.unescape(cell) for cell in cells] == [*NAMES, "Mean rank"]
    for file in ("summary.csv", "tables/f1.csv"):
        assert list(pd.read_csv(tmp_path / file).iloc[:, 0].unique()[:2]) == [NASTY, "'=SUM(A1)"]


@pytest.mark.skipif(not shutil.which("pdflatex") or not shutil.which("pdftotext"), reason="needs pdflatex, pdftotext")
@pytest.mark.parametrize("packages", ["booktabs", "booktabs,graphicx"])
def test_latex_compiles(tmp_path, packages):
    large = sweep([f"set{n}" for n in range(15)], list("abcde"), ["knn", "tree"], rows=10, extras=False)
    for name, made in [("named", named()), ("troubled", troubled()), ("large", large)]:
        write_analysis(Analysis(made), tmp_path / name, page=False)
    files = [path for stem in ("summary", "*f1", "thresholds", "friedman") for path in tmp_path.rglob(f"{stem}.tex")]
    body = "".join(rf"\input{{{path.relative_to(tmp_path).as_posix()}}}\clearpage" for path in files)
    document = rf"\documentclass{{article}}\usepackage{{{packages}}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "paper.tex").write_text(document)
    command = ["pdflatex", "-no-shell-escape", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-1500:]
    assert "Float too large" not in done.stdout
    if "graphicx" in packages:
        text = subprocess.check_output(["pdftotext", "paper.pdf", "-"], cwd=tmp_path, encoding="utf-8")
        for piece in ("<script>alert(1)</script> =SUM(A1) 5%", "[1] a--b", "& #1", "[U+5BA2][U+6237]", "set14"):
            assert piece in text
        assert "客" in (tmp_path / "named/summary.tex").read_text(encoding="utf-8")


def test_rewriting_removes_only_our_stale_files(tmp_path):
    write_analysis(Analysis(sweep(["a"], ["none", "smote"], ["knn"], extras=False)), tmp_path)
    assert (tmp_path / "figures/box_plots.pdf").exists()
    mine = ["figures/mine.pdf", "tables/mine.tex", "notes.md"]
    for name in mine:
        (tmp_path / name).write_text("mine")
    write_analysis(Analysis(record(run("a", "none", "knn", [0.5, 0.6]))), tmp_path, page=False)
    ours = [f"{stem}.{kind}" for stem in ("summary", "tables/intervals") for kind in ("csv", "md", "tex")]
    assert {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("[!.]*.*")} == {*mine, *ours}


def test_tables_of_a_single_run_import_nothing_slow(tmp_path):
    write_record(record(run("a", "none", "knn", [0.5, 0.6])), tmp_path)
    script = (
        "import sys, pathlib; from skewlab.evaluation.record import read_record; out = pathlib.Path();"
        "from skewlab.report.writing import write_analysis; from skewlab.report.answer import opening;"
        "from skewlab.report.analysis import Analysis;"
        "write_analysis(Analysis(read_record(out)), out, page=False); opening(Analysis(read_record(out)));"
        "print({'matplotlib', 'scipy.stats', 'sklearn', 'torch', 'jinja2'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True).strip() == "set()"

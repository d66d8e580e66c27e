"""Write a record's tables, figures and page into its folder."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from skewlab.evaluation.record import RESULTS, SCORES
from skewlab.files.ownership import check_replaceable, recorded_files, remove_own
from skewlab.files.writing import Files, write_files
from skewlab.report import formats
from skewlab.report.analysis import Analysis
from skewlab.report.descriptive import dataset_table, sensitivity_table, times_table
from skewlab.report.main_table import main_table
from skewlab.report.significance import friedman_table, rank_table, significance_frame, threshold_tables
from skewlab.report.summary import interval_table, summary_frame
from skewlab.report.table import Table

TOP_FILES = ["summary.csv", "summary.md", "summary.tex", "significance.csv", "report.html"]
TABLES = ["intervals", "thresholds", "friedman", "datasets", "times", "sensitivity", "groups"]


def check_report_files(out: Path, own_scores: Sequence[str] = ()) -> None:
    """Refuse, before any work, a folder in which the report would replace a file that is not skewlab's own."""
    names = [*TABLES, *(kind + score for score in [*SCORES, *own_scores] for kind in ("", "tests_", "ranks_"))]
    tables = [out / "tables" / f"{name}.{suffix}" for name in names for suffix in ("csv", "md", "tex")]
    check_replaceable([*_report_files(out), *tables], RESULTS)


def write_analysis(analysis: Analysis, out: Path, page: bool = True) -> None:
    """Write the summary files, for a sweep `significance.csv` and `tables/`, and with `page` the page and figures."""
    files = _table_files(analysis)
    if page:
        from skewlab.report.page import page_files

        files.update(page_files(analysis))
    write_files(out, files, RESULTS)
    remove_own(set(_report_files(out)) - {out / name for name in files}, RESULTS)


def _report_files(out: Path) -> list[Path]:
    """Where an earlier report may have left files."""
    in_folders = [*recorded_files(out / "tables", RESULTS), *recorded_files(out / "figures", RESULTS)]
    return [*(out / name for name in TOP_FILES), *in_folders]


def _table_files(analysis: Analysis) -> Files:
    grid = analysis.grid
    files: Files = {"summary.csv": summary_frame(grid), **_printed("summary", [main_table(analysis)])}
    if len(grid.tasks) == 1 and grid.scores:
        files |= _in_all_formats("intervals", [interval_table(grid)])
    if grouped := analysis.decisions_with("groups"):
        groups = pd.concat({key: report.group_frame() for key, report in grouped.items()}, names=["dataset", "method"])
        files["tables/groups.csv"] = groups.reset_index(["dataset", "method"])
    if analysis.is_sweep:
        files["significance.csv"] = significance_frame(grid, analysis.comparisons)
        for score, table in analysis.score_tables.items():
            files |= _in_all_formats(score, [table])
            files |= _in_all_formats(f"tests_{score}", analysis.test_tables[score])
            files |= _in_all_formats(
                f"ranks_{score}", rank_table(grid, analysis.groups, analysis.rankings[score], score)
            )
        files |= _in_all_formats("thresholds", threshold_tables(grid, analysis.threshold_comparisons))
        files |= _in_all_formats("friedman", friedman_table(grid, analysis.groups, analysis.rankings))
        files |= _in_all_formats("datasets", [dataset_table(grid)])
        files |= _in_all_formats("times", [times_table(grid)])
        files |= _in_all_formats("sensitivity", sensitivity_table(grid, analysis.sensitivities))
    return files


def _printed(name: str, tables: list[Table]) -> Files:
    return {f"{name}.md": formats.markdown(tables), f"{name}.tex": formats.latex(tables, label=Path(name).name)}


def _in_all_formats(name: str, tables: list[Table]) -> Files:
    if not tables:
        return {}
    return {f"tables/{name}.csv": pd.concat(map(formats.frame, tables)), **_printed(f"tables/{name}", tables)}

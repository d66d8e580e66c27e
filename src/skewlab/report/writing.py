"""Write a record's tables, figures and page into its folder."""

import re
from pathlib import Path

import pandas as pd

from skewlab.files.writing import whole_file, write_csv, write_text
from skewlab.report import formats
from skewlab.report.analysis import Analysis
from skewlab.report.significance import friedman_table, significance_frame, threshold_tables
from skewlab.report.summary import interval_table, runs_table, summary_frame
from skewlab.report.table import Table

# Lists what the last report wrote, so that the next can remove what is stale and leave the user's files alone.
MANIFEST = ".report-files"
_OURS = re.compile(r"significance\.csv|report\.html|(tables|figures)/[\w-]+\.(csv|md|tex|pdf)")

Files = dict[str, str | bytes | pd.DataFrame]


def write_analysis(analysis: Analysis, out: Path, page: bool = True) -> None:
    """Write the summary files, for a sweep `significance.csv` and `tables/`, and with `page` the page and figures."""
    files = _table_files(analysis)
    if page:
        from skewlab.report.page import page_files

        files.update(page_files(analysis))
    out.mkdir(parents=True, exist_ok=True)
    _remove_stale(out, files)
    write_text(out / MANIFEST, "".join(f"{name}\n" for name in files))
    for name, content in files.items():
        (out / name).parent.mkdir(exist_ok=True)
        if isinstance(content, pd.DataFrame):
            write_csv(out / name, content)
        else:
            with whole_file(out / name) as scratch:
                scratch.write_bytes(content.encode() if isinstance(content, str) else content)


def _table_files(analysis: Analysis) -> Files:
    grid = analysis.grid
    files: Files = {"summary.csv": summary_frame(grid), **_printed("summary", [runs_table(grid)])}
    if len(grid.tasks) == 1 and grid.scores:
        files |= _in_all_formats("intervals", [interval_table(grid)])
    if analysis.is_sweep:
        files["significance.csv"] = significance_frame(grid, analysis.comparisons)
        for score, table in analysis.score_tables.items():
            files |= _in_all_formats(score, [table])
            files |= _in_all_formats(f"tests_{score}", analysis.test_tables[score])
        files |= _in_all_formats("thresholds", threshold_tables(grid, analysis.threshold_comparisons))
        files |= _in_all_formats("friedman", friedman_table(grid, analysis.rankings))
    return files


def _printed(name: str, tables: list[Table]) -> Files:
    return {f"{name}.md": formats.markdown(tables), f"{name}.tex": formats.latex(tables)} if tables else {}


def _in_all_formats(name: str, tables: list[Table]) -> Files:
    if not tables:
        return {}
    return {f"tables/{name}.csv": pd.concat(map(formats.frame, tables)), **_printed(f"tables/{name}", tables)}


def _remove_stale(out: Path, files: Files) -> None:
    before = (out / MANIFEST).read_text(encoding="utf-8").splitlines() if (out / MANIFEST).is_file() else []
    for name in before:
        if name not in files and _OURS.fullmatch(name):
            (out / name).unlink(missing_ok=True)

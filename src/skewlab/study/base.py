"""What `skewlab.fit`, `skewlab.run` and `skewlab.evaluate` return."""

import html
from abc import ABC, abstractmethod
from os import PathLike
from pathlib import Path

import pandas as pd

from skewlab.pipeline.classifier import SkewClassifier
from skewlab.report.findings import DescribedFinding

PAGE_HEIGHT = 900  # pixels, in a notebook


class Study(ABC):
    """The predictions of some runs or of an evaluation, and all that follows from them. A notebook shows its page.

    Attributes
    ----------
    results, summary, predictions : DataFrame
        As the CSV files of those names, with labels of the user's own type. A sweep's predictions start with the
        columns that name a run.
    answer, page : str
        The result in plain sentences, and `report.html`.
    findings : list
        What the audit found; or which promises are broken and which columns have moved.
    model : SkewClassifier or None
        The model as it is saved; of several on one data set, the best. None without `save=true`.
    folder : Path or None
        Where it was last written.
    """

    results: pd.DataFrame
    summary: pd.DataFrame
    predictions: pd.DataFrame
    answer: str
    page: str
    findings: list[DescribedFinding]
    model: SkewClassifier | None
    folder: Path | None = None

    def write(self, folder: str | PathLike[str]) -> Path:
        """Write the files that the command line would, and give their folder. Other results there are never lost."""
        self._write(out := Path(folder).expanduser())
        self.folder = out
        return out

    @abstractmethod
    def _write(self, out: Path) -> None: ...

    def __repr__(self) -> str:
        return self.answer

    def _repr_html_(self) -> str:
        """In a frame, so that the page's styles and the notebook's leave each other alone."""
        return f'<iframe srcdoc="{html.escape(self.page)}" style="width:100%;height:{PAGE_HEIGHT}px;border:0"></iframe>'

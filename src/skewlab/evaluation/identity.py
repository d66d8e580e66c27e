"""What tells one run from another."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

RUN_COLUMNS = ["dataset", "representation", "resampler", "model", "split", "variant", "seed"]


class Setting(NamedTuple):
    """A key that differs from its default, with its value as it would be typed."""

    key: str
    value: str

    def __str__(self) -> str:
        return f"{self.key}={self.value}"


@dataclass(frozen=True)
class RunIdentity(Mapping[str, Any]):
    """A run's data set, options, settings and seed. As a mapping, it is the `RUN_COLUMNS` of the run's results."""

    dataset: str
    representation: str
    resampler: str
    model: str
    split: str
    settings: tuple[Setting, ...]
    seed: int

    @classmethod
    def from_row(cls, row: Mapping[Any, Any]) -> "RunIdentity":
        """The identity in a row of `results.csv`, or in an entry of `run.json`."""
        words = sorted(filter(None, re.split(r"\s+(?=[\w.+~]+=)", row["variant"] or "")))
        settings = tuple(Setting(key, value) for key, _, value in (word.partition("=") for word in words))
        return cls(settings=settings, **{column: row[column] for column in RUN_COLUMNS if column != "variant"})

    @property
    def variant(self) -> str:
        """The settings as text, such as `model.k=3 thresholds=false`."""
        return " ".join(map(str, self.settings))

    @property
    def reference_names(self) -> list[str]:
        """What `reference` may call this run: its resampler, its model, and a loss other than the default."""
        return [self.resampler, self.model, *(value for key, value in self.settings if key == "model.loss")]

    def describe(self) -> str:
        """Everything, as `key=value` words."""
        options = [f"{column}={self[column]}" for column in RUN_COLUMNS if column != "variant"]
        return " ".join([*options, *map(str, self.settings)])

    def __str__(self) -> str:
        return " ".join([self.dataset, self.resampler, self.model, *map(str, self.settings)])

    def __getitem__(self, column: str) -> Any:
        if column not in RUN_COLUMNS:
            raise KeyError(column)
        return getattr(self, column)

    def __iter__(self) -> Iterator[str]:
        return iter(RUN_COLUMNS)

    def __len__(self) -> int:
        return len(RUN_COLUMNS)

"""The resolved config of one run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from skewlab.pipeline.decision import Decision

Part = Mapping[str, Any]
"""The config of one option of a group: its `name`, its `_target_` if it has a class, and its keys."""

METHOD_GROUPS = ("representation", "resampler", "model")


@dataclass(frozen=True)
class RunConfig:
    """The groups and keys of `configs/config.yaml`, which says what each means. `vars` gives what is stored."""

    dataset: Part
    representation: Part
    resampler: Part
    model: Part
    split: Part
    executor: Part
    seed: int
    device: str
    out: str | None
    save: bool
    metric: str
    scores: Sequence[str]
    names: Mapping[str, str]
    reference: str | None
    label: str | None
    thresholds: bool
    page: bool
    fresh: bool
    by: Sequence[str]
    decision: Mapping[str, Any]
    tune: Mapping[str, Any]

    @property
    def methods(self) -> dict[str, Part]:
        """The representation, the resampler and the model, by their groups."""
        return {group: getattr(self, group) for group in METHOD_GROUPS}

    @property
    def rule(self) -> Decision:
        return Decision(**self.decision)

    @property
    def is_tuned(self) -> bool:
        return bool(self.tune["trials"])

    @property
    def has_own_table(self) -> bool:
        """Whether the data are the user's file or DataFrame, and not of the catalogue."""
        return bool(self.dataset.get("path")) or self.dataset["name"] == "file"

    def setting(self, key: str, default: Any) -> Any:
        """The value of a key such as `model.max_depth`, or `default` if the run has no such key."""
        value: Any = vars(self)
        for part in key.split("."):
            if not isinstance(value, Mapping) or part not in value:
                return default
            value = value[part]
        return value

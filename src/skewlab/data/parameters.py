"""Declare a method's parameters once, as annotated fields, and check their values against the annotations."""

import dataclasses
import math
from collections.abc import Callable, Sequence
from functools import cache
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, dataclass_transform, get_args, get_origin, get_type_hints

from skewlab.data.errors import Refusal

Class = TypeVar("Class", bound=type)

Count = Annotated[int, "a whole number of at least 1", lambda value: value >= 1]
Several = Annotated[int, "a whole number of at least 2", lambda value: value >= 2]
Whole = Annotated[int, "a whole number of at least 0", lambda value: value >= 0]
Positive = Annotated[float, "a number above 0", lambda value: value > 0]
NonNegative = Annotated[float, "a number of at least 0", lambda value: value >= 0]
Share = Annotated[float, "a number from 0 to 1", lambda value: 0 <= value <= 1]
OpenShare = Annotated[float, "a number between 0 and 1", lambda value: 0 < value < 1]


class BadParameter(Refusal):
    """A setting is wrong in itself, whatever the data."""


@dataclass_transform(kw_only_default=True, eq_default=False)
def parameters(cls: Class) -> Class:
    """Give a class the constructor that scikit-learn expects: it stores its own fields and those it inherits."""
    dataclasses.dataclass(kw_only=True, eq=False, repr=False)(cls)
    if hasattr(cls, "_get_param_names"):  # which would read the signature anew at each of a sweep's many clones
        from sklearn.base import BaseEstimator  # here, so that a class that is no estimator does not load it

        names = BaseEstimator._get_param_names.__func__
        cls._get_param_names = classmethod(cache(names))  # type: ignore[arg-type]
    return cls


def check_parameters(method: Any, prefix: str = "") -> None:
    """Refuse a value that its field's annotation does not allow."""
    for name, (allows, wanted) in _rules(type(method)).items():  # type: ignore[arg-type]
        value = getattr(method, name)
        if not allows(value):
            raise BadParameter(f"{prefix or type(method).__name__}.{name} is {value!r}. Set it to {wanted}.")


@cache
def _rules(cls: type) -> dict[str, tuple[Callable[[Any], bool], str]]:
    if not dataclasses.is_dataclass(cls):
        return {}
    hints = get_type_hints(cls, include_extras=True)
    return {field.name: _rule(hints[field.name]) for field in dataclasses.fields(cls)}


def _rule(hint: Any) -> tuple[Callable[[Any], bool], str]:
    """A test of whether a value fits an annotation, and the words for what does."""
    origin, parts = get_origin(hint), get_args(hint)
    if origin is Annotated:
        base, wanted, in_range = parts[:3]
        if base is object:
            return in_range, wanted
        kind = Integral if base is int else Real
        return lambda v: isinstance(v, kind) and not isinstance(v, bool) and math.isfinite(v) and in_range(v), wanted
    if origin is Literal:
        return lambda v: isinstance(v, str) and v in parts, " or ".join(parts)
    if origin in (Union, UnionType):
        rules = [_rule(part) for part in parts]
        return lambda v: any(allows(v) for allows, _ in rules), ", or ".join(wanted for _, wanted in rules)
    if origin is Sequence:
        allows, wanted = _rule(parts[0])
        return lambda v: isinstance(v, list | tuple) and len(v) > 0 and all(map(allows, v)), f"a list, each {wanted}"
    plain = {NoneType: "null", bool: "true or false", str: "text"}
    if hint in plain:
        return lambda v: isinstance(v, hint), plain[hint]
    return lambda v: True, "anything"

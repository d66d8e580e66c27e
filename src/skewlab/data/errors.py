"""The error for input that skewlab will not work on."""

import difflib
from collections.abc import Iterable


class Refusal(ValueError):
    """The input cannot be used. The message names the cause and the remedy, and is shown without a traceback."""


def check_limit(method: object, most: int, found: int, what: str, remedy: str) -> None:
    """Refuse work that is past a method's stated limit."""
    if found > most:
        raise Refusal(f"{type(method).__name__} takes at most {most:,} {what}, not {found:,}. {remedy}")


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the choices nearest to a mistyped word, or lists some when none is near."""
    spelled = {str(choice).casefold(): str(choice) for choice in choices}
    near = difflib.get_close_matches(word.casefold(), spelled, n=3, cutoff=0.6)
    if near:
        return "Did you mean " + " or ".join(f'"{spelled[name]}"' for name in near) + "?"
    names = list(spelled.values())
    return "There are: " + ", ".join(names[:40]) + (", ..." if len(names) > 40 else ".") if names else "There are none."

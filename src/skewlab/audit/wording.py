"""Words that the audit and the report share. The report reads them without loading the audit's libraries."""


def forest_words(loose: float, strict: float) -> str:
    """The end of a finding's text, which the answer replaces with an estimate for the user's own method."""
    return f" A quick forest has a PR-AUC of {strict:.2f} under this split, and {loose:.2f} under random folds."

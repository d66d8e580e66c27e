"""Count the promises of `skewlab.fit` that its model keeps on rows, groups and months that it has never seen.

    python scripts/studies/promises.py FOLDER [KEY=VALUE ...]

FOLDER holds the tables, but for the catalogue's, as `NAME.csv.gz` with the label in `y`. Each is fitted on 60% of its
rows with the defaults, or with the keys given. The rest is evaluated whole, in four parts, and with its labels
shuffled. A promise is kept if the 95% interval of the difference holds zero, or for a score if that is not
significantly lower.
"""

import sys
import warnings
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

import skewlab
from skewlab.composing.configs import option_defaults
from skewlab.evaluation.groups import least_difference
from skewlab.runs.loading import load_dataset

MOST_ROWS, TRAINED, SEEDS, PARTS = 16_000, 0.6, 2, 4
NEW_ROWS = """
    Amazon_employee_access attrition birds births blood-transfusion-service-center caravan cards cervical churn
    credit-g credit_card_clients_default defaults diabetes jm1 loans machines online_shoppers_intention
    polish_companies_bankruptcy sms
"""
CATALOGUE = (
    "abalone19 adult car_good ecoli3 haberman page_blocks0 segment0 spambase vehicle0 winequality_red4 yeast3 yeast5"
)
NEW_GROUPS = {"colon": "id", "covid": "subject_id", "ratings": "userId"}
NEW_MONTHS = {"birds": "date", "departures": "at", "flights": "scheduled", "hotel": "arrival", "ratings": "at"}
LEAKS = {"births": ["weight"], "cards": ["share", "expenditure"], "hotel": ["reservation_status_date"]}
FIGURES = {"pr_auc": "PR-AUC", "flagged": "flagged", "cases": "cases", "precision": "precision", "recall": "recall"}


def read(folder: Path, name: str) -> pd.DataFrame:
    if name in CATALOGUE.split():
        dataset = load_dataset(option_defaults("dataset", name)[0])
        return pd.DataFrame(dataset.features.to_dict("list") | {"y": (dataset.labels == dataset.positive) * 1})
    table = pd.read_csv(next(folder.rglob(f"{name}.csv.gz")), low_memory=False)
    return table.drop(columns=["fold", *LEAKS.get(name, [])], errors="ignore")


def parts_of(table: pd.DataFrame, new: str, column: str, seed: int) -> tuple[pd.DataFrame, list[pd.DataFrame]]:
    """The rows to fit on, and the others in parts. A group is whole on one side, and months follow each other."""
    rng = np.random.default_rng(seed)
    if new == "months":
        table = table.sort_values(column, kind="stable")[-MOST_ROWS * (seed + 1) :][:MOST_ROWS]
        place = np.arange(len(table)) / len(table)
    else:
        unit = pd.factorize(table[column])[0] if column else np.arange(len(table))
        place = rng.random(unit.max() + 1)[unit] * max(1, len(table) / MOST_ROWS)
    edges = np.linspace(TRAINED, 1, PARTS + 1)
    return table[place < TRAINED], [table[(low <= place) & (place < high)] for low, high in pairwise(edges)]


def measure(table: pd.DataFrame, new: str, column: str, seed: int, words: list[str]) -> dict[str, object]:
    past, parts = parts_of(table, new, column, seed)
    split = {"groups": ["split=group"], "months": ["split=time"]}.get(new, []) + [f"split.column={column}"] * bool(
        column
    )
    model, later = skewlab.fit(past, "y", "page=false", *split, *words).model, pd.concat(parts)
    whole = skewlab.evaluate(model, later)
    row: dict[str, object] = {"verdict": whole.verdict, "revised": bool(model.promise_["revised"])}
    for name, (found, promised, _) in whole.check.figures().items():
        if name in FIGURES:
            too_high = name in ("flagged", "cases") and least_difference(found, promised) > 0
            kept = not too_high and not least_difference(promised, found) > 0
            row |= {f"{name} promised": promised.score, f"{name} found": found.score, FIGURES[name]: kept}
    verdicts = [skewlab.evaluate(model, part).verdict for part in parts if part["y"].nunique() > 1]
    shuffled = later.assign(y=np.random.default_rng(seed).permutation(later["y"]))
    row |= {"parts": len(verdicts), "parts failed": verdicts.count("fails")}
    return row | {"shuffled failed": skewlab.evaluate(model, shuffled).verdict == "fails"}


def main(folder: Path, words: list[str]) -> None:
    cases = [(name, "rows", "") for name in NEW_ROWS.split()]
    cases += [(name, "catalogue", "") for name in CATALOGUE.split()]
    cases += [(name, "groups", column) for name, column in NEW_GROUPS.items()]
    cases += [(name, "months", column) for name, column in NEW_MONTHS.items()]
    rows = []
    for name, new, column in cases:
        table = read(folder, name)
        for seed in range(SEEDS if new != "months" or len(table) >= SEEDS * MOST_ROWS else 1):
            rows.append({"table": name, "new": new, **measure(table, new, column, seed, words)})
            print(*(f"{value:.3f}" if isinstance(value, float) else value for value in rows[-1].values()), flush=True)
    found = pd.DataFrame(rows).assign(fits=1)
    found = found.assign(**pd.get_dummies(found["verdict"]))
    print(
        found.drop(columns=["table", "verdict"])
        .select_dtypes(exclude=float)
        .groupby(found["new"])
        .sum(numeric_only=True)
        .T
    )
    errors = {name: found[f"{name} found"] / found[f"{name} promised"] - 1 for name in FIGURES}
    for what, values in {
        "Median change": pd.DataFrame(errors),
        "Median size of the change": pd.DataFrame(errors).abs(),
    }.items():
        print(what, values.groupby(found["new"]).median().round(3), sep="\n")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    main(Path(sys.argv[1]), sys.argv[2:])

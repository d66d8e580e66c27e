"""Records made without training anything."""

import zlib

import numpy as np
import pandas as pd

from skewlab.composing.options import root_config
from skewlab.evaluation.config import RunConfig
from skewlab.evaluation.identity import RunIdentity
from skewlab.evaluation.record import RESULT_COLUMNS, SCORES, Record, RunRecord
from skewlab.pipeline import Predictions

NASTY = "<script>alert(1)</script> =SUM(A1) 5% a_b|c $x^{$ & #1 \\ *é* 客户"


def run(dataset, resampler, model, scores, *, seed=0, variant="", split="cv", representation="raw", folds=5, **others):
    """A run and its results. Every score takes the values `scores` unless it is named; None is a failed fold."""
    identity = {"dataset": dataset, "representation": representation, "resampler": resampler, "model": model}
    identity = RunIdentity.from_row(identity | {"split": split, "variant": variant, "seed": seed})
    rows, details = [], []
    for place, value in enumerate(scores):
        at = {"repeat": place // folds, "fold": place % folds}
        if value is None:
            rows.append({**identity, **at, "status": "failed", "note": "the loss became NaN"})
            continue
        values = {score: others[score][place] if score in others else value for score in SCORES}
        rows.append({**identity, **at, "status": "ok", "note": "", **values, "seconds": 0.1})
        details.append({**at, "train_rows": 80, "test_rows": 20, "fell_back": others.get("fell_back", False)})
    rows = rows or [{**identity, "status": "skipped", "note": "k-NN takes no image"}]
    parts = {group: {"name": name} for group, name in identity.items() if group not in ("variant", "seed")}
    config = RunConfig(**root_config()[0] | parts | {"split": {"name": split, "folds": folds}, "executor": {}})
    made = RunRecord(identity, config, None, {"folds": details})
    return made, rows


def record(*runs, metric="pr_auc", reference=None, families=None, labels=("no", "yes")):
    """A record of what `run` returned."""
    datasets = {
        name: {
            "checksum": f"{zlib.crc32(name.encode()):08x}",
            "family": (families or {}).get(name),
            "credit": "Made up for a test.",
            "rows": 100,
            "columns": 4,
            "classes": dict.fromkeys(labels, 50),
            "target": "outcome",
            "positive": labels[-1] if len(labels) == 2 else None,
            "notes": [],
            "audit": {"classes": dict.fromkeys(labels, 50), "findings": []},
        }
        for name in dict.fromkeys(made.identity["dataset"] for made, _ in runs)
    }
    for place, (made, _) in enumerate(runs):
        made.folder = f"runs/{place}" if len(runs) > 1 else "."
    about = {"command": "skewlab run", "metric": metric, "reference": reference, "versions": {"skewlab": "0.1.0"}}
    about |= {"device": "cpu", "seconds": 1.5, "datasets": datasets}
    results = pd.DataFrame([row for _, rows in runs for row in rows], columns=RESULT_COLUMNS)
    return Record(results, [made for made, _ in runs], about)


def sweep(datasets, resamplers, models, *, repeats=1, rows=200, labels=("no", "yes"), column="age", extras=True):
    """A full record with predictions and details, in which later resamplers and models do better."""
    random = np.random.default_rng(0)
    runs = []
    for dataset in datasets:
        base = random.uniform(0.4, 0.7)
        for skill, (model, resampler) in enumerate((m, r) for m in models for r in resamplers):
            made, results = run(dataset, resampler, model, base + skill / 50 + random.normal(0, 0.04, 5 * repeats))
            made.tested = _predictions(random, rows, repeats, labels, 1 + skill / 6)
            for fold in made.details["folds"]:
                fold["threshold"] = 0.5
                fold["importance"] = {column: random.uniform(0.25, 0.35), "income": 0.05, "city": -0.002}
            if extras:
                _add_extras(random, made.details["folds"], resampler, model, labels)
            runs.append((made, results))
    return record(*runs, labels=labels)


def _predictions(random, rows, repeats, labels, skill):
    row = np.tile(np.arange(rows), repeats)
    truth = np.maximum(row % 7 - 7 + len(labels), 0)
    odds = np.exp(skill * (random.normal(size=(len(row), len(labels))) + np.eye(len(labels))[truth]))
    odds *= np.bincount(truth)
    shares = odds / odds.sum(axis=1, keepdims=True)
    classes = sorted(labels)
    truth, shares = np.argsort(np.argsort(labels))[truth], shares[:, np.argsort(labels)]
    repeat = np.repeat(np.arange(repeats), rows)
    return Predictions.of_scores(
        classes,
        classes.index(labels[-1]) if len(labels) == 2 else None,
        shares,
        probabilities=shares,
        decisions=dict.fromkeys(["f1", "gmean", "rule"], shares.argmax(axis=1)),
        label=truth,
        row=row,
        repeat=repeat,
        fold=(row + repeat * (row // 5)) % 5,
    )


def _add_extras(random, folds, resampler, model, labels):
    epochs = np.arange(1, 21)
    for fold in folds:
        if model.endswith("net"):
            loss = 1 / epochs + random.uniform(0, 0.03, 20)
            fold["history"] = {"train_loss": list(loss), "valid_loss": [*(loss + epochs / 200)[:-1], None]}
            fold["history"] |= {"valid_auc": list(0.95 - loss / 3), "best_epoch": 14}
            fold["model"] = {"parameters": 12345}
        if resampler == "uws":
            fold["class_weights"] = {label: list(1 + place * epochs / 10) for place, label in enumerate(labels)}
        if resampler == "ogpg":
            losses = {"generator": list(1 + 1 / epochs), "discriminator": list(0.7 - 0.3 / epochs)}
            fold["resampler"] = {"losses": losses, "fidelity": {labels[-1]: {"distance": 0.12}}, "kernel": "rbf"}
    if model.endswith("net"):
        folds[0]["images"] = {label: random.uniform(size=(8, 8)).tolist() for label in labels}
    if resampler not in ("none", "uws"):
        rare = np.arange(400) >= 250
        x, y = (random.normal(size=(2, 400)) + 2 * rare).tolist()
        label = [labels[-1] if one else labels[0] for one in rare]
        folds[0]["projection"] = {"x": x, "y": y, "label": label, "synthetic": [place >= 290 for place in range(400)]}

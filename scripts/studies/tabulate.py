"""Print the manual's table for a study: python scripts/studies/tabulate.py STUDY FOLDER."""

import json
import sys
from pathlib import Path

import pandas as pd
from scipy.stats import wilcoxon

STEPS = [
    *["The paper's form, with a patience of 10", "One tile and a short one-cycle schedule", "Embedded cells"],
    *["Jitter and cell dropout (`struct_class_net`)", "No UWS", "Narrow, on all the rows", "The shortcut"],
    *["Four members (`compact_net`)", "The same with dense layers in place of the image"],
]


def ablation(summary: pd.DataFrame, folder: Path) -> pd.DataFrame:
    summary["step"] = summary.groupby("dataset").cumcount()
    return summary.pivot(index="step", columns="dataset", values="auc_mean")[summary["dataset"].unique()].set_axis(
        STEPS
    )


def resamplers(summary: pd.DataFrame, folder: Path) -> pd.DataFrame:
    summary["resampler"] += summary["variant"].str.contains("nearest").map({True: ", `keep=nearest`", False: ""})
    means = summary.groupby(["resampler", "model"], sort=False)[["f1_mean", "gmean_mean"]].mean().unstack(sort=False)
    return means.set_axis([f"`{model}` {score.removesuffix('_mean')}" for score, model in means], axis="columns")


def thresholds(summary: pd.DataFrame, folder: Path) -> pd.DataFrame:
    columns = {}
    for score in ("f1", "gmean"):
        gain = (summary[f"{score}_tuned_mean"] - summary[f"{score}_mean"]).groupby(summary["resampler"], sort=False)
        own = summary[f"{score}_mean"].groupby(summary["resampler"], sort=False)
        columns |= {score: own.mean(), f"{score}, mean gain": gain.mean(), f"{score}, worst set": gain.min()}
    return pd.DataFrame(columns)


def rivals(summary: pd.DataFrame, folder: Path) -> pd.DataFrame:
    """Each resampler's own decision, beside the moved thresholds of `none`."""
    moved = summary[summary["resampler"] == "none"]
    moved = moved.assign(resampler="none, moved", f1_mean=moved["f1_tuned_mean"], gmean_mean=moved["gmean_tuned_mean"])
    methods = pd.concat([moved, summary]).groupby(["resampler", "model"], sort=False)
    means = methods[["f1_mean", "gmean_mean", "pr_auc_mean"]].mean().unstack(sort=False)
    return means.set_axis([f"`{model}` {score.removesuffix('_mean')}" for score, model in means], axis="columns")


def losses(summary: pd.DataFrame, folder: Path) -> pd.DataFrame:
    """Means over the families, and Wilcoxon's p against cross-entropy, whose threshold is moved."""
    datasets = json.loads((folder / "run.json").read_text())["datasets"]
    summary["family"] = summary["dataset"].map(lambda name: datasets[name]["family"])
    summary["loss"] = summary["variant"].str.extract(r"model\.loss=(\w+)")[0].fillna("cross_entropy")
    baselines = {"f1": "f1_tuned", "gmean": "gmean_tuned"}
    columns = {}
    for score in ("pr_auc", "f1", "f1_tuned", "gmean", "gmean_tuned"):
        means, baseline = (
            summary.pivot_table(f"{name}_mean", "family", "loss", sort=False)
            for name in (score, baselines.get(score, score))
        )
        gains = means.sub(baseline["cross_entropy"], axis="index")
        columns[score] = means.mean()
        columns[f"{score}, p"] = gains.loc[:, gains.any()].apply(lambda gain: wilcoxon(gain).pvalue)
    return pd.DataFrame(columns)


def catalogue(summary: pd.DataFrame, folder: Path) -> pd.DataFrame:
    families = {
        name: facts["family"] for name, facts in json.loads((folder / "run.json").read_text())["datasets"].items()
    }
    by_family = summary.groupby(["model", summary["dataset"].map(families)], sort=False)
    return by_family[["pr_auc_mean", "auc_mean", "f1_tuned_mean"]].mean().groupby("model", sort=False).mean()


def main() -> None:
    study, folder = sys.argv[1], Path(sys.argv[2])
    table = globals()[study](pd.read_csv(folder / "summary.csv", converters={"variant": str}), folder)
    print("| | " + " | ".join(table) + " |\n|---|" + "--:|" * table.shape[1])
    for name, row in table.iterrows():
        print(f"| {name} | " + " | ".join("" if pd.isna(value) else f"{value:.3f}" for value in row) + " |")


if __name__ == "__main__":
    main()

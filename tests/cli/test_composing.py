import shlex
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from hydra import compose, initialize_config_dir
from methods import names
from omegaconf import OmegaConf

from skewlab.composing.configs import compose_runs
from skewlab.composing.experiments import read_grids
from skewlab.composing.options import GROUPS
from skewlab.composing.overrides import read_overrides
from skewlab.runs.paths import config_folder

OPTIONS = [(group, name) for group in GROUPS for name in names(group)]


def composed(command, sweep=True):
    return compose_runs(read_grids(read_overrides(shlex.split(command), sweep)))


def methods(command):
    return [tuple(run.identity[key] for key in ("representation", "resampler", "model")) for run in composed(command)]


@pytest.mark.parametrize(("group", "name"), OPTIONS)
def test_every_option_composes_as_hydra_composes_it(group, name):
    with initialize_config_dir(str(config_folder()), version_base="1.3"):
        own_table = ["split=auto"] if name == "file" else []
        expected = OmegaConf.to_container(compose("config", [f"{group}={name}", *own_table]))
    (run,) = composed(f"{group}={name}")
    assert vars(run.config).keys() == expected.keys()
    for key, value in expected.items():
        assert vars(run.config)[key] == (vars(run.config)[key] | value if key in GROUPS else value)
    assert run.identity.variant == ""


@pytest.mark.parametrize(
    "option", [f"{group}={name}" for group, name in OPTIONS if group in ("representation", "resampler", "model")]
)
def test_every_method_runs(skewlab, churn, option):
    words = ["model=tree" if option.startswith("resampler") or option.endswith("raw") else "", option]
    (run,) = composed(" ".join(words))
    small = {"model": {"epochs": 1, "n_estimators": 5, "pretrain_epochs": 1}, "resampler": {"iterations": 10}}
    words += [
        f"{part}.{key}={value}" for part in small for key, value in small[part].items() if key in vars(run.config)[part]
    ]
    skewlab(f"run dataset.path=churn.csv dataset.target=Churn split=holdout page=false out=out {' '.join(words)}")
    (row,) = pd.read_csv("out/results.csv").to_dict("records")
    assert (row["status"], row[option.partition("=")[0]]) == ("ok", option.partition("=")[2])
    assert 0 <= row["gmean_tuned"] <= 1


def test_every_data_set_runs(skewlab, public_data):
    skewlab("run -m dataset=glob(*) model=naive_bayes split=holdout thresholds=false page=false out=out")
    results = pd.read_csv("out/results.csv")
    assert sorted(results["dataset"]) == [name for name in names("dataset") if name != "file"]
    assert (results["auc"] > 0.5).all()


def test_a_model_names_its_defaults_and_the_command_line_wins():
    assert methods("model=struct_class_net,cnn2d,autoencoder,knn") == [
        ("data_shuffle", "uws", "struct_class_net"),
        ("tsne_image", "none", "cnn2d"),
        ("raw", "spectral", "autoencoder"),
        ("raw", "none", "knn"),
    ]
    assert methods("resampler=none representation=tsne_image") == [("tsne_image", "none", "struct_class_net")]


def test_a_setting_goes_only_to_the_runs_that_have_it():
    runs = composed("model=struct_class_net,knn representation.tiles=1,3 seed=range(2)")
    assert sorted((run.identity["model"], run.identity.variant, run.config.seed) for run in runs) == [
        (model, variant, seed)
        for model, variant in [("knn", ""), ("struct_class_net", ""), ("struct_class_net", "representation.tiles=3")]
        for seed in (0, 1)
    ]


def test_text_needs_only_the_shells_quotes(tmp_path):
    (path := tmp_path / "客户 (é), [1].csv").touch()
    (run,) = composed(f"dataset.path='{path}' 'dataset.target=Left, (y/n)' dataset.drop=SEX,AGE dataset.positive=yes")
    dataset = run.config.dataset
    assert (dataset["path"], dataset["target"], dataset["positive"]) == (str(path), "Left, (y/n)", "yes")
    assert dataset["drop"] == ["SEX", "AGE"]
    assert run.identity["dataset"] == "客户 (é), [1]"
    assert composed("'out=results/${model}-${seed}'")[0].config.out == "results/struct_class_net-0"


def test_the_command_line_wins_over_an_experiment():
    runs = composed("experiment=compare dataset=pima seed=3", sweep=False)
    assert {(run.identity["dataset"], run.config.seed) for run in runs} == {("pima", 3)}
    assert methods("experiment=compare model=knn resampler=smote") == [("raw", "smote", "knn")]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("model=xgbost", 'no model "xgbost". Did you mean "xgboost"'),
        ("modle=knn", 'no key "modle". Did you mean "model"'),
        ("model=knn model.n_neighbours=3", 'Did you mean "model.n_neighbors"'),
        ("model=knn model.n_neighbors=many", "model.n_neighbors is 'many'. Set it to a whole number"),
        ("model=knn,tree", "add -m"),
        ("knn", "not of the form key=value"),
        ("model=knn device=cuda:77", "device=cuda:77 is not there"),
        ("model=knn metric=aucc", 'Did you mean "auc"'),
        ("model=knn reference=ogpg", 'No run has the reference "ogpg"'),
        ("model=knn seed=-1", "seed is -1"),
        ("model=knn save=maybe", "Set save=true or save=false"),
        ("model=knn split.folds=1", "split.folds is 1"),
        ("model=knn split=group", "Set split.column"),
        ("model=knn split=group split.column=nobody", "Set split.column"),
        ("model=knn representation=data_shuffle", "KNN takes vectors"),
        ("model=knn resampler=smote resampler.sampling_strategy=half", "sampling_strategy"),
        ("representation.tiles=500", "at most 200,000 cells in an image"),
        ("model=knn dataset=file", "dataset.path"),
        ("model=knn dataset.path=nowhere.csv", "nowhere.csv"),
    ],
)
def test_a_mistake_is_refused_with_the_remedy_before_anything_is_written(skewlab, words, message):
    assert message in skewlab(f"run {words}", status=2)
    assert not list(Path().iterdir())


def test_list_has_a_line_on_every_option(skewlab):
    lines = [line.split(maxsplit=1) for line in skewlab("list").splitlines()]
    described = {words[0] for words in lines if len(words) == 2}
    assert {name for _, name in OPTIONS} | {"compare"} <= described
    assert "max_depth: 5" in skewlab("list model=xgboost")


def test_help_gives_examples_and_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", str(config_folder().parent / "run.py"), "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "skewlab run dataset=shoppers" in done.stdout
    assert not {"numpy", "hydra", "rich"} & {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def data_of(command):
    return {(run.identity["dataset"], run.config.dataset["positive"]) for run in composed(command)}


def test_each_line_of_data_meets_each_line_of_methods(tmp_path):
    lines = "data: [dataset=pima, 'dataset=car dataset.positive=good']\nsweep: [model=knn, model=tree]"
    (path := tmp_path / "two.yaml").write_text(lines)
    assert [
        (run.identity["dataset"], run.identity["model"], run.identity.variant) for run in composed(f"experiment={path}")
    ] == [
        (dataset, model, variant)
        for dataset, variant in [("pima", ""), ("car", "dataset.positive=good")]
        for model in ("knn", "tree")
    ]


def test_a_data_set_that_the_user_names_takes_its_own_line_or_else_the_first():
    assert data_of("experiment=spectral_ae dataset=letter,car") == {("letter", "H"), ("car", "vgood")}
    assert {run.config.split["repeats"] for run in composed("experiment=ogpg dataset=yeast3")} == {10}
    assert {run.config.split["repeats"] for run in composed("experiment=ogpg dataset=sonar")} == {5}


def test_an_experiment_runs_on_the_users_file(tmp_path):
    (path := tmp_path / "mine.csv").touch()
    assert data_of(f"experiment=spectral_ae dataset.path={path} dataset.target=y") == {("mine", None)}


def test_an_experiments_reference_goes_when_the_user_replaces_that_method():
    assert composed("experiment=ogpg resampler=smote")[0].config.reference is None
    assert composed("experiment=ogpg model=logistic")[0].config.reference == "ogpg"


@pytest.mark.parametrize("lines", ["sweep: model=knn", "data: [{dataset: pima}]", "common: [seed=1]"])
def test_an_experiment_of_the_wrong_shape_is_refused(skewlab, lines):
    Path("wrong.yaml").write_text(lines)
    assert "must hold words such as model=knn" in skewlab("run experiment=wrong.yaml", status=2)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("sweep:\n- model=tree label=Bob's", "a quote is not closed"),
        ("sweeps: [model=tree]", 'Did you mean "sweep"'),
        ("data: [wdbc]", "data, line `wdbc`"),
        ("sweep: [model=knn model.max_depth=3, model=tree]", "only on lines whose model has no such key"),
    ],
)
def test_a_mistake_in_an_experiment_is_named(skewlab, lines, message):
    Path("wrong.yaml").write_text(lines)
    assert message in skewlab("run experiment=wrong.yaml", status=2)


def test_a_model_named_in_place_of_an_experiments_keeps_only_the_settings_that_it_can_take():
    assert {run.identity.variant for run in composed("experiment=cnpm model=logistic")} == {"", "thresholds=false"}
    assert any(
        "representation.tiles=2" in run.identity.variant for run in composed("experiment=uwscnn model=compact_net")
    )

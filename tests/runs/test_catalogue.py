"""The public data sets, against the counts that their publishers give."""

from collections import Counter

import pytest
from omegaconf import OmegaConf

from skewlab.audit.auditing import audit_dataset
from skewlab.data.downloads import fetch, rows_digest
from skewlab.data.splits import Given
from skewlab.report.findings import described
from skewlab.runs.loading import load_dataset
from skewlab.runs.paths import config_folder

# Rows, features, classes, and the rows of the positive class.
PUBLISHED = {
    "abalone19": (4174, 8, 2, 32),
    "abalone3vs11": (502, 8, 2, 15),
    "adult": (48842, 14, 2, 11687),
    "artificial": (10218, 7, 10, 0),
    "breast_w": (699, 9, 2, 241),
    "car": (1728, 6, 4, 0),
    "car_good": (1728, 6, 2, 69),
    "cargo2000": (3942, 92, 3, 0),
    "diabetes": (520, 16, 2, 200),
    "dry_bean": (13611, 16, 7, 0),
    "ecoli3": (336, 7, 2, 35),
    "glass0": (214, 9, 2, 70),
    "haberman": (306, 3, 2, 81),
    "heart": (303, 13, 2, 139),
    "ionosphere": (351, 34, 2, 126),
    "letter": (20000, 16, 26, 0),
    "new_thyroid1": (215, 5, 2, 35),
    "page_blocks": (5473, 10, 5, 0),
    "page_blocks0": (5472, 10, 2, 559),
    "pendigits": (10992, 16, 10, 0),
    "pima": (768, 8, 2, 268),
    "seg1": (2310, 19, 2, 330),
    "segment0": (2308, 19, 2, 329),
    "shoppers": (12330, 17, 2, 1908),
    "sonar": (208, 60, 2, 97),
    "spambase": (4601, 57, 2, 1813),
    "vehicle": (846, 18, 4, 0),
    "vehicle0": (846, 18, 2, 199),
    "wdbc": (569, 30, 2, 212),
    "wine_quality": (1599, 11, 6, 0),
    "winequality_red4": (1599, 11, 2, 53),
    "wisconsin": (683, 9, 2, 239),
    "yeast3": (1484, 8, 2, 163),
    "yeast5": (1484, 8, 2, 44),
}


def config(name):
    return OmegaConf.to_container(OmegaConf.load(config_folder() / "dataset" / f"{name}.yaml"))


def audit(dataset):
    return audit_dataset(dataset, Given()).to_json()


def serious(name):
    return [finding for finding in audit(load_dataset(config(name)))["findings"] if finding["serious"]]


def test_every_file_of_the_group_is_known_and_credited():
    assert {path.stem for path in (config_folder() / "dataset").glob("*.yaml")} == {*PUBLISHED, "file"}
    assert all(config(name)["name"] == name and config(name)["credit"] for name in PUBLISHED)


def test_sets_from_one_source_are_a_family():
    families = Counter(config(name)["family"] for name in PUBLISHED)
    shared = {"abalone", "car", "page_blocks", "segment", "vehicle", "wine_quality", "wisconsin", "yeast"}
    assert {family for family, members in families.items() if members > 1} == shared


def test_wdbc_needs_no_files(monkeypatch):
    monkeypatch.delenv("SKEWLAB_DATA", raising=False)
    dataset = load_dataset(config("wdbc"))
    assert (dataset.positive, dataset.features.iloc[0, 0], dataset.labels[0]) == ("malignant", 17.99, "malignant")


@pytest.mark.parametrize("name", PUBLISHED)
def test_each_set_is_as_published_and_only_cargo_leaks(public_data, name):
    dataset = load_dataset(config(name))
    counts = Counter(dataset.labels)
    assert (*dataset.features.shape, len(counts), counts[dataset.positive]) == PUBLISHED[name]
    tested = 0 if dataset.held_out is None else dataset.held_out.sum()
    assert tested == {"adult": 16281, "pendigits": 3498}.get(name, 0)
    assert any("leak" in finding["kind"] for finding in audit(dataset)["findings"]) == (name == "cargo2000")
    for source in config(name).get("sources", []):
        assert "rows_sha256" not in source or rows_digest(fetch(source)) == source["rows_sha256"]


def test_the_audit_names_the_known_faults(public_data):
    assert audit(load_dataset(config("pima"))) == {"classes": {"0": 500, "1": 268}, "findings": []}
    (copies,), (gaps,) = serious("diabetes"), serious("cargo2000")
    assert copies["kind"] == "copies"
    assert "72%" in described(copies).text
    assert gaps["kind"] == "missing_leak"
    assert {name[:2] for name in gaps["columns"]} == {"i2", "i3"}


@pytest.mark.parametrize(
    ("file", "target", "shape"),
    [
        ("adult/adult.test", "last", (16281, 14)),
        ("breast_w/breast-cancer-wisconsin.data", "last", (699, 10)),
        ("car/car.data", "last", (1728, 6)),
        ("letter/letter-recognition.data", "first", (20000, 16)),
        ("page_blocks/page-blocks.data", "last", (5473, 10)),
        ("pendigits/pendigits.tra", "last", (7494, 16)),
        ("vehicle/xaa.dat", "last", (94, 18)),
        ("wine_quality/winequality-red.csv", "quality", (1599, 11)),
    ],
)
def test_public_files_read_without_the_catalogues_help(public_data, file, target, shape):
    assert load_dataset({"path": str(public_data / file), "target": target}).features.shape == shape


def test_the_users_keys_apply_to_the_catalogue(public_data):
    dataset = load_dataset(config("breast_w") | {"drop": ["mitoses"], "positive": 2, "categorical": ["bare_nuclei"]})
    assert (dataset.features.shape[1], dataset.positive, dataset.features["bare_nuclei"].dtype) == (8, "2", "category")

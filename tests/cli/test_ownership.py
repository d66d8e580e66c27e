"""skewlab replaces or deletes only what it wrote, and only while that is unchanged."""

import contextlib
import itertools
import os
import shutil
import time
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from skewlab.data.errors import Refusal
from skewlab.files import writing
from skewlab.files.writing import write_files
from skewlab.study import cross_validation, running

RUN = "run -m dataset.path=churn.csv dataset.target=Churn split=holdout page=false out=out"
VERSION_1 = Path(__file__).parents[1] / "storage/stored/version-1.zip"


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("[!.]*") if path.is_file()}


def put(path, content=b"mine"):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(content)


@pytest.mark.parametrize("command", ["predict out churn.csv", "resample churn.csv --target Churn"])
def test_a_table_replaces_only_its_own_unchanged_output(skewlab, churn, command, monkeypatch):
    skewlab(f"{RUN} model=tree save=true")
    put("utf16.csv", churn.to_csv().encode("utf-16"))
    put("headerless.csv", churn.to_csv(header=False).encode())
    put("lookalike.csv", b"probability,skewlab_synthetic\n1,1\n")
    Path("link.csv").symlink_to("nowhere.csv")
    before = contents(".")
    for name in ("utf16.csv", "headerless.csv", "lookalike.csv", "link.csv", "out/results.csv"):
        assert "would be lost" in skewlab(f"{command} -o {name}", status=2)
    assert contents(".") == before
    skewlab(f"{command} -o first/table.csv")
    shutil.copytree("first", "copy")
    monkeypatch.setenv("SKEWLAB_CACHE", "another cache")
    skewlab(f"{command} -o copy/table.csv")
    put("copy/table.csv", edited := Path("copy/table.csv").read_bytes() + b"called,her\n")
    assert "has been changed" in skewlab(f"{command} -o copy/table.csv", status=2)
    assert Path("copy/table.csv").read_bytes() == edited


@pytest.mark.parametrize("name", ["model/notes.txt", "model", "tables/f1.csv", "tables", "summary.md", ".lock"])
def test_a_users_file_in_the_way_is_refused_before_any_fit(skewlab, churn, name):
    put(f"out/{name}")
    assert "to run" not in skewlab(f"{RUN} model=tree save=true", status=2)
    assert Path("out", name).read_bytes() == b"mine"


def test_a_moved_folder_is_written_again_around_the_users_files(skewlab, churn):
    skewlab(f"{RUN} model=tree save=true out=first")
    shutil.move("first", "out")
    mine = ["out/model/notes.txt", "out/tables/mine.csv", "out/notes.md"]
    for name in mine:
        put(name)
    skewlab(f"{RUN} model=tree save=true")
    for name in ("out/tables/intervals.tex", "out/predictions.csv", "out/model/model.json"):
        written = Path(name).read_bytes()
        put(name, written + b" ")
        assert "has been changed" in skewlab(f"{RUN} model=tree save=true", status=2)
        put(name, written)
    put("out/predictions.csv")
    skewlab(f"{RUN} model=tree,knn")
    assert {Path(name).read_bytes() for name in [*mine, "out/predictions.csv"]} == {b"mine"}
    assert not Path("out/details.json").exists()
    put("out/summary.md")
    assert "has been changed" in skewlab("report out", status=2)


def test_a_folder_of_the_first_release_is_taken_over_except_what_was_edited(skewlab):
    zipfile.ZipFile(VERSION_1).extractall()
    shutil.copytree("sweep", "edited")
    os.utime("edited/summary.tex", (time.time() + 3600,) * 2)
    assert "summary.tex" in skewlab("report edited", status=2)
    shutil.copytree("tree", "sweep/runs/churn-none-tree-03f8bb40/model")
    skewlab(f"{RUN} split=cv model=knn,tree resampler=none,smote save=true out=sweep")
    assert len(list(Path("sweep/runs").iterdir())) == 4


def test_the_model_of_an_interrupted_run_never_lies_beside_other_results(skewlab, churn, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(running, "gather", interrupt)
        skewlab(f"{RUN} model=logistic", status=130)
        skewlab(f"{RUN} model=knn save=true", status=130)
    with monkeypatch.context() as patch:
        patch.setattr(cross_validation, "write_analysis", interrupt)
        skewlab(f"{RUN} model=tree save=true", status=130)
    assert "model=tree" in skewlab(f"{RUN} model=knn", status=2)
    skewlab(f"{RUN} model=tree save=true")


def test_clear_cache_removes_only_folds(skewlab, churn):
    skewlab(f"{RUN} model=tree")
    folds = Path(os.environ["SKEWLAB_CACHE"], "folds")
    mine = [folds / "notes.txt", folds / "ab" / f"{'ab' * 32}.safetensors", next(folds.iterdir()) / "fold.csv"]
    for path in mine:
        put(path)
    assert "Removed 1 stored" in skewlab("clear-cache")
    assert set(contents(folds)) == set(mine)


def test_wherever_writing_stops_the_files_are_whole_and_still_ours(tmp_path, monkeypatch):
    steps = [(writing, "record_as_own"), (Path, "replace")]
    for number, (stop_at, (owner, name)) in enumerate(itertools.product(range(2), steps)):
        folder, calls, step = tmp_path / str(number), itertools.count(), getattr(owner, name)
        write_files(folder, {"a": "old", "b": "old"}, "test")

        def dies(*arguments, calls=calls, stop_at=stop_at, step=step):
            step(*arguments)
            if next(calls) == stop_at:
                raise SystemExit

        with monkeypatch.context() as patch, contextlib.suppress(SystemExit):
            patch.setattr(owner, name, dies)
            write_files(folder, {"a": "new", "b": "new"}, "test")
        assert "".join(path.read_text() for path in sorted(contents(folder))) in ("oldold", "newold", "newnew")
        write_files(folder, {"a": "last", "b": "last"}, "test")
        with pytest.raises(Refusal, match="another command"):
            write_files(folder, {"a": "other"}, "other")


@pytest.mark.parametrize("version", [1, 2])
def test_results_that_were_cut_off_are_refused(skewlab, churn, version):
    if version == 1:
        zipfile.ZipFile(VERSION_1).extractall("old")
        shutil.move("old/sweep", "out")
    else:
        skewlab(f"{RUN} split=cv model=tree,knn")
    for path in (Path("out/results.csv"), next(Path("out/runs").glob("*/predictions.csv"))):
        whole = path.read_bytes()
        lines = whole.splitlines(keepends=True)
        for cut in (b"".join(lines[:-1]), b"".join(lines[:-5]), lines[0], whole[:-3], b""):
            path.write_bytes(cut)
            assert "are damaged" in skewlab("report out", status=2)
        path.write_bytes(whole)


def test_a_csv_has_a_byte_order_mark_for_excel_only_if_it_has_accents(tmp_path):
    for last, start in [("plain", b"name"), ("Größe 客户", b"\xef\xbb\xbfname")]:
        table = pd.DataFrame({"name": ["a", last]})
        write_files(tmp_path, {"table.csv": table}, "test")
        assert (tmp_path / "table.csv").read_bytes().startswith(start)
        pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "table.csv"), table)


def test_sums_of_numbers_are_formulas_and_signed_numbers_are_not(tmp_path):
    formulas = ["+1+1", "-1+2", "-1-2", "-E1", "+1e5+1", "--1", "-1%+2"]
    numbers = ["-1", "+1.5e-3", "-1,234.5", "-.5", "-12 %", "-$40", "--", "-3,5 €"]
    write_files(tmp_path, {"table.csv": pd.DataFrame({"a": formulas + numbers})}, "test")
    assert pd.read_csv(tmp_path / "table.csv")["a"].tolist() == [f"'{cell}" for cell in formulas] + numbers


def test_fresh_never_gives_the_old_fold_when_a_worker_dies(skewlab, churn):
    Path("mortal.py").write_text(
        "import os\n"
        "from sklearn.naive_bayes import GaussianNB\n"
        "class Mortal(GaussianNB):\n"
        "    def fit(self, X, y):\n"
        "        return os._exit(1) if os.path.exists('die') else super().fit(X, y)\n"
    )
    Path("mortal.yaml").write_text("_target_: mortal.Mortal\n")
    skewlab(f"{RUN} model=mortal thresholds=false")
    put("die")
    assert "died" in skewlab(f"{RUN} model=mortal thresholds=false fresh=true", status=1)
    assert pd.read_csv("out/results.csv")["status"].tolist() == ["failed"]


@pytest.mark.parametrize(
    "keys", ["decision.rule=cost decision.miss_cost=Worth decision.false_alarm_cost=9", "by=Worth"], ids=["cost", "by"]
)
def test_results_do_not_give_way_when_only_a_dropped_column_of_costs_or_groups_has_changed(skewlab, churn, keys):
    run = f"{RUN} model=logistic dataset.drop=Worth"
    churn.assign(Worth=churn["Calls"]).to_csv("churn.csv", index=False)
    skewlab(f"{run} {keys}")
    skewlab(f"{run} {keys}")
    before = contents("out")
    churn.assign(Worth=churn["Months"]).to_csv("churn.csv", index=False)
    assert "would be lost" in skewlab(f"{run} {keys}", status=2)
    assert contents("out") == before


@pytest.mark.parametrize("text", ["plain", "accentué"])
@pytest.mark.parametrize("mode", [0o600, 0o640, 0o444])
def test_a_replaced_file_keeps_its_permissions_and_is_private_meanwhile(tmp_path, mode, text):
    write_files(tmp_path, {"scored.csv": "old"}, "kind")
    (path := tmp_path / "scored.csv").chmod(mode)
    with writing.output_file(path, "kind") as scratch:
        writing.write_csv(scratch, pd.DataFrame({"name": [text]}))
        assert scratch.stat().st_mode & 0o077 == 0
    assert path.stat().st_mode & 0o777 == mode and text in path.read_text(encoding="utf-8")

"""What the cache and earlier releases stored keeps its meaning."""

import json
from pathlib import Path

import numpy as np
from invariants.cases import Case

import skewlab
from skewlab.columns.text_features import TfIdf
from skewlab.data.rows import Rows
from skewlab.evaluation.record import read_record
from skewlab.report.answer import answer
from skewlab.storage.migrations import migrated
from skewlab.storage.packing import Packer


def test_the_same_folds_are_fitted_again_when_their_inner_folds_must_keep_copies_together():
    table = Case("copies", "logistic", 0).table(200).assign(Fold=np.arange(200) % 2)
    words = "model=logistic", "split=given", "split.column=Fold", "page=false", "save=false"
    parted, whole = (skewlab.fit(table, "Left", *words, split__duplicates=way) for way in ("ignore", "together"))
    assert parted.predictions["row"].equals(whole.predictions["row"])
    assert not parted.predictions["probability"].equals(whole.predictions["probability"])


def test_old_results_still_say_that_a_target_was_out_of_reach():
    """Release 0.3.0 said so only in a fold's note."""
    rule = {"rule": "precision", "at_least": 0.99}
    table = Case("cv", "logistic", 0).table(200)[["Age", "Left"]]
    skewlab.fit(table, "Left", model="logistic", decision=rule, page=False, save=False, out="out")
    details = json.loads((path := Path("out/details.json")).read_text())
    assert {fold.pop("reached") for fold in details["folds"]} == {False}
    path.write_text(json.dumps(details))
    assert "cannot be reached" in " ".join(answer(read_record(Path("out"))))


def test_a_model_of_format_2_still_reads_only_the_start_of_a_long_text():
    start = "the parcel came today " * 230
    texts = np.array([start, start + "refund", start + "refund please"], object)
    rows, packer = Rows(np.arange(3.0)[:, None], np.zeros(1, int), texts={0: texts}), Packer()
    packed = packer.pack(today := TfIdf.fit(rows, 0))
    del packed["state"]["longest"]
    packed, unpacker = migrated({"pipeline": packed, "format_version": 2}, packer.files(), None)
    old = unpacker.unpack(packed)
    assert np.ptp(today.transform(rows).toarray(), axis=0).any()
    assert not np.ptp(old.transform(rows).toarray(), axis=0).any()

import pandas as pd

from skewlab.pipeline import SkewClassifier


def test_a_fold_is_read_once_for_all_resamplers_and_each_gets_the_results_that_it_gets_alone(
    skewlab, churn, monkeypatch
):
    read, begin = [], SkewClassifier.begin
    monkeypatch.setattr(SkewClassifier, "begin", lambda *arguments: read.append(1) or begin(*arguments))
    command = "run -m dataset.path=churn.csv dataset.target=Churn split=cv split.folds=2 split.repeats=5 page=false"
    command += " executor.workers=1 fresh=true"
    skewlab(f"{command} resampler=smote,random_under model=tree,naive_bayes out=all")
    assert len(read) == 10
    skewlab(f"{command} resampler=random_under model=naive_bayes out=alone")
    together, alone = (pd.read_csv(f"{out}/results.csv") for out in ("all", "alone"))
    together = together.query("resampler == 'random_under' and model == 'naive_bayes'").reset_index(drop=True)
    columns = ["auc", "f1", "f1_tuned", "note"]
    pd.testing.assert_frame_equal(together[columns], alone[columns], check_dtype=False)

import numpy as np
import pandas as pd
import pytest

from skewlab.audit.findings import audit
from skewlab.columns.scoring_input import conform
from skewlab.data.errors import Refusal


def claims(column, code, label_of):
    rng = np.random.default_rng(0)
    people = rng.integers(300, size=2000)
    numbers = rng.choice(10**6, 300, replace=False)[people]
    table = pd.DataFrame({column: [code.format(number) for number in numbers], "x": rng.normal(size=2000)})
    return table.assign(y=label_of(people, numbers, rng).astype(int)).to_csv(index=False)


def entities(dataset):
    return [finding for finding in audit(dataset)["findings"] if finding["kind"] == "entity"]


@pytest.mark.parametrize("code", ["{}", "P{}"])
def test_a_repeated_code_that_carries_the_label_asks_for_a_split_by_group(load, code):
    (finding,) = entities(load(claims("holder", code, lambda people, numbers, rng: people % 7 == 0)))
    assert finding["serious"]
    assert "split=group split.column=holder" in finding["text"]


def test_a_name_alone_is_only_mentioned_and_a_measurement_is_not(load):
    (finding,) = entities(load(claims("customer_id", "{}", lambda people, numbers, rng: rng.random(2000) < 0.2)))
    assert not finding["serious"]
    assert not entities(load(claims("income", "{}", lambda people, numbers, rng: numbers > 800_000)))


def test_initials_beside_yes_and_no_are_the_same_classes(load):
    rows = "".join(f"{number}.5,{label}\n" for number, label in enumerate(["Yes", "Yes", "Y", "No", "No", "n"] * 3))
    assert load("x,y\n" + rows).labels.tolist() == (["Yes"] * 3 + ["No"] * 3) * 3


def test_gaps_that_pandas_made_of_two_different_things_are_refused(load, save):
    text = "plan,y\n" + "None,a\n,b\ngold,a\nN/A,b\n" * 3
    dataset = load(text)
    with pytest.raises(Refusal, match="keep_default_na=False"):
        conform(pd.read_csv(save(text)), dataset.schema)
    as_text = pd.read_csv(save(text), dtype=str, keep_default_na=False)
    pd.testing.assert_frame_equal(conform(as_text, dataset.schema), dataset.features)

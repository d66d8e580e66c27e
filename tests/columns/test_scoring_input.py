"""New rows are read by the stored schema, and typed rows are written back as the file had them."""

import io
import json

import pandas as pd
import pytest
from saved_models import migrated_schema

from skewlab.columns.frames import conform, type_frame
from skewlab.columns.scoring_input import read_for_scoring
from skewlab.columns.spelling import spell
from skewlab.data.errors import Refusal
from skewlab.data.schema import Schema
from skewlab.files.writing import write_csv
from skewlab.runs.loading import load_with_cells

TRAIN = """code,price,share,visits,member,region,joined,size,y
007,"$1,234.50",12%,3,TRUE,NA,13/01/2024,1.25,no
010,$40.00,7.5%,?,FALSE,EU,02/03/2024,0.5,yes
12,-$3.10,100%,41,TRUE,EU,30/12/2023,10,no
"""


@pytest.fixture
def trained(load):
    return load(TRAIN)


@pytest.fixture
def score(trained, save):
    def score(content, schema=trained.schema, **keys):
        chunks = list(
            read_for_scoring(save(content, "new.csv"), Schema(**json.loads(json.dumps(vars(schema)))), **keys)
        )
        return pd.concat(cells for cells, _ in chunks), pd.concat(features for _, features in chunks)

    return score


def text(content, **keys):
    return pd.read_csv(io.StringIO(content), dtype=str, keep_default_na=False, **keys)


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("chunk_rows", [None, 1, 2])
def test_another_order_extra_columns_and_no_target(trained, score, separator, chunk_rows):
    new = text(TRAIN).drop(columns="y").iloc[:, ::-1].assign(extra=[" a ", "", "=1"])
    cells, features = score(new.to_csv(index=False, sep=separator), chunk_rows=chunk_rows)
    pd.testing.assert_frame_equal(cells, new)
    pd.testing.assert_frame_equal(features, trained.features)


@pytest.mark.parametrize("row", range(3))
def test_a_single_row_without_its_label(trained, score, row):
    features = score(text(TRAIN).assign(y="").iloc[[row]].to_csv(index=False))[1]
    pd.testing.assert_frame_equal(features, trained.features.iloc[[row]].reset_index(drop=True))


@pytest.mark.parametrize("write", ["to_parquet", "to_excel"])
def test_formats_that_store_values(trained, score, write):
    buffer = io.BytesIO()
    getattr(trained.features.assign(member=[True, False, True]), write)(buffer, index=False)
    pd.testing.assert_frame_equal(score(buffer.getvalue())[1], trained.features)


def test_json_lines(trained, score):
    features = score(text(TRAIN).assign(size=[1.25, 0.5, 10]).to_json(orient="records", lines=True), chunk_rows=2)[1]
    pd.testing.assert_frame_equal(features, trained.features)


@pytest.mark.parametrize("first", [0, 1])
def test_a_libsvm_file_may_lack_columns_of_training_or_have_more(load, score, first):
    schema = load(f"1 {first}:0.5 3:2.5\n0 2:1.5\n", target=None).schema
    for content in ("0 2:4.5\n", "0 2:4.5 9:1\n"):
        assert score(content, schema)[1].to_numpy().tolist() == [[0, 0, 4.5, 0][first:]]


def test_an_unseen_category_keeps_its_spelling_and_a_new_gap_is_missing(score):
    features = score(TRAIN.replace("010,$40.00", "011,N/A").replace("FALSE", "false"))[1]
    assert features["code"].tolist() == ["007", "011", "12"]
    assert features["member"].tolist() == ["TRUE", "FALSE", "TRUE"]
    assert features["price"].isna().tolist() == [False, True, False]


@pytest.mark.parametrize(
    ("training", "new", "value"),
    [
        ('x,k,y\n"1,234.5",u,a\n2,v,b\n', 'x,k\n"1,234",u\n', 1234),
        ("x;k;y\n1,5;u;a\n2;v;b\n", "x;k\n1,234;u\n", 1.234),
        ("x;k;y\n1,5;u;a\n2;v;b\n", "x;k\n1.234;u\n", 1234),
        ("x;k;y\n1,5;u;a\n2;v;b\n", "x,k\n1.234,u\n", 1.234),
        ("x,k,y\n1.5,u,a\n2,v,b\n", "x;k\n1,234;u\n0,5;u\n", 1.234),
        ("x,y\n1.5,a\n2,b\n", "x\n3.5\n", 3.5),
        ("x;y\n1,5;a\n2;b\n", "x\n3,5\n4,5\n", 3.5),
        ("x,k,y\n1.5,u,a\n2,v,b\n", " X ,K\n3.5,u\n", 3.5),
    ],
)
def test_numbers_are_read_as_in_training_unless_the_file_shows_otherwise(load, score, training, new, value):
    assert score(new, load(training).schema)[1]["x"].iloc[0] == value


def test_a_number_that_training_does_not_settle_is_refused(load, score):
    schema = load("x,k,y\n1.5,u,a\n2,v,b\n").schema
    with pytest.raises(Refusal, match="two ways"):
        score("x;k\n1,234;u\n", schema)
    assert score("x;k\n1,234;u\n", schema, options={"decimal": "comma"})[1]["x"].tolist() == [1.234]


def test_a_file_without_a_header(load, score):
    schema = load("a,1.5,u\nb,2.5,v\na,3.5,u\n", target="first").schema
    for new in ("b,4.5,w\n", "4.5,w\n", "column_3,column_2\nw,4.5\n"):
        assert score(new, schema)[1].to_numpy().tolist() == [[4.5, "w"]]
    with pytest.raises(Refusal, match="no header and 4 columns"):
        score("1,2,3,4\n", schema)


@pytest.mark.parametrize("blank", ["", " ", '""'])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("separator", [None, "space"])
def test_the_blank_rows_of_one_column_are_rows(load, score, blank, ending, separator):
    schema = load("x,y\n1.5,a\n2,b\n").schema
    content = "".join(cell + ending for cell in ["x", blank, "3.5", blank, blank, "4.5", blank])
    assert score(content, schema, options={"separator": separator})[1]["x"].fillna(0).tolist() == [0, 3.5, 0, 0, 4.5, 0]


def test_the_blank_rows_of_one_column_in_a_workbook_are_rows(load, score):
    buffer = io.BytesIO()
    pd.DataFrame({"x": [3.5, None, 4.5]}).to_excel(buffer, index=False)
    assert score(buffer.getvalue(), load("x,y\n1.5,a\n2,b\n").schema)[1]["x"].fillna(0).tolist() == [3.5, 0, 4.5]


def test_no_row_is_lost_when_a_long_file_turns_irregular(load, score):
    schema = load("x,k,y\n1.5,u,a\n2,v,b\n").schema
    rows = [f"{at},{'u' * 20}\n" + "\n,\n" * (at % 1000 == 0) for at in range(100_000)]
    rows[90_000] = "90000,u,\n"
    assert score("x,k\n" + "".join(rows), schema, chunk_rows=30_000)[1]["x"].tolist() == list(range(100_000))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TRAIN.replace("price", "prize"), 'column "price". Did you mean "prize"'),
        (TRAIN.replace(",41,", ",many,"), '"visits" .* "many" in data row 3'),
        (TRAIN.replace("30/12", "12/30"), '"12/30/2023" in data row 3'),
        (TRAIN.replace(",y\n", ",price\n"), '2 columns named "price"'),
        (TRAIN.partition("\n")[0], "no data rows"),
        (TRAIN.partition("\n")[2], "no header"),
    ],
)
def test_refusals(score, content, message):
    with pytest.raises(Refusal, match=message):
        score(content, chunk_rows=2)


def test_a_frame_from_pandas_is_typed_as_the_file_was(trained):
    plain = pd.read_csv(io.StringIO(TRAIN)).iloc[:, ::-1].set_axis([7, 7, 2])
    assert (plain["code"].dtype, plain["member"].dtype, plain["region"].isna().sum()) == (int, bool, 1)
    pd.testing.assert_frame_equal(conform(plain, trained.schema), trained.features.set_axis([7, 7, 2]))
    with_gap = conform(plain.assign(code=[7.0, None, 99.0]), trained.schema)
    assert with_gap["code"].dropna().tolist() == ["007", "99"]
    with pytest.raises(Refusal, match='"size"'):
        conform(plain.drop(columns="size"), trained.schema)


def test_a_typed_frame_is_left_as_it_is(trained):
    pd.testing.assert_frame_equal(conform(trained.features, trained.schema), trained.features)


def test_missing_values_of_the_users_own_hold_for_a_frame(load):
    schema = load("x,y\n1.5,a\n-999,b\n", missing=["-999"]).schema
    assert conform(pd.DataFrame({"x": [1.5, -999]}), schema)["x"].isna().tolist() == [False, True]


def test_typed_values_are_spelled_as_in_the_file(trained):
    pd.testing.assert_frame_equal(spell(trained.features, trained.schema), text(TRAIN).drop(columns="y"))
    made = trained.features.head(1).assign(price=1999.996, share=0.33333, visits=4.6, size=-0.001)
    assert spell(made, trained.schema).iloc[0, [1, 2, 3, 7]].tolist() == ["$2,000.00", "33.3%", "5", "0"]


def test_the_files_own_cells(save):
    content = "id;cost ;weight;y\n1;1.200,50 €;7,5 kg;a\n2;3,00 €;8 kg;\n3;4,25 €;9 kg; B\n4;5,00 €;9 kg;a\n"
    dataset, cells = load_with_cells({"path": str(save(content)), "target": "y", "drop": ["id"]})
    assert cells.loc[2].to_dict() == {"id": "3", "cost": "4,25 €", "weight": "9 kg", "y": " B"}
    assert (dataset.schema.separator, dataset.schema.written) == (";", ["id", "cost ", "weight", "y"])
    pd.testing.assert_frame_equal(spell(dataset.features, dataset.schema), cells[["cost", "weight"]])


SIGNS = pd.DataFrame({"=test": ["-ve", "+ve", "=x", "@a", "'-ve'", "'tis"] * 20, "y": ["-ve", "+ve", "-ve"] * 40})


def test_what_was_guarded_against_formulas_is_read_back_as_it_was(load, score, tmp_path):
    write_csv(path := tmp_path / "written.csv", SIGNS)
    assert path.read_text().startswith("'=test,y\n'-ve,'-ve")
    plain, again = load(SIGNS.to_csv(index=False)), load(path.read_bytes())
    assert again.features["=test"].tolist() == plain.features["=test"].tolist() == SIGNS["=test"].tolist()
    assert again.labels.tolist() == SIGNS["y"].tolist()
    pd.testing.assert_frame_equal(score(path.read_bytes(), plain.schema)[0], SIGNS)
    assert conform(pd.read_csv(path), plain.schema)["=test"].tolist()[:4] == ["-ve", "+ve", "=x", "@a"]


def test_the_outputs_of_predict_and_resample_can_be_read_again(skewlab):
    SIGNS.assign(z=[at % 7 for at in range(120)]).to_csv("signs.csv", index=False)
    skewlab("fit signs.csv --target y -o fit model=tree page=false split.folds=2")
    skewlab("predict fit/model signs.csv -o once.csv")
    skewlab("predict fit/model once.csv -o twice.csv")
    once, twice = pd.read_csv("once.csv"), pd.read_csv("twice.csv")
    pd.testing.assert_frame_equal(twice[list(once)], once)
    assert twice["skewlab_probability"].tolist() == once["probability"].tolist()
    skewlab("evaluate fit/model once.csv -o check")
    skewlab("resample signs.csv --target y --method random_over -o more.csv")
    assert set(load_with_cells({"path": "more.csv", "target": "y"})[0].labels) == {"-ve", "+ve"}


ANSWERS = [[True, False], [1, 0], [1.0, 0.0], ["TRUE", "FALSE"], ["yes", "no"], ["Y", "N"]]


@pytest.mark.parametrize("training", ANSWERS, ids=str)
def test_true_and_false_may_be_spelled_another_way_than_in_training(load, score, training):
    table = pd.DataFrame({"late": training * 2, "z": 0.5})
    from_file = load(table.assign(y=list("abab")).to_csv(index=False))
    for typed, schema in [(from_file.features, from_file.schema), type_frame(table, None, False)[:2]]:
        for answers in ANSWERS:
            new = table.assign(late=answers * 2)
            for found in (conform(new, schema), score(new.to_csv(index=False), schema)[1]):
                assert found["late"].tolist() == typed["late"].tolist()


def test_only_a_column_of_yes_and_no_takes_other_truths(load, score):
    schema = load("sex,calls,y\nF,0,a\nM,1,b\nF,2,b\n").schema
    assert score("sex,calls\n0,1\n", schema)[1]["sex"].tolist() == ["0"]
    with pytest.raises(Refusal, match='"yes" in data row 1'):
        score("sex,calls\nF,yes\n", schema)


def test_a_bound_that_training_never_met(load, score):
    schema, new = load("x,y\n1,a\n20,b\n").schema, pd.DataFrame({"x": [">20", "<1", "3"]})
    assert (
        score(new.to_csv(index=False), schema)[1]["x"].tolist() == conform(new, schema)["x"].tolist() == [20.5, 0.5, 3]
    )


def test_a_bound_stays_missing_for_a_model_that_was_trained_so(load, score):
    schema = load("x,y\n1,a\n>20,b\nsome,b\n", numeric="x").schema
    assert score("x\n>20\n", schema)[1]["x"].tolist() == [20.5]
    schema = migrated_schema(schema, schema.columns[0])
    assert score("x\n>20\n", schema)[1]["x"].isna().all()


def test_codes_are_scored_as_they_are_spelled(load, score):
    schema = load("x,y\n" + "250.1,a\n250.10,b\nV58,a\n" * 2).schema
    assert score("x\n250.10\n250.1\n", schema)[1]["x"].tolist() == ["250.10", "250.1"]
    assert conform(pd.DataFrame({"x": [250.1]}), schema)["x"].tolist() == ["250.1"]

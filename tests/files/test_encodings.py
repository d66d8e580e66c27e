"""A text file's encoding is found from its content."""

import pytest


def test_gbk_and_names_with_odd_characters(load):
    text = "年龄,城市 (市),是否流失\n" + "34,北京,否\n51,上海,是\n29,广州,否\n" * 4
    dataset = load(text.encode("gbk"), name="客户 [1], é.csv", target="是否流失", categorical=["城市 (市)"])
    assert (dataset.name, dataset.family, dataset.positive) == ("客户 [1], é", "客户 [1], é", "是")
    assert "read as gb18030" in dataset.notes[0]
    assert dataset.features["城市 (市)"].tolist()[:3] == ["北京", "上海", "广州"]


@pytest.mark.parametrize(("word", "encoding"), [("Größe", "cp1252"), ("€", "utf-8"), ("Ω", "utf-16")])
def test_one_foreign_word_among_many_plain_rows(load, word, encoding):
    plain = "1.5,Bern,a\n2.5,Rome,b\n" * 777
    text = f"x,city,y\n{plain}3.5,{word},a\n{plain}{plain}"
    assert set(load(text.encode(encoding)).features["city"]) == {"Bern", "Rome", word}


def test_an_accent_and_a_stray_separator_far_down_a_long_file(load):
    text = "x,city,y\n" + "1.5,Bern,a\n\n2.5,Rome,b\n" * 60_000 + "3.5,Zürich,a,\n4.5,Montréal,b\n"
    features = load(text.encode("cp1252")).features
    assert len(features) == 120_002
    assert features.tail(3).to_numpy().tolist() == [[2.5, "Rome"], [3.5, "Zürich"], [4.5, "Montréal"]]

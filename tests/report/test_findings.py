from skewlab.report.findings import described

ENTITY = {"kind": "entity", "serious": True, "columns": ["Card"], "handled": True}


def test_the_forests_figures_come_from_the_facts_and_can_be_left_out():
    stored = ENTITY | {"facts": {"loose": 0.9, "strict": 0.4}}
    found = described(stored)
    assert found.forest == (0.9, 0.4)
    assert found.text.endswith("0.40 under this split, and 0.90 under random folds.")
    assert described(found._asdict(), with_forest=False).text.endswith('whose "Card" the table already has.')
    unhandled = described(stored | {"handled": False})
    assert unhandled.forest is None
    assert "falls from 0.90 to 0.40" in unhandled.text


def test_a_finding_that_was_stored_without_facts_keeps_its_words():
    found = described(ENTITY | {"text": "As it was.", "forest": [0.9, 0.4]})
    assert (found.text, found.forest, found.facts) == ("As it was.", (0.9, 0.4), None)

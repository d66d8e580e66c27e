from skewlab.evaluation.methods import Method, method_name, sides


def names(*methods):
    methods = [
        Method("raw", resampler, model, tuple(words.split()), label) for model, resampler, words, label in methods
    ]
    return [method_name(method, methods) for method in methods], [
        tuple(sides(one, methods).values()) for one in methods
    ]


def test_a_label_stands_for_the_settings_on_the_side_that_has_them():
    whole, halves = names(
        ("knn", "ogpg", "resampler.iterations=9 resampler.penalty=1", "paper"),
        ("knn", "ogpg", "", ""),
        ("knn", "smote", "", "paper"),
    )
    assert whole == ["knn+ogpg (paper)", "knn+ogpg", "knn+smote"]
    assert halves == [("ogpg (paper)", "knn"), ("ogpg", "knn"), ("smote", "knn")]


def test_methods_under_one_label_keep_the_settings_that_tell_them_apart():
    whole, _ = names(
        ("mlp", "none", "model.epochs=1 model.patience=2", "short"),
        ("mlp", "none", "model.epochs=3 model.patience=2", "short"),
        ("tree", "none", "", ""),
    )
    assert whole == ["mlp+none (short model.epochs=1)", "mlp+none (short model.epochs=3)", "tree+none"]


def test_going_without_thresholds_is_named_only_beside_the_same_method_with_them():
    whole, _ = names(
        ("knn", "none", "thresholds=false", ""), ("tree", "none", "thresholds=false", ""), ("tree", "none", "", "")
    )
    assert whole == ["knn+none", "tree+none (thresholds=false)", "tree+none"]


def test_a_label_does_not_hide_a_setting_that_an_unlabelled_run_shows():
    shared = "resampler.iterations=9"
    whole, _ = names(
        ("knn", "ogpg", f"{shared} resampler.penalty=1", "paper"), ("knn", "ogpg", shared, ""), ("knn", "smote", "", "")
    )
    assert whole[:2] == [f"knn+ogpg (paper {shared})", f"knn+ogpg ({shared})"]

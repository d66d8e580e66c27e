import base64
import re
import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import sync_playwright
from report.made_up import NASTY, record, run, sweep

from skewlab.evaluation.record import read_record, write_record
from skewlab.report.analysis import Analysis
from skewlab.report.answer import answer
from skewlab.report.score_figures import joined
from skewlab.report.writing import write_analysis

ODD = "$x^{$ <b>&_客户"


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium")):
        pytest.skip("needs chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-background-networking"])


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    """A sweep with every kind of detail and the worst names, read back from its folder."""
    out = tmp_path_factory.mktemp("awkward")
    made = sweep([NASTY], ["uws", "ogpg"], ["net"], labels=("_a", "007", ODD), column=ODD)
    finding = {"kind": "leak", "serious": True, "text": NASTY, "columns": []}
    made.about["datasets"][NASTY]["audit"]["findings"].append(finding)
    made.results.loc[0, "note"] = NASTY
    write_record(made, out)
    write_analysis(Analysis(read_record(out)), out)
    return out


def opened(browser, out, width=1280):
    """The page, and whatever it fetched, logged or popped up."""
    page, events = browser.new_page(viewport={"width": width, "height": 900}), []
    page.on("request", lambda request: request.url.startswith("data:") or events.append(request.url))
    for event in ("console", "dialog", "pageerror"):
        page.on(event, lambda what: events.append(what))
    page.goto((out / "report.html").as_uri())
    assert events == [(out / "report.html").as_uri()]
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    return page


def figure_texts(out):
    images = re.findall(r"data:image/svg\+xml;base64,([^\"]+)", (out / "report.html").read_text(encoding="utf-8"))
    trees = [ElementTree.fromstring(base64.b64decode(image)) for image in images]
    return {text.text for tree in trees for text in tree.iter("{http://www.w3.org/2000/svg}text")}


def test_every_figure_is_a_pdf_too(awkward):
    names = "box_plots class_weights confusion curves images importance losses projection training"
    files = sorted((awkward / "figures").glob("[!.]*"))
    assert [file.stem for file in files] == names.split()
    assert all(file.read_bytes().startswith(b"%PDF") for file in files)


def test_names_stay_text_in_figures(awkward):
    assert {ODD, "_a", "007", "generator"} <= figure_texts(awkward)


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
def test_names_stay_text_in_pdf(awkward):
    assert "$x^{$ <b>&_" in subprocess.check_output(["pdftotext", awkward / "figures/importance.pdf", "-"], text=True)


@pytest.mark.parametrize("width", [1280, 390])
def test_names_stay_text_in_the_browser(browser, awkward, width):
    page = opened(browser, awkward, width)
    assert page.locator("script").count() == 0
    assert page.inner_text("h1") == NASTY
    assert page.inner_text("li.serious") == f"Serious. {NASTY}"
    assert NASTY in page.inner_text("#notes")
    assert f"'dataset.drop={ODD}'" in page.inner_text("#details")


def test_a_single_run_in_the_browser(browser, tmp_path):
    made = sweep(["shoppers"], ["none"], ["xgboost"])
    made.runs[0].config.dataset["drop"] = ["id"]
    write_analysis(Analysis(made), tmp_path)
    page = opened(browser, tmp_path)
    assert page.locator("#answer p").all_inner_texts()[:-1] == answer(made)
    flagged = (made.runs[0].predictions["probability"] > 0.5).sum()
    assert f"reaches 0.5. That flags {flagged} of 200 rows" in page.inner_text("#answer")
    caught = made.runs[0].predictions.query("label == 'yes' and predicted == 'yes'")
    assert page.locator(".matrix td").last.inner_text().split()[0] == str(len(caught))
    assert page.locator("#tests").count() == 0
    assert "dataset.drop=id,age" in page.inner_text("#details")


def test_fifteen_by_ten_is_readable(browser, tmp_path):
    resamplers = ["none", "smote", "adasyn", "borderline_smote", "kmeans_smote"]
    made = sweep([f"abalone{n}vs11" for n in range(15)], resamplers, ["knn", "random_forest"], rows=35, extras=False)
    write_analysis(Analysis(made), tmp_path)
    page = opened(browser, tmp_path)
    table = page.locator("#scores .scroll").first
    assert table.evaluate("box => box.scrollWidth <= box.clientWidth")
    assert (table.locator("tbody tr").count(), table.locator("tbody .best").count()) == (15, 15)
    # Five resamplers on 15 data sets, within each classifier: 2.728 * sqrt(5 * 6 / (6 * 15)).
    assert any(text.startswith(("CD = 1.57", "CD = 1.58")) for text in figure_texts(tmp_path))
    last = page.locator(".task").last
    assert not last.locator("img").first.is_visible()
    last.locator("summary").first.click()
    assert last.locator("img").first.is_visible()
    assert "figures/curves.pdf, page 15" in last.inner_text()


@pytest.mark.parametrize(("scores", "note"), [([None, None], "the loss became NaN"), ([], "k-NN takes no image")])
def test_a_page_without_scores_gives_the_reason(tmp_path, scores, note):
    write_analysis(Analysis(record(run("a", "none", "knn", scores), run("a", "smote", "knn", scores))), tmp_path)
    text = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "No fold finished" in text
    assert note in text


def test_without_probabilities_there_is_no_calibration_curve(tmp_path):
    made = sweep(["a"], ["none"], ["net"])
    made.runs[0].tested = replace(made.runs[0].tested, probabilities=None)
    made.runs[0].details["folds"][0]["history"] = {"train_loss": [None], "best_epoch": 3}
    write_analysis(Analysis(made), tmp_path)
    assert {"ROC", "Calibration"} & figure_texts(tmp_path) == {"ROC"}


def test_a_second_reading_of_a_file_has_its_own_classes(tmp_path):
    made = sweep(["a"], ["none"], ["knn"])
    first = made.about["datasets"]["a"]
    made.about["datasets"]["a (again)"] = first.copy()
    first["positive"] = "no"
    made.runs[0].details["dataset"] = "a (again)"
    write_analysis(Analysis(made), tmp_path)
    assert "the positive class is <b>yes</b>" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_bars_join_the_longest_runs_within_the_critical_difference():
    assert joined(np.array([1.0, 1.5, 2.0, 2.9, 5.0]), 1.0) == [(0, 2), (2, 3)]

from types import SimpleNamespace

from skewlab.cli import terminal


def test_the_time_left_goes_by_the_rows_of_the_fits_that_are_left(monkeypatch, capsys):
    rows = {"large 1": 1000, "large 2": 1000, "large 3": 1000, "small 1": 100, "small 2": 100}
    ends = iter([130, 230, 330, 340, 350])  # a tenth of a second a row, and 30 s to start
    monkeypatch.setattr(terminal, "time", SimpleNamespace(monotonic=lambda: next(ends)))
    with terminal.progress(rows) as advance:
        for key in rows:
            advance(key)
    assert capsys.readouterr().err.splitlines() == ["2 of 5 fits, about 120 s left", "3 of 5 fits, about 20 s left"]

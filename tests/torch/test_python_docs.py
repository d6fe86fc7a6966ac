"""Runs the page on the Python package, whose examples need PyTorch."""


def test_the_page_runs_as_written(run_page):
    run_page("python.md")

"""Settings for every test, the notebooks included."""

import bayesbook

bayesbook.save_time()


def pytest_collectstart(collector):
    """Notebooks store text and answers' keys, so nbval compares those and passes over the rest."""
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/html", "text/latex", "text/markdown", "image/svg+xml")

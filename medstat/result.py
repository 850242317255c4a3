"""What every result can do. The words and pictures themselves are in `views`."""

from importlib import import_module
from typing import Any

from medstat.language import paragraph


class Result:
    """The outcome of an analysis. It displays itself, and `save_report` takes it."""

    def methods(self) -> str:
        """What was done, in sentences for a paper's Methods."""
        return paragraph(view_of(self).methods())

    def plot(self) -> Any:
        """The picture to look at first: a Matplotlib figure, which `savefig` saves."""
        return view_of(self).plot()

    def __repr__(self) -> str:
        return view_of(self).display()

    def _repr_html_(self) -> str:
        return view_of(self).display(html=True)


def view_of(result: Result) -> Any:
    """The one road from numbers to words. It is taken late, as `views` imports the results."""
    return import_module("medstat.views").view_of(result)

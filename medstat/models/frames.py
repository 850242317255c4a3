"""Build the DataFrames that results hand out."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.internals import create_dataframe_from_blocks

from medstat.design.coding import Variable

TEXT = pd.api.types.pandas_dtype("str")
COUNTS, TEXTS = ("df", "n", "correct"), ("action", "term")


class Columns:
    """The column names of a table. Making their Index once halves the cost of the table."""

    def __init__(self, *names: str) -> None:
        self.names = pd.Index(names)
        self.counts = [j for j, name in enumerate(names) if name in COUNTS]
        self.texts = [j for j, name in enumerate(names) if name in TEXTS]
        self.numbers = [j for j in range(len(names)) if j not in self.counts + self.texts]

    def frame(self, columns: Any, index: Sequence[Any] | pd.Index) -> pd.DataFrame:
        """A new table, which shares nothing with the result that it came from."""
        labels = index.copy() if isinstance(index, pd.Index) else pd.Index(index, dtype=TEXT)
        n, blocks = len(labels), []
        if self.texts:  # one conversion serves them all
            words = pd.array([word for j in self.texts for word in columns[j]], TEXT)
            blocks = [(words[i * n : i * n + n], np.array([j])) for i, j in enumerate(self.texts)]
        for kind, places in ((float, self.numbers), (int, self.counts)):
            if places:
                blocks.append((np.array([columns[j] for j in places], kind), np.array(places)))
        return create_dataframe_from_blocks(blocks, labels, self.names.view())


def integers(frame: pd.DataFrame) -> pd.DataFrame:
    """Whole numbers as integers, unless some are missing or infinite."""
    return frame.astype(int) if np.isfinite(frame.to_numpy()).all() else frame


def finding_index(signs: Sequence[Variable]) -> pd.MultiIndex:
    """A row for each level of each sign."""
    names = [sign.name for sign in signs for _ in sign.levels or ()]
    levels = [level for sign in signs for level in sign.levels or ()]
    if any(type(level) is int and level in (0, 1) for level in levels):
        # pandas would take True and 1 for one label.
        levels = [str(level) if isinstance(level, bool) else level for level in levels]
    # Labels in order of appearance keep the index sorted by sign, so look-ups do not warn.
    coded = [pd.factorize(pd.Index(x, dtype=object)) for x in (names, levels)]
    codes, labels = zip(*coded, strict=True)
    return pd.MultiIndex(labels, codes, names=["sign", "level"])

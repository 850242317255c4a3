"""How numbers are written in tables and sentences."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from numbers import Integral, Real
from typing import Literal

from medstat.language import _

HALVES_UP = Context(prec=400, rounding=ROUND_HALF_UP)


def fixed(value: float, decimals: int) -> str:
    """Write a number to so many decimals, rounding halves up as books do.

    >>> fixed(6.25, 1), fixed(-0.00001, 2)
    ('6.3', '0.00')
    """
    if not math.isfinite(value):
        return "" if math.isnan(value) else "∞" if value > 0 else "-∞"
    # Going through 13 digits makes 6.249999999999999 the half that it stands for.
    rounded = HALVES_UP.quantize(Decimal(f"{value:.13g}"), Decimal(1).scaleb(-decimals))
    return f"{rounded:zf}"


@dataclass(frozen=True)
class Style:
    """A way to write numbers. A `measure` has a unit, so it may be very small or large."""

    kind: Literal["fixed", "measure", "p", "percent"]
    decimals: int

    def __call__(self, value: float) -> str:
        if self.kind == "percent":
            return "" if math.isnan(value) else fixed(100 * value, self.decimals) + "%"
        if self.kind == "p" and value < 10**-self.decimals:
            return "<" + fixed(10**-self.decimals, self.decimals)
        if self.is_scientific(value):
            return f"{value:.3e}"
        return fixed(value, self.decimals_for(value))

    def decimals_for(self, value: float) -> int:
        """The decimals to show: more than usual where a small measure would lose its digits."""
        if self.kind == "measure" and 0 < abs(value) < 0.01:
            return max(self.decimals, 2 - math.floor(math.log10(abs(value))))
        return self.decimals

    def is_scientific(self, value: float) -> bool:
        """Whether the value would run to too many digits without a power of ten."""
        too_small = self.kind == "measure" and 0 < abs(value) < 1e-4
        return too_small or 1e10 <= abs(value) < math.inf


WHOLE = Style("fixed", 0)
STATISTIC = Style("fixed", 2)
RATIO = Style("fixed", 4)
MEASURE = Style("measure", 4)
P_VALUE = Style("p", 4)
JOURNAL_P = Style("p", 3)
SHORT = Style("fixed", 3)
PERCENT = Style("percent", 1)


def as_typed(value: object) -> str:
    """A value from a user's table, without the tail of digits that arithmetic leaves."""
    return (
        f"{value:.7g}"
        if isinstance(value, Real) and not isinstance(value, Integral)
        else str(value)
    )


def p_phrase(p: float, style: Style = P_VALUE) -> str:
    """'P = 0.0363' or 'P < 0.0001'."""
    text = style(p)
    return f"P < {text[1:]}" if text.startswith("<") else f"P = {text}"


def with_interval(estimate: float, low: float, high: float, style: Style | None = None) -> str:
    """'0.52 (0.31 to 0.73)'. By default the digits are those that the interval's width supports."""
    scale = min(high - low, low if low > 0 and high > 10 * low else math.inf)
    if style is None and 0 < scale < math.inf:
        decimals = max(1 - math.floor(math.log10(scale)), 2 if abs(estimate) < 10 else 0)
        style = Style("fixed", decimals)
    b, a, c = ((style or MEASURE)(value).replace("-", "−") for value in (estimate, low, high))
    return _("{estimate} ({low} to {high})", estimate=b, low=a, high=c) if a and b else b


def decimals_needed(multiplier: float) -> int:
    """The decimals that keep a rounding error under 0.001 after it has been multiplied."""
    return max(MEASURE.decimals, math.ceil(math.log10(500 * multiplier)))


def precise(coefficient: float, multiplier: float) -> str:
    """A coefficient with enough digits for a reader to compute with it."""
    decimals = max(decimals_needed(multiplier), MEASURE.decimals_for(coefficient))
    if MEASURE.is_scientific(coefficient):
        return f"{coefficient:.{min(decimals + math.floor(math.log10(abs(coefficient))), 15)}e}"
    return fixed(coefficient, decimals)


def equation(left: str, labels: Sequence[str], b: Iterable[str], constant: str | None) -> str:
    """Write out a linear function, with brackets around labels such as 'race = black'."""
    names = [label if label.isidentifier() else f"[{label}]" for label in labels]
    parts = [constant] if constant else []
    parts += [f"{value} {name}" for value, name in zip(b, names, strict=True)]
    text = "".join(f" − {part[1:]}" if part[0] == "-" else f" + {part}" for part in parts)
    return f"{left} = {'−' if text[1] == '−' else ''}{text[3:]}"

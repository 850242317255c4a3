"""From the user's table to a coding and a sample, with the checks of her input."""

from medstat.design.columns import Patients
from medstat.design.sample import Categorical, Ordinal, Sample, design
from medstat.design.terms import Key, Keys

__all__ = ["Categorical", "Key", "Keys", "Ordinal", "Patients", "Sample", "design"]

"""Recognise, among the patients on whom a rule is tried, those who helped to build it."""

import numpy as np
import pandas as pd
from numpy import ndarray as Array
from scipy import special

from medstat.design import Sample
from medstat.design.coding import Values, read_patients
from medstat.design.patients import identifiers, numbered_by
from medstat.models.model import Model

BY_CHANCE = 0.002


def seen_before(model: Model, table: pd.DataFrame, truth: Array) -> int:
    """Count such rows: by `patient`, or else by values that agree too well for chance."""
    sample = model.sample
    if sample.patient not in (None, False) and sample.patient in [*table, *table.index.names]:
        old, new = (identifiers(part, sample.patient) for part in (sample.table, table))
        return int(new.isin(old[sample.used]).sum())
    own = _digests(model, sample.values, sample.y)
    theirs = _digests(model, read_patients(model.variables, table)[0], truth)
    # Rows with the same patient number, or else the same label, and the same values.
    numbers = [numbered_by(part) for part in (sample.table, table)]
    indexes = sample.table.index, table.index
    old, new = [found[0] for found in numbers] if all(numbers) else indexes
    old, new = (pd.util.hash_array(np.asarray(labels)) for labels in (old[sample.used], new))
    alike, shared = int(np.isin(new ^ theirs, old ^ own).sum()), int(np.isin(new, old).sum())
    # Two tables that are sorted alike agree under a label far more often than two random rows.
    equal_pairs = np.sum(np.unique_counts(own).counts ** 2) - len(own) + 2
    chance = min(20 * equal_pairs / len(own) ** 2, 1)
    nearly_all = alike > max(0.95 * shared, 5)
    if nearly_all or (alike and special.bdtrc(alike - 1, shared, chance) < BY_CHANCE):
        return alike
    # Different patients may share their values by chance, but then so do the training patients:
    # each match is as likely to fall on any pair.
    n, matches = len(set(old ^ own)), int(np.isin(theirs, own).sum())
    twins, share_of_pairs = n - len(set(own)), (n - 1) / (n - 1 + 2 * len(theirs))
    return matches if special.bdtr(twins, twins + matches, share_of_pairs) < BY_CHANCE else 0


def namesakes(sample: Sample, table: pd.DataFrame) -> int:
    """Rows that share a training patient's number. Two hospitals may both count from 1."""
    if sample.patient is not None:
        return 0
    old, new = numbered_by(sample.table), numbered_by(table)
    return int(new[0].isin(old[0][sample.used].dropna()).sum()) if old and new else 0


def _digests(model: Model, values: Values, outcome: Array) -> Array:
    columns = [outcome, *(values[variable.key] for variable in model.variables)]
    table = pd.DataFrame(np.column_stack(columns).astype(float))
    return pd.util.hash_pandas_object(table, index=False).to_numpy()

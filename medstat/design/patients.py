"""Which rows belong to the same patient."""

import re
from collections.abc import Hashable
from functools import lru_cache

import numpy as np
import pandas as pd
from numpy import ndarray as Array

from medstat.design.columns import MISSING, column_of, factorize, place
from medstat.errors import refusal

ID_NAME = re.compile(
    r"\s*((patient|pat|pt|u?subj(ect)?|participant|person|case|record|study)[ _.-]?"
    r"(id|no\.?|num|number|code)|hospital[ _.-]?(no\.?|number)|id|pid|mrn|patient|subject"
    r"|participant|(患者|病人|病例|受试者)?(编号|序号|id号?)"
    r"|(患者|病人|病例|住院|病案|病历|门诊|登记|就诊|身份证)编?号码?)\s*",
    re.IGNORECASE,
)


def numbered_by(table: pd.DataFrame) -> list[pd.Series]:
    """The columns, and levels of the index, that are named like a patient number."""
    names = [name for name in table.columns.tolist() if _is_id(name)]
    levels = [name for name in table.index.names if _is_id(name)]
    found = [identifiers(table, name) for name in [*names, *levels]]
    return [column for column in found if column.nunique() > 2]  # two would be 'patient or not'


def identifiers(table: pd.DataFrame, name: Hashable) -> pd.Series:
    """The column, or else the level of the index, that identifies patients."""
    if not pd.api.types.is_hashable(name):
        raise refusal('Give patient= the name of one column, as in patient="id".')
    if name in table.index.names and name not in table.columns:
        return table.index.get_level_values(name).to_series(table.index)
    return column_of(table, name)


def patient_codes(table: pd.DataFrame, patient: Hashable, used: Array | slice) -> Array | None:
    """Each row's patient, numbered from 0; None if every row is another patient."""
    if patient is None:
        for column in numbered_by(table):
            _refuse_repeats(column, used)
    if patient is None or patient is False:
        return None
    column = identifiers(table, patient)
    codes = factorize(column)[0]
    if (codes[used] == MISSING).any():
        raise refusal("{cell}. Name the patient on every row.", cell=place(column, codes < 0))
    codes, different = pd.factorize(codes[used])
    if len(different) == 1 < len(codes):
        raise refusal("Column {name!r} has one value, so it tells no patients apart.", name=patient)
    return codes if len(different) < len(codes) else None


def refuse_numeric_id(name: Hashable, values: Array) -> None:
    """Only its name tells a patient number from a measurement such as the calendar year."""
    if _is_id(name) and (values % 1 == 0).all() and pd.Index(values).is_unique:
        raise refusal(
            "Column {name!r} looks like a patient ID: each patient has another whole number. "
            "Leave it out of the predictors, or rename it if it is a measurement.",
            name=name,
        )


@lru_cache(maxsize=4096)
def _is_id(name: Hashable) -> bool:
    return bool(ID_NAME.fullmatch(str(name)))


def _refuse_repeats(column: pd.Series, used: Array | slice) -> None:
    codes = factorize(column)[0]
    repeated = np.zeros(len(codes), bool)
    repeated[used] = pd.Index(codes[used]).duplicated() & (codes[used] != MISSING)
    if repeated.any():
        raise refusal(
            "{cell}, as an earlier row does. If some patients have several rows, pass "
            "patient={name!r}. If every row is a different patient, pass patient=False.",
            cell=place(column, repeated),
            name=column.name,
        )

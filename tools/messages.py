"""Bring the library's Chinese catalogue up to date with its sources, and say what is left to do."""

import ast
import sys
import tomllib
from collections.abc import Iterator
from string import Formatter
from typing import Any

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

from tools import ROOT

PACKAGE = ROOT / "medstat"
CATALOGUE = PACKAGE / "locale" / "zh.po"
KEYWORDS: Any = {"_": None, "N_": None, "say": None, "refusal": None, "ngettext": (1, 2)}


def template() -> Catalog:
    """Every message of the code, and the words that are stored as data."""
    found = Catalog()
    for path in sorted(PACKAGE.rglob("*.py")):
        for _, message, _, _ in extract_from_file(_calls, path, KEYWORDS):
            found.add(message)
    for text in filter(None, _stored_words()):
        found.add(text)
    return found


def read() -> Catalog:
    with CATALOGUE.open("rb") as file:
        return read_po(file, abort_invalid=True)


def faults(catalogue: Catalog) -> Iterator[str]:
    """Yield each message that is untranslated or stale, or whose fields were changed."""
    wanted = template()
    for message in list(wanted)[1:]:
        entry = catalogue.get(message.id)
        if not entry or entry.fuzzy or entry.id != message.id or not _last(entry.string):
            yield f"Not translated: {message.id!r}"
        elif _fields(_last(entry.string)) != _fields(_last(message.id)):
            yield f"The translation must have the fields of {message.id!r}"
    yield from (f"No longer used: {m.id!r}" for m in list(catalogue)[1:] if m.id not in wanted)


def _calls(file: Any, keywords: Any, *_options: Any, **_more: Any) -> Iterator[Any]:
    """An extractor for Babel, whose own misses a message inside another message's fields."""
    calls = [node for node in ast.walk(ast.parse(file.read())) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        name = getattr(call.func, "id", "") or getattr(call.func, "attr", "")
        if name in keywords and isinstance(call.args[0], ast.Constant):
            yield call.lineno, name, tuple(getattr(a, "value", "") for a in call.args[:2]), []


def _stored_words() -> Iterator[str]:
    for entry in _load("data/catalogue.toml").values():
        yield from (entry["description"], entry["credit"])
        yield from (text for facts in entry["columns"].values() for text in facts)
    printed = _load("textbook/printed.toml")
    yield from printed["sources"].values()
    yield from (value["what"] for value in printed["values"].values())
    for slip in _load("textbook/errata.toml")["errata"]:
        yield from (slip["where"], slip["reads"], slip["right"])


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads((PACKAGE / name).read_text(encoding="utf-8"))


def _last(forms: Any) -> str:
    """A message or its plural. Chinese has one form for both."""
    return forms[-1] if isinstance(forms, tuple | list) else forms or ""


def _fields(text: str) -> set[tuple[Any, ...]]:
    return {tuple(field[1:]) for field in Formatter().parse(text) if field[1] is not None}


def main() -> int:
    catalogue = read()
    catalogue.update(template(), update_creation_date=False)
    for message in catalogue:
        message.flags &= {"fuzzy"}  # Babel takes "5% of" for a format, and adds a flag
    with CATALOGUE.open("wb") as file:
        write_po(file, catalogue, width=0, ignore_obsolete=True)
    left = list(faults(catalogue))
    print("\n".join(left) or "The catalogue is complete.")
    return bool(left)


if __name__ == "__main__":
    sys.exit(main())

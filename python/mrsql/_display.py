"""The first rows of a result as a table, in text and in HTML."""

import html
import unicodedata
from typing import NamedTuple

import pyarrow as pa

from ._dbapi_types import NUMBER, type_name
from ._errors import DataError
from ._values import to_python

_LONGEST_CELL = 60


class _Column(NamedTuple):
    name: str
    type: str
    cells: list[str]

    @property
    def is_number(self) -> bool:
        return self.type == NUMBER


def as_text(table: pa.Table, footer: str) -> str:
    columns = [_aligned(column) for column in _columns(table)]
    rules = ["─" * (_width(column[0]) + 2) for column in columns]
    rows = ["│ " + " │ ".join(cells) + " │" for cells in zip(*columns, strict=True)]
    top = "┌" + "┬".join(rules) + "┐"
    middle = "├" + "┼".join(rules) + "┤"
    bottom = "└" + "┴".join(rules) + "┘"
    return "\n".join([top, *rows[:2], middle, *rows[2:], bottom, footer])


def as_html(table: pa.Table, footer: str) -> str:
    columns = _columns(table)
    head = "".join(_element("th", column, f"{html.escape(column.name)}<br><small>{column.type}</small>") for column in columns)
    cells = [[_element("td", column, html.escape(cell)) for cell in column.cells] for column in columns]
    body = "".join(f"<tr>{''.join(row)}</tr>" for row in zip(*cells, strict=True))
    # The classes keep a notebook from typesetting what stands between two dollar signs.
    opening = '<table class="tex2jax_ignore mathjax_ignore">'
    return f"{opening}<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table><p>{footer}</p>"


def visible(text: str) -> str:
    """Escapes the characters that would move a terminal's cursor, or reorder its text."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def _element(tag: str, column: _Column, markup: str) -> str:
    side = "right" if column.is_number else "left"
    return f'<{tag} style="text-align: {side}">{markup}</{tag}>'


def _columns(table: pa.Table) -> list[_Column]:
    columns = []
    for field, values in zip(table.schema, table.columns, strict=True):
        cells = [_cell(chunk.slice(row, 1)) for chunk in values.chunks for row in range(len(chunk))]
        columns.append(_Column(_shortened(field.name), type_name(field.type), cells))
    return columns


def _cell(one: pa.Array) -> str:
    try:
        [value] = to_python(one)
    except DataError:
        value = one.to_string(skip_new_lines=True, top_level_indent=0)[1:-1]
    if value is None:
        return "NULL"
    if isinstance(value, bool):
        return str(value).lower()
    return _shortened(format(value, "f" if pa.types.is_decimal(one.type) else ""))


def _shortened(text: str) -> str:
    if len(text) > _LONGEST_CELL:
        text = text[: _LONGEST_CELL - 1] + "…"
    return visible(text)


def _aligned(column: _Column) -> list[str]:
    texts = [column.name, column.type, *column.cells]
    width = max(map(_width, texts))
    paddings = [" " * (width - _width(text)) for text in texts]
    return [padding + text if column.is_number else text + padding for text, padding in zip(texts, paddings, strict=True)]


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in text if not unicodedata.combining(char))

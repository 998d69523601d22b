"""What every reader of node declarations needs to tell "not said" from "not readable"."""

import re

from placement_lint.model.document import Field
from placement_lint.model.quantity import parse_milli


def hidden(field: Field) -> bool:
    """Whether a template or a wrong type, at the field or above it, keeps it from being read."""
    if field:
        return field.unknown
    holder = next((above for above in field.ancestors() if above), None)
    is_unused_block = holder is not None and holder.is_list and not holder.items()
    return holder is not None and not holder.is_mapping and not is_unused_block


def said(field: Field) -> bool:
    """Whether the field holds something, or may."""
    return bool(field) or hidden(field)


def string(field: Field) -> str | None:
    """A string that may be left out or blank; None if it cannot be read."""
    text = field.text
    return text if text is not None or said(field) else ""


def strings(field: Field) -> tuple[str, ...] | None:
    """A list's strings, or a lone one; None if there are none, or any cannot be read."""
    texts = [item.text for item in field.items() or [field]]
    return None if None in texts else tuple(dict.fromkeys(text or "" for text in texts))


def count(field: Field) -> int | None:
    """A number of nodes. Annotations write it as a string."""
    number = int(field.raw) if re.fullmatch("[0-9]{1,9}", field.raw) else field.integer
    return number if number is not None and number >= 0 else None


def each(top: Field, route: str) -> list[Field]:
    """What is written down a dotted route, in which `*` stands for each item of a list."""
    fields = [top]
    for step in route.split("."):
        fields = [
            below for field in fields for below in (field.items() if step == "*" else [field[step]])
        ]
    return list(filter(None, fields))


def block(field: Field) -> Field:
    """A nested block, which Terraform and its offspring write as a list of one."""
    if not field.is_list:
        return field
    return next(iter(field.items()), Field(field.document, None, field, 0))


def first(*choices: Field) -> Field:
    """The first of several spellings that is used."""
    return next((field for field in choices if field), choices[0])


def amounts(resources: Field) -> dict[str, int] | None:
    """Quantities by resource, in thousandths; None if there are none, or any cannot be read."""
    found = {}
    for name, quantity in resources.entries().items():
        if (milli := parse_milli(quantity.data)) is None:
            return None
        found[name] = milli
    return found or None

"""The checks of type and syntax that all placement fields share."""

import re
from collections.abc import Callable, Collection

from placement_lint.model.document import Field, is_literal
from placement_lint.model.edit import Fix, Put, Rename
from placement_lint.model.finding import Problem, Severity
from placement_lint.model.inputs import Block
from placement_lint.model.prose import listed, near_spelling, quoted, sentence
from placement_lint.model.record import record
from placement_lint.scheduling.validation import names

IF_PASSED_ON = "it is refused if passed on as it is"
_NAME_SYNTAX = "Use up to 63 letters, digits, '-', '_' and '.', with a letter or digit at each end."


@record
class Refusal:
    """`reason` is a clause. With an `outcome`, the API server need not refuse, and that follows."""

    at: Field
    reason: str
    remedy: str
    fix: Fix | None = None
    outcome: str = ""

    def problem(self, block: Block) -> Problem:
        made = "nodes" if block.kind == "taints" else "pods"
        owner = block.owner if block.strict else f"the {made} of {block.owner}"
        if self.outcome:
            message = sentence(f"{owner}: {self.reason}, so {self.outcome}")
            return Problem(self.at, message, self.remedy, fix=self.fix)
        message = f"The API server refuses {owner}: {self.reason}."
        return Problem(self.at, message, self.remedy, Severity.ERROR, fix=self.fix)


def noun(field: Field) -> str:
    """A field as a sentence names it."""
    if isinstance(field.name, int) and field.parent is not None:
        return f"an item of {field.parent.name}"
    return str(field.name)


def respelled(field: Field, key: str, may_guess: bool = True) -> Fix | None:
    """The fix that renames a key, if the right one is free. Only letter case is a safe change."""
    safe = str(field.name).lower() == key.lower()
    if field.parent is None or field.parent[key].node is not None or not (safe or may_guess):
        return None
    return Fix((Rename(field, key),), safe)


def unsafe(fix: Fix | None) -> Fix | None:
    return fix and Fix(fix.edits)


class Review:
    """Collects refusals. Each reader returns None for what is unknown, or was just refused."""

    def __init__(self, block: Block) -> None:
        self.strict = block.strict
        self.version = block.version
        self.refusals: list[Refusal] = []
        self._misshapen: list[object] = []

    def refuse(
        self, at: Field, reason: str, remedy: str, fix: Fix | None = None, outcome: str = ""
    ) -> None:
        self.refusals.append(Refusal(at, reason, remedy, fix, outcome))

    def missing(self, at: Field, remedy: str) -> None:
        """A required field. Outside a built-in kind, a chart or an operator may fill it in."""
        if self.strict and not self._stands_beside(at):
            self.refuse(at, f"{noun(at)} is required", remedy)

    def _stands_beside(self, at: Field) -> bool:
        """Whether it is there, misspelled or at the wrong level, and was refused for that."""
        if at.parent is None:
            return False
        near = near_spelling(str(at.name), at.parent.entries())
        return near is not None or at.parent.node in self._misshapen

    def _wrong_type(self, field: Field, wanted: str, remedy: str, fix: Fix | None = None) -> None:
        self.refuse(field, f"{noun(field)} must be {wanted}, not {_describe(field)}", remedy, fix)

    def struct(self, field: Field, keys: Collection[str]) -> bool:
        """Whether the field is a mapping to look into. A null item of a list is an empty one."""
        if field.unknown or not field:
            return self.strict and not field and isinstance(field.name, int)
        if not field.is_mapping:
            if self.strict or (field.is_list and field.items()):
                self._wrong_type(field, "a mapping", f"Write a mapping of {listed(keys, limit=8)}.")
            return False
        strangers = []
        for name, entry in field.entries().items():
            if name in keys or not is_literal(name):
                continue
            near = near_spelling(name, keys)
            if near and (self.strict or _is_slip(name, near)):
                # A chart may read the key as it is spelled, and an operator may drop it.
                fix = respelled(entry, near, may_guess=False)
                reason, remedy = f"{quoted(name)} is not a field here", f"Did you mean {near}?"
                self.refuse(entry, reason, remedy, fix if self.strict else unsafe(fix))
            elif self.strict:
                strangers.append(entry)
        if any(entry.children() for entry in strangers):
            self._misshapen.append(field.node)
        if strangers:
            unknown = listed(quoted(str(entry.name)) for entry in strangers)
            at, verb = (
                (strangers[0], "is not a field")
                if len(strangers) == 1
                else (field, "are not fields")
            )
            self.refuse(
                at, f"{unknown} {verb} of {noun(field)}", f"Its fields are {listed(keys, limit=8)}."
            )
        return True

    def items(self, field: Field) -> list[Field] | None:
        if field.unknown:
            return None
        if field and not field.is_list:
            if self.strict or field.data:
                self._wrong_type(field, "a list", "Write a list, with '- ' before each item.")
            return None
        return field.items()

    def string(self, field: Field) -> str | None:
        """Absent and null read as the empty string."""
        if not field:
            return ""
        if field.text is None and not field.unknown:
            if field.raw:
                self._unquoted(field)
            else:
                self._wrong_type(field, "a string", "Write one string.")
        return field.text

    def _unquoted(self, field: Field) -> None:
        """A chart that quotes `yes` makes it "true", and pods may be running on that label."""
        source = field.trace().field
        written = source.raw if source.raw and source.data == field.data else field.raw
        is_manifest = self.strict and source.document.kind == field.document.kind
        other = written if is_manifest else _as_helm_prints(field)
        remedy = f'Quote it: "{written}".'
        if other != written:
            remedy += f' Where a chart quotes it, it has been "{other}": write what the nodes have.'
        fix = Fix((Put(field, written),), safe=other == written)
        reason = f"{noun(field)} must be a string, not {_describe(field)}"
        is_sure = _reaches_a_cluster(field) and (self.strict or fix.safe)
        self.refuse(field, reason, remedy, fix, "" if is_sure else IF_PASSED_ON)

    def integer(self, field: Field, bits: int = 32) -> int | None:
        """Absent and null read as zero."""
        if not field or field.unknown:
            return None if field else 0
        number = field.integer
        if number is not None and -(2 ** (bits - 1)) <= number < 2 ** (bits - 1):
            return number
        text = field.text or ""
        if text.isascii() and text.isdigit() and len(text) < 10:
            fix = Fix((Put(field, int(text)),), safe=str(int(text)) == text)  # YAML's 010 is 8.
            self._wrong_type(field, "a whole number", f"Remove the quotes: {int(text)}.", fix)
        else:
            self._wrong_type(field, f"a whole number of {bits} bits", "Write a whole number.")
        return None

    def choice(self, field: Field, choices: Collection[str], required: bool = False) -> str | None:
        # Quoting would not help a number or a boolean here.
        text = field.raw if field and field.raw and not field.unknown else self.string(field)
        if text is None or text in choices or not (text or required):
            return text
        options = f"Write {listed(choices, 'or', limit=8)}."
        if not text:
            self.missing(field, options)
            return None
        near = near_spelling(text, choices, 0.75)
        same_letters = near is not None and near.lower() == text.lower()
        fix = Fix((Put(field, near),), safe=True) if same_letters else None
        reason = f"{noun(field)} cannot be {quoted(text)}"
        self.refuse(field, reason, f"Write {near}." if near else options, fix)
        return None

    def name(
        self, field: Field, what: str, fault: Callable[[str], str | None], required: bool = False
    ) -> str | None:
        """A string with a syntax, such as a label key."""
        text = self.string(field)
        if text == "" and required:
            self.missing(field, f"Give the {what}.")
            return None
        if text and (problem := fault(text)):
            reason = f"{quoted(text)} is not a valid {what}: {problem}"
            tidy = text.strip(" \t\n\"',;")
            if tidy and not fault(tidy):
                self.refuse(field, reason, f"Write {tidy}.", Fix((Put(field, tidy),)))
            else:
                self.refuse(field, reason, _NAME_SYNTAX)
            return None
        return text

    def key(self, field: Field, required: bool = True) -> str | None:
        return self.name(field, "key", names.key_fault, required)

    def value(self, field: Field) -> str | None:
        return self.name(field, "value", names.value_fault)

    def labels(self, field: Field) -> None:
        remedy = "Write one 'key: value' for each label."
        if field.text and not self.strict:  # A chart may make a label of it.
            self.refuse(field, f"{noun(field)} is not a mapping", remedy, None, IF_PASSED_ON)
        elif field and not field.is_mapping and not field.unknown:
            self._wrong_type(field, "a mapping", remedy)
        for key, entry in field.entries().items():
            if is_literal(key) and (problem := names.key_fault(key)):
                self.refuse(entry, f"{quoted(key)} is not a valid key: {problem}", _NAME_SYNTAX)
            else:
                self.value(entry)

    def weight(self, field: Field) -> None:
        weight = self.integer(field)
        if not field:
            self.missing(field, "Give a weight from 1 to 100.")
        elif weight is not None and not 1 <= weight <= 100:
            self.refuse(field, f"the weight {weight} is out of range", "Write one from 1 to 100.")

    def expression(
        self, field: Field, operators: Collection[str]
    ) -> tuple[str | None, list[Field]]:
        """A `key`, `operator` and `values`. Returns the operator and the values, to be checked."""
        if not self.struct(field, ("key", "operator", "values")):
            return None, []
        self.key(field["key"])
        operator = self.choice(field["operator"], operators, required=True)
        at = field["values"]
        values = self.items(at)
        if values is None:
            return operator, []
        if operator in ("In", "NotIn") and not values:
            self.missing(at, f"List the values for {operator}, or use Exists or DoesNotExist.")
        elif operator in ("Exists", "DoesNotExist") and values:
            self.refuse(at, f"{operator} takes no values", "Remove them, or use In or NotIn.")
        elif operator in ("Gt", "Lt") and len(values) != 1:
            self.refuse(at, f"{operator} takes exactly one value", "Give one whole number, quoted.")
        return operator, values


def _is_slip(name: str, near: str) -> bool:
    """`topologyKeys` is one. A word more or less, as in `antiAffinity`, is a chart's own field."""
    return name == near + "s" or (abs(len(name) - len(near)) <= 2 and not name.startswith(near))


def _as_helm_prints(field: Field) -> str:
    """Helm holds every number as a float, which Go prints with an exponent from a million on."""
    value = field.data
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value).lower()
    if abs(value) < 1e6:
        return repr(float(value)).removesuffix(".0")
    return re.sub(r"\.?0*e", "e", f"{min(value, 1e300):.14e}") if value > 0 else str(value)


def _reaches_a_cluster(field: Field) -> bool:
    """Objects and Helm values do as they are. Another tool's own file may be read into strings."""
    document = field.document.outermost
    is_values = re.search("values|helm|chart|patch|^<", document.path.lower())
    return bool(document.kind or document.origin or is_values)


def _describe(field: Field) -> str:
    if field.is_list or field.is_mapping:
        return "a list" if field.is_list else "a mapping"
    if field.text is not None:
        return f"the string {quoted(field.text)}"
    return f"the {'number' if field.boolean is None else 'boolean'} {field.raw}"

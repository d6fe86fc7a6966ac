"""What dynshape reports."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    """The fields of `dynshape lint --format json`. Only a file's findings have a position."""

    rule: str
    severity: Literal["error", "warning"]
    message: str
    help: str | None = None
    pointer: str = ""
    file: str | None = None
    line: int | None = None
    column: int | None = None

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}:{self.column}" if self.line else self.pointer
        text = f"{self.severity}[{self.rule}]: {self.message}"
        return (f"{place}: " if place else "") + text + (f" ({self.help})" if self.help else "")


class DynshapeError(ValueError):
    """A spec has faults, or arguments do not fit it."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        self.findings = list(findings)
        super().__init__(self.findings)

    def __str__(self) -> str:
        return "\n".join(map(str, self.findings))


class DynshapeWarning(UserWarning):
    """The category of dynshape's warnings."""


def fault(rule: str, message: str, way_out: str | None = None) -> DynshapeError:
    """An error in Python objects, which the C library never sees."""
    return DynshapeError([Finding(rule, "error", message, way_out)])

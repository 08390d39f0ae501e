"""What the compiler has to say, as values."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Diagnostic:
    """An error, a warning or a remark. `str()` gives it as `nvptxc` prints it."""

    kind: Literal["error", "warning", "remark", "missed"]
    message: str
    file: str | None
    line: int | None
    column: int | None
    text: str = field(repr=False)

    def __str__(self) -> str:
        return self.text


class CompileError(Exception):
    """The input or the options were refused. Each of the `diagnostics` says what, where and how to fix it."""

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = tuple(diagnostics)

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class CompileWarning(UserWarning):
    """A warning about code that was compiled all the same."""

"""A section's figures, for people and for programs."""

from dataclasses import dataclass, field

Cell = str | int | float | None


def shown(cell: Cell) -> str:
    """Measurements get three significant digits."""
    if isinstance(cell, float):
        rounded = float(f"{cell:.3g}")
        return f"{rounded:,.0f}" if abs(rounded) >= 100 else f"{rounded:g}"
    return f"{cell:,}" if isinstance(cell, int) else cell or ""


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"


@dataclass
class Table:
    key: str
    title: str
    columns: dict[str, str]
    """The heading of each key of a row."""
    rows: list[tuple[Cell, ...]] = field(default_factory=list)

    def add(self, *cells: Cell) -> None:
        self.rows.append(cells)

    def records(self) -> list[dict[str, Cell]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]

    def markdown(self) -> str:
        lines = [f"| {' | '.join(map(shown, row))} |" for row in [tuple(self.columns.values()), *self.rows]]
        return "\n".join([self.title, "", lines[0], "|---" * len(self.columns) + "|", *lines[1:]])

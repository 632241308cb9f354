"""Which caption, labels and notes belong to which tabular of a float."""

from dataclasses import dataclass, field

from kg.read.latex.tabular import Tabular
from kg.read.latex.tokens import Token


@dataclass
class TabularInContext:
    """A tabular with what stands around it."""

    tabular: Tabular
    headings: tuple[str, ...]
    captions: list[list[Token]] = field(default_factory=list)
    """The float's first, then the subtable's."""
    is_captioned: bool = False
    """It has a table's caption, so that of a figure in the same float is not its own."""
    labels: list[str] = field(default_factory=list)
    above: list[str] = field(default_factory=list)
    is_introduced: bool = False
    """`above` stands inside its float."""
    notes: list[list[Token]] = field(default_factory=list)
    paragraph: int = 0


@dataclass
class Caption:
    tokens: list[Token]
    is_of_figure: bool = False
    labels: list[str] = field(default_factory=list)


@dataclass
class Float:
    """A float, or a subtable or minipage."""

    name: str
    items: list[Caption | list[TabularInContext]] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    notes: list[list[Token]] = field(default_factory=list)
    """Those that wait for a tabular to stand beside."""

    holds_picture: bool = False

    def tables(self) -> list[TabularInContext]:
        return [table for item in self.items if isinstance(item, list) for table in item]

    def label(self, name: str) -> None:
        caption = next((item for item in reversed(self.items[-9:]) if isinstance(item, Caption)), None)
        (caption.labels if caption else self.labels).append(name)

    def close(self, outer: "Float | None") -> None:
        tables = self.tables()
        if outer and not tables:
            outer.notes += self.notes
            # The caption of a picture's own box is not that of the table beside it.
            if not self.name.startswith("sub") and not self.holds_picture:
                outer.items += self.items
            return
        for table in tables:
            table.labels += self.labels[:9]
            table.notes += self.notes[:99]
        self._give_captions()
        if outer:
            outer.items.append(tables)

    def _give_captions(self) -> None:
        """Captions stand above their tabulars if the first does, and else below."""
        items = self.items
        if any(isinstance(item, Caption) and not item.is_of_figure for item in items):
            items = [item for item in items if not (isinstance(item, Caption) and item.is_of_figure)]
        captions = [item for item in items if isinstance(item, Caption)]
        current = captions[0] if len(captions) == 1 else None
        for item in items if items and isinstance(items[0], Caption) else reversed(items):
            if isinstance(item, Caption):
                current = item
            elif current:
                for table in item:
                    if current.is_of_figure and table.is_captioned:
                        continue
                    table.is_captioned = not current.is_of_figure
                    table.captions.insert(0, current.tokens)
                    table.labels += current.labels[:9]

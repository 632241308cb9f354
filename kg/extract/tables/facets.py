"""What each row and each column says of the numbers in it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise

from kg.extract.dates import read_date, spelled_out
from kg.extract.tables.columns import Content, text_of
from kg.extract.tables.conditions import take_settings
from kg.extract.tables.cut_offs import one_each
from kg.extract.tables.grid import Axis, Grid, Level
from kg.extract.tables.label_evidence import CROSSES, TICKS
from kg.extract.tables.labels import read_label
from kg.extract.tables.methods import CHANGE, code_among, is_cited, paper_among
from kg.extract.tables.repeats import has_seeds, numbering, take_seed
from kg.extract.tables.roles import checkpoint_in, close_call
from kg.extract.tables.spreads import without_spread
from kg.extract.tables.subjects import Tag
from kg.extract.tables.systems import has_size, settle_names, size_in, size_of_group
from kg.extract.tables.telling import ASIDE, MODELS, heading_of, is_ticks, key_of, telling_levels
from kg.extract.tables.values import SIZE, has_value, is_amount, is_blank
from kg.extract.tables.words import is_a, listed, mentions, share, words_in
from kg.names import direction_named, metric_name, setting
from kg.names.metrics import is_metric
from kg.names.usage import known_role, usage_key
from kg.read.table import Cell
from kg.records import Direction, PaperRecord, Role, SettingKind

_LONGEST_DETAIL = 200
_SOURCE = re.compile(r"\S+ et al\.?(?:,? \(?[0-9]{4}\)?| ?\[[0-9]+\])?|(?i:reported|published|paper)")
_PLACEHOLDERS = ("NaN", "NA", "NULL", "Null", "TBD", "TBA", "TODO", "Unknown")


@dataclass(slots=True)
class Facets:
    name: list[str] = field(default_factory=list)
    variants: list[str] = field(default_factory=list)
    """What must be added to the method's name to tell it from the others."""
    values: dict[str, tuple[str, str]] = field(default_factory=dict)
    """Those of the variants that only give a column's value or name a part, each as a setting."""
    written_name: list[str] = field(default_factory=list)
    tags: tuple[Tag, ...] = ()
    settings: list[tuple[str, str]] = field(default_factory=list)
    marks: tuple[str, ...] = ()
    size: str | None = None
    """That of a language model, from a label of its own. It is part of which system the row is."""
    count: str | None = None
    """Of its parameters, where that is no name for it: in millions, or that of its group."""
    is_cited: bool = False
    group: str | None = None
    date: str | None = None
    runs: int | None = None
    paper: PaperRecord | None = None
    origin: PaperRecord | None = None
    code_urls: tuple[str, ...] = ()
    direction: Direction | None = None
    unit: str | None = None
    is_negated: bool = False
    """Some collections store a lower-is-better value with a minus sign, and say so in a column."""


def facets_along(grid: Grid, axis: Axis) -> list[Facets]:
    levels = grid.along(axis)
    found = [Facets() for _ in (grid.lines if axis is Axis.ROW else grid.columns)]
    cells = {level: _continued(level, grid) for level in levels}
    texts = {level: _texts(level, cells[level]) for level in levels}
    has_methods = any(level.role is Role.METHOD for level in grid.levels)
    telling = telling_levels(levels, texts, has_methods)
    has_metrics = any(level.role is Role.METRIC for level in grid.levels)
    for level in levels:
        suite = _suite_of(level)
        reader = _LevelReader(
            level,
            level in telling,
            has_methods,
            not has_metrics and _holds_metrics(level),
            heading_of(level),
            key_of(level),
            None if suite else close_call(level),
            _has_parts(level),
            suite,
            has_seeds(level),
        )
        uses = Counter(cells[level])
        for facets, cell, text in zip(found, cells[level], texts[level], strict=True):
            if cell and (not is_blank(text) or _is_name(level, text)):
                reader.add(facets, cell, text, level.kind == "header" and uses[cell] == 1)
    for facets, line in zip(found, grid.lines if axis is Axis.ROW else (), strict=False):
        for column in grid.all_columns:
            if column.content not in (Content.SCORES, Content.LABELS):
                _keep_books(facets, column.content, line.row.cells[column.index])
    if axis is Axis.COLUMN:
        _keep_apart(found, grid)
    settle_names(found)
    return found


def _is_name(level: Level, text: str) -> bool:
    """Among methods, "None" and "NAN" are no missing values, though what programs and drafts write for one is."""
    return level.role is Role.METHOD and text.isalpha() and text[0].isupper() and text not in _PLACEHOLDERS


def _is_own_run(text: str, level: Level) -> bool:
    """Under a method's name, "Ours" beside only "Lee et al." says who ran it."""
    if text.lower() != "ours" or level.kind != "header":
        return False
    others = [other for other in level.labels[:50] if other != text]
    return bool(others) and all(_SOURCE.fullmatch(other) for other in others)


def _keep_apart(columns: Sequence[Facets], grid: Grid) -> None:
    """Two columns under the same labels differ in something that was not read."""
    keys = [
        (
            *each.name,
            *each.variants,
            *(tag.text for tag in each.tags if tag.role not in ASIDE or read_label(tag.text).settings),
            *each.settings,
        )
        for each in columns
    ]
    uses = Counter(keys)
    for facets, key, column in zip(columns, keys, grid.columns, strict=True):
        if uses[key] > 1:
            facets.settings.append(("table_label", f"column {column.index + 1}"))


def _continued(level: Level, grid: Grid) -> list[Cell | None]:
    """A blank label continues the one above, or the only one between two rules."""
    naming = [other.place for other in grid.levels if other.kind == "column" and other.role not in ASIDE]
    has_inner = any(
        other.kind == "column" and level.place < other.place < grid.columns[0].index for other in grid.levels
    )
    is_outer = (
        level.role not in ASIDE
        or level.place < max(naming, default=-1)
        or (has_inner and not naming and level.place == 0)
    )
    if level.kind != "column" or level.place > grid.columns[0].index or is_ticks(level) or not is_outer:
        return level.cells
    cells = _without_citations(level.cells) if level.role is Role.BENCHMARK else list(level.cells)
    starts = [at for at, line in enumerate(grid.lines) if at == 0 or line.starts_section]
    above: Cell | None = None
    for start, end in zip(starts, [*starts[1:], len(cells)], strict=True):
        if len(starts) > 1 and level.role is not Role.NOTHING and (whole := _centred(cells[start:end])):
            cells[start:end] = [whole] * (end - start)
        filled = {cell for cell in cells[start:end] if text_of(cell)}
        above = filled.pop() if len(filled) == 1 and len(starts) > 1 else above
        for at in range(start, end):
            is_spanned = cells[at] is None
            above = cells[at] if text_of(cells[at]) not in ("", '"', "〃") else above
            cells[at] = None if is_spanned else above
    return cells


def _without_citations(cells: Sequence[Cell | None]) -> list[Cell | None]:
    """Where most data sets have a citation in a cell under their name, those cells are as good as blank."""
    filled = [cell for cell in dict.fromkeys(cells) if cell and text_of(cell)]
    citing = {cell for cell in filled if not cell.text.strip()}
    under_names = sum(cell in citing and above not in citing for above, cell in pairwise(filled))
    if under_names < len(citing) or under_names * 3 <= len(filled):
        return list(cells)
    return [replace(cell, citations=()) if cell and cell in citing else cell for cell in cells]


def _centred(section: Sequence[Cell | None]) -> Cell | None:
    """A label that is typed over two or three rows in the middle of its section, as one."""
    filled = {at: cell for at, cell in enumerate(section) if cell and text_of(cell)}
    if not 1 < len(set(filled.values())) == len(filled) <= 3 or None in section:
        return None
    first, last = min(filled), max(filled)
    if not first or last - first >= len(filled) or abs(first - (len(section) - 1 - last)) > 1:
        return None
    return replace(filled[first], text=" ".join(map(text_of, filled.values())))


def _texts(level: Level, cells: Sequence[Cell | None]) -> list[str]:
    """A method such as "+ TTA" gets the last full name before it."""
    texts, base = [], ""
    for text in map(text_of, cells):
        is_change = level.role is Role.METHOD and CHANGE.match(text) is not None
        base = base if is_change or is_blank(text) else text
        texts.append(f"{base}\t{text}" if is_change and base else text)
    return one_each(texts) if level.role is Role.METRIC else texts


def _has_parts(level: Level) -> bool:
    labels = list(map(read_label, level.labels[:50])) if level.role is Role.METRIC else []
    rests = [
        rest
        for each in labels
        if (rest := each.rest or each.benchmark) and each.metric and not known_role(usage_key(each.core))
    ]
    return len(set(rests)) > 1 and len(rests) * 2 > len(labels)


def _suite_of(level: Level) -> str:
    """What goes before names such as "Boxing" and "Pong", which are benchmarks only as games of their console."""
    are_games = len(level.labels) > 2 and share(lambda text: usage_key(text) in _games(), level.labels[:100]) > 0.5
    return "Atari 2600 " if are_games and level.role is not Role.METHOD else ""


@cache
def _games() -> frozenset[str]:
    return frozenset(map(usage_key, listed("Atari game")))


def _only_spells_a_metric(text: str, level: Level) -> bool:
    """Beside "Chart" and "Poster", "Map" is no mAP."""
    if not (text.istitle() and is_a("everyday metric", text)):
        return False
    others = [other for other in level.labels[:50] if other != text]
    are_initials = not (metric_name(text).name.preferred or text)[1:].islower()
    return are_initials and len(others) > 1 and not any(read_label(other).metric for other in others)


def _holds_metrics(level: Level) -> bool:
    """One heading may hold a method and a metric, as "SVM F1" and "Recall (SVM)" do."""
    labels = map(read_label, level.labels[:50])
    return (
        level.role is Role.METHOD
        and share(lambda one: one.rest and is_metric(one.metric or "") and not one.is_doubtful, list(labels)) > 0.6
    )


@dataclass(frozen=True, slots=True)
class _LevelReader:
    level: Level
    tells: bool
    has_methods: bool
    holds_metrics: bool
    heading: str
    key: str | None
    close_call: tuple[Role, float] | None
    has_parts: bool
    suite: str
    has_seeds: bool

    def add(self, facets: Facets, cell: Cell, text: str, heads_one: bool) -> None:
        if self.level.numbers:
            self._add_number(facets, self.level.numbers, text)
            return
        written = text
        text, seed = take_seed(text) if self.has_seeds else (text, None)
        facets.settings += [("seed", seed)] if seed else []
        role = Role.BENCHMARK if self.suite else self.level.role_of(text)
        role = Role.SUBSET if role is Role.METRIC and _only_spells_a_metric(text, self.level) else role
        facets.marks += cell.marks if role not in ASIDE else ()
        if role is Role.BENCHMARK and not self.has_methods and (checkpoint := checkpoint_in(text)):
            text = checkpoint[0]
            self._name_by(facets, checkpoint[1])
        if role is Role.METHOD:
            self._add_name(facets, cell, text, written)
        elif role is Role.VARIANT or (role is Role.NOTHING and self.tells and self._names_a_part()):
            self._add_variant(facets, text)
        elif role is Role.NOTHING:
            self._add_aside(facets, text)
        else:
            facets.tags += (
                Tag(
                    role,
                    text if mentions("summary", text) or "median" in text.lower() else self.suite + text,
                    self.heading,
                    heads_one,
                    self.close_call if role is self.level.role else None,
                    has_parts=self.has_parts,
                ),
            )

    def _names_a_part(self) -> bool:
        return self.level.kind == "column" and self.has_methods and is_a("part heading", self.heading)

    def _add_number(self, facets: Facets, key: str, text: str) -> None:
        """It stays in the name as written, on which a result's id and its corrections rest."""
        facets.settings.append(numbering(key, text))
        if not self.has_methods:
            facets.written_name.append(f"{self.heading} = {text}" if self.heading and is_amount(text) else text)
        elif is_a("second method heading", self.heading):
            facets.written_name.append(text)

    def _add_name(self, facets: Facets, cell: Cell, text: str, written: str) -> None:
        facets.written_name.append(written.replace("\t", " "))
        facets.is_cited |= is_cited(cell)
        facets.origin = facets.origin or paper_among(cell.links)
        facets.code_urls += code_among(cell.links)
        lines = cell.text.strip().split("\n")
        # Below a name stand the authors, unless the line goes on with the name.
        if len(lines) > 1 and self.level.kind == "column" and not re.match(r"\s*[(+]|\s*w/", lines[1]):
            first_lines = {text_of(each) and each.text.partition("\n")[0] for each in self.level.cells[:50] if each}
            is_usual = share(lambda each: each and "\n" in each.text, self.level.cells[:50]) > 0.5
            if len(lines[1].split()) > 2 or (is_usual and len(first_lines) > 0.8 * len(self.level.labels[:50])):
                facets.settings.append(setting_of("", None, " ".join(lines[1:])))
                text = lines[0]
        if self.holds_metrics and (label := read_label(text)).metric and label.rest:
            facets.tags += (Tag(Role.METRIC, label.metric),)
            text = label.rest
        text = without_spread(text)
        if self.level.kind == "group":
            text = text.removesuffix(f" ({read_label(text).unit})")
        if facets.name and self.tells and _is_own_run(text, self.level):
            facets.name[-1] += " (ours)"
        elif self.tells or (not facets.name and self.level.role is not Role.METHOD):
            facets.name.append(text)
        elif self.level.kind == "group" or not self.level.heading:
            facets.group = facets.written_name.pop()
        else:
            facets.settings.append(setting_of(self.level.heading, self.key, text))

    def _add_variant(self, facets: Facets, text: str) -> None:
        level, key = self.level, self.key
        heading = self.heading
        rest, settings = take_settings(text)
        if text[:1] in TICKS | CROSSES and len(text) < 3 and not key:
            if not self.tells:
                facets.settings.append(setting_of(heading, None, "yes" if text[:1] in TICKS else "no"))
            elif text[:1] in TICKS:
                self._name_by(facets, f"+ {heading}")
                facets.values[f"+ {heading}"] = setting_of(heading, None, "yes")
            return
        if settings and not rest:
            facets.settings += settings
            return
        is_registered = key is not None and not is_a("vague setting", key)
        if is_registered or not self.tells:
            is_group = level.kind == "group" or (level.kind == "header" and self.has_methods and not is_registered)
            facets.group = text if is_group and level.axis is Axis.ROW else facets.group
            facets.settings += [*settings] if is_group else [setting_of(heading, key if is_registered else None, text)]
            facets.tags += (Tag(Role.NOTHING, text),) if is_group else ()
            if is_group and mentions("protocol group", text) and not settings:
                facets.settings.append(("table_label", text))
        self._add_to_name(facets, text, is_registered)

    def _add_to_name(self, facets: Facets, text: str, is_registered: bool) -> None:
        level, key, heading = self.level, self.key, self.heading
        is_size = key in ("size", "parameters") and SIZE.fullmatch(text)
        if level.kind == "group" and self.tells:
            facets.size = size_in(text)
        if is_size and self.has_methods:
            facets.written_name.append(text)
            if self.tells and facets.name and not has_size(facets.name, text):
                is_count = text.endswith("M")
                facets.name += [text] * (not is_count)
                facets.count = text if is_count else None
        elif self.tells and not (is_registered and self.has_methods and key not in MODELS):
            is_plain = is_amount(text) or len(text) < 3 or text.lower() in ("yes", "no", "none", "true", "false")
            self._name_by(facets, f"{heading} = {text}" if is_plain and heading else text)
            is_value = is_plain and heading and key not in MODELS and not is_a("method heading", heading)
            if is_value or self._names_a_part():
                facets.values[facets.variants[-1]] = setting_of(heading, key if is_registered else None, text)
        elif is_a("second method heading", heading):
            facets.written_name.append(text)
        if self.tells and text not in facets.variants and (adapter := _adapter_in(text)):
            facets.variants.append(adapter)

    @staticmethod
    def _name_by(facets: Facets, variant: str) -> None:
        facets.variants.append(variant)
        facets.written_name.append(variant)

    def _add_aside(self, facets: Facets, text: str) -> None:
        level, key = self.level, self.key
        label = read_label(text)
        if level.kind in ("header", "group"):
            facets.tags += (Tag(Role.NOTHING, text, is_header=level.kind == "header"),)
        is_group = (
            level.kind == "group"
            or (level.kind == "column" and level.place == 0 and not key)
            or (is_a("category heading", level.heading) and not facets.name)
        )
        if is_group and level.axis is Axis.ROW:
            facets.group = text
        if self.tells and level.kind == "group" and self.has_methods and (size := size_of_group(text)):
            facets.count = size
        elif self.tells and (label.core or level.kind == "column"):
            is_named = level.heading and level.kind in ("column", "row")
            facets.settings.append(
                setting_of(level.heading, key, text)
                if key and is_named and _describes(key)
                else ("table_label", f"{level.heading}: {text}" if is_named else text)
            )
        elif level.kind == "group" and mentions("protocol group", text) and not label.settings:
            facets.settings.append(("table_label", text))
        elif level.kind in ("column", "row") and not is_group:
            facets.settings.append(setting_of(level.heading, None if key and is_a("vague setting", key) else key, text))


def _adapter_in(text: str) -> str | None:
    """A model that is tuned through one is another system than the fully tuned."""
    return next((name for name in listed("adapter") if name.lower() in words_in(text)), None)


def _describes(key: str) -> bool:
    named = setting(key, "1")
    return named is not None and named.kind is not SettingKind.PROTOCOL


def setting_of(heading: str, key: str | None, text: str) -> tuple[str, str]:
    """A registered setting, with the heading's multiplier as in "Params (M)", or else a descriptive detail."""
    text = " ".join(text.split())[:_LONGEST_DETAIL]
    if key is None:
        return "details", f"{heading}: {text}" if heading else text
    multiplier = re.search(r"[(/] ?([KMBG]|[KMG]B)\)?$|^([GMT])(?:FLOP|MAC)", heading)
    is_sides = re.fullmatch(r"[0-9]{3,4}(?:[x×][0-9]{3,4})?", text) and re.search(r"(?i)pix|px|x|×", heading + text)
    if key == "size" and is_sides and not multiplier:
        key = "resolution"
    return key, text + (multiplier[1] or multiplier[2]) if multiplier and has_value(text) else text


def _keep_books(facets: Facets, content: Content, cell: Cell) -> None:
    text = text_of(cell)
    if is_blank(text) and not cell.links:
        return
    if content is Content.DATE:
        facets.date = read_date(spelled_out(text))
    elif content is Content.RUNS:
        facets.runs = int(text) if text.isdecimal() else None
    elif content is Content.UNIT:
        facets.unit = text
    elif content is Content.DIRECTION:
        facets.direction, facets.is_negated = direction_named(text), is_a("negated", text)
    elif content in (Content.PAPER, Content.LINK):
        links = cell.links or ((text,) if text.startswith("http") else ())
        facets.code_urls += code_among(links)
        title = text if len(text.split()) > 2 and "et al" not in text else None
        url = next((link for link in links if link.startswith("http")), None)
        if content is Content.PAPER and (title or links):
            facets.paper = paper_among(links, title) or (PaperRecord(title=title, url=url) if title or url else None)

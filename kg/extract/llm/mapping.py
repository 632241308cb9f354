"""Ask an LLM about a paper, piece by piece, and keep what the paper bears out."""

import textwrap
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from kg.extract.fields import sequence
from kg.extract.llm import questions
from kg.extract.llm.grounding import PaperText, signed_numbers, without_names
from kg.extract.llm.paper_map import PaperMap
from kg.extract.llm.server import AnswerError, ChatServer, ServerError
from kg.records import FindingKind, FindingRecord, Paragraph

# With the task and the answer, a piece fits a context of 4,096 tokens.
PIECE_CHARACTERS = 8000
MOST_PIECES = 60
LONGEST_TEXT = 2000
MOST_ITEMS = 30
_FAILURES_IN_A_ROW = 3
_MALFORMED = "not in the form asked for"
_UNQUOTED = "with no quotation that stands in the paper"
_UNFOUNDED = "with a number that the quotation does not hold"


@dataclass(frozen=True, slots=True)
class MappingResult:
    map: PaperMap | None
    """None where no question was answered."""
    faults: tuple[str, ...]
    tally: str


def pieces(paragraphs: Sequence[Paragraph]) -> list[str]:
    """Whole paragraphs, but for one that is longer than a piece."""
    found = [""]
    for each in paragraphs:
        for text in [each.text] if len(each.text) <= PIECE_CHARACTERS else textwrap.wrap(each.text, PIECE_CHARACTERS):
            if found[-1] and len(found[-1]) + len(text) > PIECE_CHARACTERS:
                found.append("")
            found[-1] += f"{text}\n\n"
    return [piece.strip() for piece in found]


def _text(value: object) -> str:
    """Whatever the schema says, a server may send anything."""
    is_text = isinstance(value, str | int | float) and not isinstance(value, bool) and len(str(value)) <= LONGEST_TEXT
    return " ".join(str(value).encode(errors="replace").decode().split()) if is_text else ""


def _value(text: str) -> Decimal | None:
    numbers = signed_numbers(text)
    return numbers[0] if len(numbers) == 1 else None


def _with_effect(finding: FindingRecord, effect: Mapping[str, str]) -> FindingRecord:
    return replace(
        finding,
        intervention=effect.get("intervention") or None,
        subject=effect.get("subject") or None,
        scope=effect.get("benchmark") or None,
        metric=effect.get("metric") or None,
        before=_value(effect.get("before", "")),
        after=_value(effect.get("after", "")),
        verdict=effect["verdict"] if effect.get("verdict") in questions.VERDICTS else None,
    )


def grounded(item: object, paper: PaperText) -> FindingRecord | str:
    """The finding, or why it is dropped."""
    if not isinstance(item, dict) or item.get("kind") not in list(FindingKind) or not _text(item.get("text")):
        return _MALFORMED
    quotation = paper.quoted(_text(item.get("quotation")))
    if quotation is None:
        return _UNQUOTED
    finding = FindingRecord(FindingKind(item["kind"]), _text(item["text"]), quotation.locator, quotation=quotation.text)
    has_effect = finding.kind is FindingKind.EFFECT and isinstance(item.get("effect"), dict)
    effect = {key: _text(value) for key, value in item["effect"].items()} if has_effect else {}
    finding = _with_effect(finding, effect)
    values = {value for value in (finding.before, finding.after) if value is not None}
    if not values <= set(signed_numbers(without_names(quotation.text))):
        return _UNFOUNDED
    return finding if paper.holds_numbers(" ; ".join([finding.text, *effect.values()]), quotation.text) else _UNFOUNDED


class _MapBuilder:
    """The map so far, and what was left out of it."""

    def __init__(self, model: str, paper: PaperText) -> None:
        self.map = PaperMap(model)
        self._paper = paper
        self._dropped: Counter[str] = Counter()
        self._parts_dropped = 0

    def _sentence(self, value: object) -> str | None:
        is_borne_out = self._paper.holds_numbers(_text(value), self._paper.text)
        self._parts_dropped += not is_borne_out
        return _text(value) or None if is_borne_out else None

    def _name(self, value: object) -> str | None:
        name = self._paper.spelling(_text(value))
        self._parts_dropped += name is None and bool(value)
        return name

    def _works(self, value: object) -> dict[str, str]:
        works = (each for each in sequence(value)[:MOST_ITEMS] if isinstance(each, dict))
        return {name: _text(each.get("kind")) for each in works if (name := self._name(each.get("name")))}

    def add_overview(self, answer: Mapping[str, object]) -> None:
        if not isinstance(answer.get("summary"), str):
            raise AnswerError("the model's answer is not the JSON asked for")
        introduces = self._works(answer.get("introduces"))
        self.map = replace(
            self.map,
            topics=tuple(filter(None, (_text(each).replace(" / ", "/") for each in sequence(answer.get("topic"))[:3]))),
            summary=self._sentence(answer.get("summary")),
            problem=self._sentence(answer.get("problem")),
            approach=self._sentence(answer.get("approach")),
            introduces=introduces,
            builds_on={
                name: kind for name, kind in self._works(answer.get("builds_on")).items() if name not in introduces
            },
        )

    def add_findings(self, answer: Mapping[str, object]) -> None:
        if not isinstance(answer.get("findings"), list):
            raise AnswerError("the model's answer is not the JSON asked for")
        items = sequence(answer["findings"])
        checked = [grounded(item, self._paper) for item in items[:MOST_ITEMS]]
        self._dropped.update(
            [each for each in checked if isinstance(each, str)] + [_MALFORMED] * len(items[MOST_ITEMS:])
        )
        kept = (each for each in checked if isinstance(each, FindingRecord))
        setup = {}
        for heading in questions.SETUP_LISTS:
            names = filter(None, map(self._name, sequence(answer.get(heading))[:MOST_ITEMS]))
            setup[heading] = list(dict.fromkeys([*self.map.setup.get(heading, ()), *names]))
        self.map = replace(self.map, findings=tuple(dict.fromkeys([*self.map.findings, *kept])), setup=setup)

    def tally(self) -> str:
        causes = ", ".join(f"{count} {cause}" for cause, count in self._dropped.most_common())
        counts = f"findings by {self.map.model}: {len(self.map.findings)} kept, {self._dropped.total()} dropped"
        parts = f"; names and sentences that the paper does not bear out: {self._parts_dropped} dropped"
        return counts + (f" ({causes})" if causes else "") + (parts if self._parts_dropped else "")


_Step = tuple[str, questions.Question, Callable[[Mapping[str, object]], None]]


def _steps(parts: Sequence[str], builder: _MapBuilder) -> Iterator[_Step]:
    yield "the overview", questions.overview(parts[0]), builder.add_overview
    for number, part in enumerate(parts[:MOST_PIECES], 1):
        yield f"piece {number} of {len(parts)}", questions.findings(part), builder.add_findings


def map_paper(server: ChatServer, paragraphs: Sequence[Paragraph], tell: Callable[[str], None]) -> MappingResult:
    """`tell` is called with each thing that is asked about. A question that fails costs only its own answer."""
    builder, parts = _MapBuilder(server.model, PaperText(paragraphs)), pieces(paragraphs)
    faults = [f"the paper has {len(parts)} pieces, and the limit is {MOST_PIECES}"] * (len(parts) > MOST_PIECES)
    answered = failures = 0
    for what, question, add in _steps(parts, builder):
        tell(what)
        try:
            add(server.ask(question))
        except AnswerError as error:
            failures += 1
            is_final = isinstance(error, ServerError) or failures == _FAILURES_IN_A_ROW
            faults.append(f"{what}{' and all after it' * is_final}: {error}" if answered else str(error))
            if is_final:
                break
        else:
            answered, failures = answered + 1, 0
    return MappingResult(builder.map if answered else None, tuple(dict.fromkeys(faults)), builder.tally())

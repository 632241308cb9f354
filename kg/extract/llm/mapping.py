"""Ask an LLM about a paper, piece by piece, and keep only what the paper bears out."""

import re
import textwrap
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import accumulate

from kg.extract.fields import sequence
from kg.extract.llm import prompts
from kg.extract.llm.generated_map import GeneratedMap
from kg.extract.llm.server import AnswerError, ChatServer, ServerError
from kg.records import FindingKind, FindingRecord, Paragraph

# Fewer letters than this stand in any paper, and show nothing.
_SHORTEST_QUOTATION = 20
_ALIKE = str.maketrans("‘’`“”", "'''\"\"", "-‐‑‒–—−\u00ad\u200b")
_DIGITS = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|(?<![\w.])\.\d+"
_NUMBER = re.compile(rf"(?P<minus>(?<![\w%)])[-−–])?(?P<digits>{_DIGITS})")
_NAME = re.compile(r"(?<![\w.])[^\W\d_]\w*+(?:[-@/]\w++|(?<=\d)\.\d\w*+)*+")
_LONGEST_WORD = 60

# With the task and the answer, a piece fits a context of 4,096 tokens.
PIECE_CHARACTERS = 8000
_MOST_PIECES = 60
_LONGEST_TEXT = 2000
_MOST_ITEMS = 30
_FAILURES_IN_A_ROW = 3
_MALFORMED = "not in the form asked for"
_UNQUOTED = "with no quotation that stands in the paper"
_UNFOUNDED = "with a number that the quotation does not hold"


def _word_rest(text: str) -> int:
    return len(re.split(r"\s", text[:_LONGEST_WORD])[0])


def _letters(character: str) -> str:
    return "".join(unicodedata.normalize("NFKD", character).translate(_ALIKE).casefold().split())


def _squeezed(text: str) -> str:
    """Without what typesetting changes: white space, hyphens, ligatures, case and the style of quotes."""
    return "".join(map(_letters, text))


def _signed_numbers(text: str) -> list[Decimal]:
    found = _NUMBER.finditer(text)
    return [Decimal(("-" if each["minus"] else "") + each["digits"].replace(",", "")) for each in found]


def _numbers(text: str) -> set[Decimal]:
    """A fall of 3.2 and -3.2 are one number."""
    return {number.copy_abs() for number in _signed_numbers(text)}


def _without_names(text: str) -> str:
    """The 4 of GPT-4 is no measurement."""
    return _NAME.sub(" ", text)


class GroundingText:
    """A paper's text, in which the quotations, names and numbers that an LLM wrote are looked up."""

    def __init__(self, paragraphs: Sequence[Paragraph]) -> None:
        self._paragraphs = paragraphs
        self.text = "\n".join(each.text for each in paragraphs)
        self._starts = list(accumulate((len(each.text) + 1 for each in paragraphs), initial=0))
        letters = [_letters(character) for character in self.text]
        self._squeezed = "".join(letters)
        self._origins = [index for index, each in enumerate(letters) for _ in each]
        self._names = {_squeezed(name) for name in _NAME.findall(self.text)}

    def quoted(self, quotation: str) -> Paragraph | None:
        """The paper's own words for it, and their place. Cut words are made whole: 73.8 must not pass as 3.8."""
        wanted = _squeezed(quotation).strip("\"'.")
        at = self._squeezed.find(wanted) if len(wanted) >= _SHORTEST_QUOTATION else -1
        if at < 0:
            return None
        start, end = self._origins[at], self._origins[at + len(wanted) - 1] + 1
        words = self.text[start - _word_rest(self.text[:start][::-1]) : end + _word_rest(self.text[end:])].split()
        return Paragraph(" ".join(words), self._paragraphs[bisect_right(self._starts, start) - 1].locator)

    def spelling(self, name: str) -> str | None:
        """A name as the paper spells it, where it stands as whole words."""
        if not any(map(str.isalpha, name)):
            return None
        words = r"\s+".join(map(re.escape, name.split()))
        pattern = rf"(?<![\w-]){words}(?![\w+]|[.-]\d)"
        found = re.search(pattern, self.text) or re.search(pattern, self.text, re.IGNORECASE)
        return " ".join(found[0].split()) if found else None

    def holds_numbers(self, claim: str, passage: str) -> bool:
        """Digits within a name that the paper uses, such as CIFAR-10, need not stand in the passage."""
        bare = _NAME.sub(lambda name: " " if _squeezed(name[0]) in self._names else name[0], claim)
        return _numbers(bare) <= _numbers(_without_names(passage))


@dataclass(frozen=True, slots=True)
class _MappingResult:
    map: GeneratedMap | None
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
    is_text = isinstance(value, str | int | float) and not isinstance(value, bool) and len(str(value)) <= _LONGEST_TEXT
    return " ".join(str(value).encode(errors="replace").decode().split()) if is_text else ""


def _value(text: str) -> Decimal | None:
    numbers = _signed_numbers(text)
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
        verdict=effect["verdict"] if effect.get("verdict") in prompts.VERDICTS else None,
    )


def grounded(item: object, paper: GroundingText) -> FindingRecord | str:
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
    if not values <= set(_signed_numbers(_without_names(quotation.text))):
        return _UNFOUNDED
    return finding if paper.holds_numbers(" ; ".join([finding.text, *effect.values()]), quotation.text) else _UNFOUNDED


class _MapBuilder:
    """The map so far, and what was left out of it."""

    def __init__(self, model: str, paper: GroundingText) -> None:
        self.map = GeneratedMap(model)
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
        works = (each for each in sequence(value)[:_MOST_ITEMS] if isinstance(each, dict))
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
        checked = [grounded(item, self._paper) for item in items[:_MOST_ITEMS]]
        self._dropped.update(
            [each for each in checked if isinstance(each, str)] + [_MALFORMED] * len(items[_MOST_ITEMS:])
        )
        kept = (each for each in checked if isinstance(each, FindingRecord))
        setup = {}
        for heading in prompts.SETUP_LISTS:
            names = filter(None, map(self._name, sequence(answer.get(heading))[:_MOST_ITEMS]))
            setup[heading] = list(dict.fromkeys([*self.map.setup.get(heading, ()), *names]))
        self.map = replace(self.map, findings=tuple(dict.fromkeys([*self.map.findings, *kept])), setup=setup)

    def tally(self) -> str:
        causes = ", ".join(f"{count} {cause}" for cause, count in self._dropped.most_common())
        counts = f"findings by {self.map.model}: {len(self.map.findings)} kept, {self._dropped.total()} dropped"
        parts = f"; names and sentences that the paper does not bear out: {self._parts_dropped} dropped"
        return counts + (f" ({causes})" if causes else "") + (parts if self._parts_dropped else "")


_Step = tuple[str, prompts.Prompt, Callable[[Mapping[str, object]], None]]


def _steps(parts: Sequence[str], builder: _MapBuilder) -> Iterator[_Step]:
    yield "the overview", prompts.overview(parts[0]), builder.add_overview
    for number, part in enumerate(parts[:_MOST_PIECES], 1):
        yield f"piece {number} of {len(parts)}", prompts.findings(part), builder.add_findings


def map_paper(server: ChatServer, paragraphs: Sequence[Paragraph], tell: Callable[[str], None]) -> _MappingResult:
    """`tell` is called with each thing that is asked about. A question that fails costs only its own answer."""
    builder, parts = _MapBuilder(server.model, GroundingText(paragraphs)), pieces(paragraphs)
    faults = [f"the paper has {len(parts)} pieces, and the limit is {_MOST_PIECES}"] * (len(parts) > _MOST_PIECES)
    answered = failures = 0
    for what, prompt, add in _steps(parts, builder):
        tell(what)
        try:
            add(server.ask(prompt))
        except AnswerError as error:
            failures += 1
            is_final = isinstance(error, ServerError) or failures == _FAILURES_IN_A_ROW
            faults.append(f"{what}{' and all after it' * is_final}: {error}" if answered else str(error))
            if is_final:
                break
        else:
            answered, failures = answered + 1, 0
    return _MappingResult(builder.map if answered else None, tuple(dict.fromkeys(faults)), builder.tally())

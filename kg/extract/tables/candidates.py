"""The benchmarks and metrics that a table may leave unnamed, with the evidence of the text for each."""

import math
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from kg.extract.paper.cast import Mention, with_plain_citations
from kg.extract.paper.phrases import DATA_WORDS, first_phrase, words_after
from kg.extract.tables.conditions import take_settings
from kg.extract.tables.labels import is_proper_name
from kg.extract.tables.pool import MOST_INTRODUCED, Pool, cached_names_in
from kg.extract.tables.prose import first_sentence, without_filler
from kg.extract.tables.surroundings import Surroundings
from kg.extract.tables.words import is_a, only, unbracketed
from kg.extract.weights import Features, each_of
from kg.names.usage import usage_key
from kg.read.table import Table
from kg.records import Role

TRAINED_ON = frozenset(f"close, after {word} on" for word in ("trained", "pretrained", "tuned", "finetuned"))
_COMMONEST = 12
_MOST_IN_A_PLACE = 12
_DATA = r"(?i:data ?sets?|benchmarks?|corpus|corpora|database|(?:test|dev|validation|val) (?:set|split))"
_CALLED_DATA = re.compile(rf"\b(?:[Oo]n|of|for) (?:the )?([\w-]+(?: [\w-]+){{0,2}}?) {_DATA}\b")
_CALLED_METRIC = re.compile(
    r"(?i)\b([a-z][\w-]+ (?:accuracy|error|rate|score|loss|distance|time|ratio|coefficient|correlation))s?\b"
)
_OWN_DATA = re.compile(r"(?i)\b(?:our|proposed|new|collected) (?:\w+ )?(?:data ?set|benchmark|corpus|test set)")
_ON = re.compile(r"\b[Oo]n(?: (?:the|an?|our|both))?(?= )")
_INSIDE_METRIC = re.compile(r"(?<=op-[15]) (?:validation|test|classification) (?=acc|err)")


@dataclass(slots=True)
class Candidate:
    name: str
    place: str
    """The nearest that names it, such as "the caption"."""
    evidence: Features = field(default_factory=dict)

    @property
    def is_known_in_caption(self) -> bool:
        return any(f"known, in the caption's {part}" in self.evidence for part in ("opening", "rest"))


def _is_unknown(phrase: str) -> bool:
    """It holds no setting, and no known benchmark or metric."""
    return not take_settings(phrase)[1] and not any(each.role for each in cached_names_in(phrase))


class Candidates:
    """For one role, in one table."""

    def __init__(
        self,
        pool: Pool,
        table: Table,
        around: Surroundings,
        labels: str,
        words: set[str],
        digits: set[str],
        stated: Iterable[Candidate],
    ) -> None:
        self._pool = pool
        self.found: dict[str, Candidate] = {}
        self._add_from_passages(around, labels)
        if pool.role is Role.METRIC:
            self._add_first_phrase(around.caption)
        else:
            self._add_objects_of_on(first_sentence(around.introduction))
        for each in stated:
            self._add(each.name, each.place, each.evidence)
        self._add_from_prose(table)
        self._add_beside_numbers(digits)
        self._add_the_commonest()
        self._relate(around)
        self._weigh_words(words)
        self._weigh_anchors(table.anchors)
        self._weigh_nearness(table)

    def _add(self, name: str, place: str, evidence: Features) -> None:
        if self._pool.role is Role.METRIC and " " in name and is_a("spread", name):
            return  # "With standard error" speaks of what follows each score.
        self.found.setdefault(self._pool.key(name), Candidate(self._pool.spelling(name), place)).evidence |= evidence

    def _in_passage(self, text: str, is_close: bool) -> Iterator[Mention]:
        """Close to the table, any name that is not known to be something else."""
        text = _INSIDE_METRIC.sub(" ", with_plain_citations(text))
        named = cached_names_in(text)
        for each in named:
            if (
                self._pool.stands_out(each)
                or (is_close and not each.role and not self._pool.is_plain_word(each))
                or each.text in self._pool.texts
            ):
                yield each
        called = _CALLED_DATA if self._pool.role is Role.BENCHMARK else _CALLED_METRIC
        for found in called.finditer(text) if is_close else ():
            is_known = any(each.role and each.start <= found.start(1) < each.start + len(each.text) for each in named)
            if (
                not is_known
                and not take_settings(found[1])[1]
                and not any(is_a("opens a sentence", word) for word in found[1].split())
            ):
                yield Mention(found[1], found.start(1), None, text)

    def _passages(self, around: Surroundings, labels: str) -> Iterator[tuple[str, str, str, bool]]:
        """Each with the name of its feature, its name for the user, and whether it is close."""
        opening = first_sentence(around.caption)
        yield "the caption's opening", "the caption", opening, True
        yield "the caption's rest", "the caption", around.caption[len(opening) :], True
        yield "the table's other labels", "the table", labels, True
        kind = "" if around.caption else "uncaptioned, "
        for depth, heading in enumerate(around.headings[:4]):
            yield f"{kind}heading {min(depth, 2)}", "a heading", heading, True
        if not (around.caption and self._pool.cast.is_paper):
            for depth, paragraph in enumerate(around.above):
                yield f"{kind}above {min(depth, 1)}", "the text above", paragraph, depth == 0 and len(paragraph) < 200
            yield f"{kind}before", "the section before", " ".join(around.before), False
        yield f"{kind}below", "the text below", " ".join(around.below[:4]), False
        yield f"{kind}title", "the title", self._pool.cast.title, not self._pool.cast.is_paper

    def _add_from_passages(self, around: Surroundings, labels: str) -> None:
        for feature, place, text, is_close in self._passages(around, labels):
            named = list(self._in_passage(text, is_close))[:_MOST_IN_A_PLACE]
            sure = list(dict.fromkeys(self._pool.key(each.text) for each in named if each.role is self._pool.role))
            for each in named:
                cues = [
                    f"after {each.before[0]}",
                    f"after {each.before[1]} {each.before[0]}",
                    f"before {each.after[0]}",
                ]
                facts = {
                    "in": 1,
                    "known, in": each.role is self._pool.role,
                    "new, but called data, in": not each.role and self._pool.stands_out(each),
                    "new, but called data elsewhere, in": not each.role and each.text in self._pool.texts,
                    "the only proper name in": [other.text for other in named if is_proper_name(other.text)]
                    == [each.text],
                    "alone in": sure == [self._pool.key(each.text)],
                    "first in": sure[:1] == [self._pool.key(each.text)],
                }
                self._add(
                    each.text,
                    place,
                    {f"{fact} {feature}": 1 for fact, holds in facts.items() if holds}
                    | each_of("close," if is_close else "far,", cues),
                )
            whole = without_filler(unbracketed(text.partition(":")[0]))
            if (
                self._pool.role is Role.BENCHMARK
                and place in ("a heading", "the title")
                and not around.caption
                and 0 < len(whole.split()) < 5
            ):
                self._add(whole, place, {f"all of {feature}": 1})

    def _add_first_phrase(self, caption: str) -> None:
        """A caption such as "Mean test power on Blob" starts with its metric."""
        words = first_phrase(caption)
        if len(words) > 4 or all(is_a("says nothing", word) for word in words):
            return
        phrase = " ".join(words)
        if _is_unknown(phrase):
            follows = "".join(caption[len(phrase) :].split()[:1]).lower()
            self._add(phrase, "the caption", {"opens the caption": 1, f"opens the caption, before {follows}": 1})

    def _add_objects_of_on(self, opening: str) -> None:
        """What the scores are "on", be it "the test split of Wren" or "random trees"."""
        text = with_plain_citations(opening)
        for count, found in enumerate(_ON.finditer(text)):
            evidence: Features = {"follows on": 1, "follows the first on": not count}
            named = next((each for each in cached_names_in(text) if each.start > found.end()), None)
            between = text[found.end() : named.start].split() if named else []
            if named and named.role is not Role.METRIC and len(between) < 6 and not {*",.(:"} & {*"".join(between)}:
                is_plain = all(word in DATA_WORDS or only("says nothing", word) for word in between)
                self._add(named.text, "the caption", evidence | {"follows on directly": is_plain})
            words = words_after(text, found.end())
            end = next((at for at, word in enumerate(words) if word.lower() in (*DATA_WORDS, "task")), len(words))
            phrase = without_filler(" ".join(words[:end]))
            if phrase and end < 5 and _is_unknown(phrase):
                self._add(
                    phrase, "the caption", {"is the phrase after on": 1, "is a phrase for data": end < len(words)}
                )

    def _add_beside_numbers(self, digits: set[str]) -> None:
        """The prose repeats a table's number with its names: "83.1 F1 on Wren"."""
        cast, keys = self._pool.cast, self._pool.keys
        for at in sorted(at for number in digits for at in cast.numbers.get(number, ())[:3])[:_MOST_IN_A_PLACE]:
            named = [each for each in cast.mentions_in(cast.sentence(at)) if each.start in keys]
            for rank, each in enumerate(sorted(named, key=lambda each: abs(each.start - at))[:4]):
                self._add(each.text, "the text", {"beside a number of it": 1} | each_of("nearest to a number", [rank]))

    def _spans(self, table: Table) -> Iterator[tuple[str, str, range]]:
        cast = self._pool.cast
        references = cast.references_to(table)
        for at in references:
            yield "a sentence on it", "a sentence on the table", cast.sentence(at)
        for at in references[:3]:
            yield "a paragraph on it", "the text on the table", cast.paragraph(at)
        yield "the section on it", "the text", cast.section(references[0] if references else cast.place_of(table))
        yield "the paragraph before it", "the text", cast.paragraph(cast.place_of(table))

    def _place_of(self, table: Table) -> int:
        return (self._pool.cast.references_to(table) or [self._pool.cast.place_of(table)])[0]

    def _add_from_prose(self, table: Table) -> None:
        for feature, place, span in self._spans(table):
            named = [each for each in self._pool.cast.mentions_in(span) if each.start in self._pool.keys][:100]
            counts = Counter(self._pool.keys[each.start] for each in named)
            for each in named:
                own = counts[self._pool.keys[each.start]] / len(named)
                cue = {f"in {feature}, after {each.before[0]}": 1} if "sentence" in feature else {}
                self._add(each.text, place, {f"in {feature}": 1, f"share of {feature}": own, **cue})
        anchor = self._place_of(table)
        earlier = [
            each
            for each in self._pool.cast.mentions_in(range(max(anchor - 6000, 0), anchor))
            if self._pool.keys.get(each.start) in self._pool.known
        ]
        for rank, key in enumerate(list(dict.fromkeys(self._pool.keys[each.start] for each in reversed(earlier)))[:2]):
            self._add(self._pool.mentions[key][0].text, "the text", {f"named last before it {rank}": 1})

    def _add_the_commonest(self) -> None:
        pool = self._pool
        keys = sorted(pool.mentions, key=lambda key: (key not in pool.known, -len(pool.mentions[key])))
        called = [key for key in keys if key in pool.called and key not in pool.known]
        for key in (*keys[:_COMMONEST], *called[:MOST_INTRODUCED]):
            self._add(pool.mentions[key][0].text, "the text", {})
        for name in (*pool.introduced, *pool.beside_data):
            self._add(name, "the text", {})
        for name in list(pool.labelled.values())[: 2 * _COMMONEST]:
            self._add(name, "another table", {})
        for name in list(pool.captioned.values())[:_COMMONEST]:
            self._add(name, "another table's caption", {"in some caption": 1})

    def _relate(self, around: Surroundings) -> None:
        """Adds what holds of a name in the whole document, and what the others in the caption mean for it."""
        opening = ("known, in the caption's opening", "new, but called data, in the caption's opening")
        close = {
            key
            for key, each in self.found.items()
            if each.is_known_in_caption or not each.evidence.keys().isdisjoint(opening)
        }
        is_ablation = "ablat" in f"{around.caption} {' '.join(around.headings)}".lower()
        # Alike for all names, so that only the trees can use them to tell one from another.
        setting = {
            "table: an ablation": is_ablation,
            "table: names in the caption": len(close),
            "table: known names in the paper": math.log1p(len(self._pool.known)),
            "table: no caption": not around.caption,
        }
        for key, each in self.found.items():
            own = self._pool.evidence_of(key, each.name)
            each.evidence |= own | setting
            others = close - {key}
            each.evidence["extends a name in the caption"] = any(other in key for other in others)
            each.evidence["is part of a name in the caption"] = any(key in other for other in others)
            each.evidence["the caption names another"] = bool(others) and key not in close
            each.evidence["is part of another name"] = any(key in other and key != other for other in self._pool.known)
            if own.get("in the abstract") and not own.get("field papers as benchmark") and key in self._pool.called:
                each.evidence["new data in the abstract"] = 1
                each.evidence["new data, and the caption says ours"] = bool(_OWN_DATA.search(around.caption))
            if is_ablation:
                each.evidence |= {
                    f"an ablation, {name}": own.get(name, 0) for name in ("share of mentions", "said of ablations")
                }

    def _weigh_words(self, words: set[str]) -> None:
        """A table on segmentation is on the data that the text names with segmentation, and with nothing else."""
        shared = {
            key: self._pool.words_about(key) & words
            for key in self.found
            if key in self._pool.known or key in self._pool.called
        }
        uses = Counter(word for own in shared.values() for word in own)
        scores = {
            key: math.fsum(1 / uses[word] ** 2 for word in own) / math.log(len(self._pool.words_about(key)) + 10)
            for key, own in shared.items()
        }
        best = max(scores.values(), default=0)
        for key, score in scores.items() if best else ():
            self.found[key].evidence |= {
                "words shared with the table": score / best,
                "most words shared": score == best,
            }

    def _weigh_anchors(self, anchors: Sequence[str]) -> None:
        """Authors call a table "tab:coco_ablation" even where its caption names no data."""
        words = {word for anchor in anchors for word in re.findall("[a-z]{3,}", anchor.lower())}
        words = {word for word in words if not is_a("says nothing", word)}
        whole = usage_key(" ".join(anchors))
        for each in self.found.values() if anchors else ():
            key = usage_key(each.name)
            each.evidence["in its anchor"] = key in words or (len(key) > 3 and key in whole)
            each.evidence["starts with a word of its anchor"] = key.startswith(tuple(words))

    def _weigh_nearness(self, table: Table) -> None:
        place = self._place_of(table)
        for key, each in self.found.items():
            own = self._pool.mentions.get(key, [])
            at = bisect_left(own, place, key=lambda mention: mention.start)
            each.evidence["nearness before it"] = 1 / (1 + (place - own[at - 1].start) / 1000) if at else 0
            each.evidence["nearness after it"] = 1 / (1 + (own[at].start - place) / 1000) if at < len(own) else 0


def related(keys: Sequence[str], key: str) -> list[str]:
    """The name and its longer and shorter forms, as "accuracy" is of "top-1 accuracy"."""

    def holds(long: str, short: str) -> bool:
        is_cut_number = short[-1:].isdigit() and long.partition(short)[2][:1].isdigit()
        return len(short) > 2 and short in long and not is_cut_number

    return [other for other in keys if other and (other == key or holds(other, key) or holds(key, other))]

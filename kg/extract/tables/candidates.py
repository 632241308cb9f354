"""The benchmarks and metrics that a table may leave unnamed, with the evidence of the text for each."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from kg.extract.paper.cast import Mention, company_of, names_in, with_plain_citations
from kg.extract.tables.conditions import take_settings
from kg.extract.tables.label_evidence import LabelJudge, usage_evidence
from kg.extract.tables.labels import is_benchmark, is_metric, is_proper_name
from kg.extract.tables.prose import first_sentence, without_filler
from kg.extract.tables.surroundings import Surroundings
from kg.extract.tables.words import is_a, mentions, unbracketed
from kg.extract.weights import Features, each_of, graded, log_odds
from kg.names import benchmark_name, metric_name
from kg.names.spelling import CACHE_SIZE
from kg.read.table import Table
from kg.records import Role

_COMMONEST = 12
_MOST_IN_A_PLACE = 12
_DATA = r"(?i:data ?sets?|benchmarks?|corpus|corpora|database|(?:test|dev|validation|val) (?:set|split))"
_CALLED_DATA = re.compile(rf"\b(?:[Oo]n|of|for) (?:the )?([\w-]+(?: [\w-]+){{0,2}}?) {_DATA}\b")
_CALLED_METRIC = re.compile(r"(?i)\b([a-z][\w-]+ (?:accuracy|error|rate|score|loss|distance|time|ratio))s?\b")
_LONG_WORD = re.compile("[a-z]{3,}")
_OWN_DATA = re.compile(r"(?i)\b(?:our|proposed|new|collected) (?:\w+ )?(?:data ?set|benchmark|corpus|test set)")
_INSIDE_METRIC = re.compile(r"(?<=op-[15]) (?:validation|test|classification) (?=acc|err)")
_DATA_WORDS = frozenset(
    ["dataset", "datasets", "data", "benchmark", "benchmarks", "corpus", "database", "test", "val", "validation", "dev"]
)


@lru_cache(CACHE_SIZE)
def identity(role: Role, name: str) -> str:
    return benchmark_name(name).name.key if role is Role.BENCHMARK else metric_name(name).name.key


@lru_cache(256)
def _names_in(text: str) -> list[Mention]:
    """A title or a heading is searched for each of its tables."""
    return list(names_in(text))


@lru_cache(CACHE_SIZE)
def _singular(text: str) -> str:
    """As a heading would have it: "accuracies" is "accuracy"."""
    single = re.sub("ies$", "y", text).removesuffix("s")
    return single if single != text and not is_metric(text) and is_metric(single) else text


@dataclass(slots=True)
class Candidate:
    name: str
    place: str
    """The nearest that names it, such as "the caption"."""
    evidence: Features = field(default_factory=dict)

    @property
    def is_known_in_caption(self) -> bool:
        return any(f"known, in the caption's {part}" in self.evidence for part in ("opening", "rest"))


class Candidates:
    """For one role, in one document."""

    def __init__(self, role: Role, judge: LabelJudge, labelled: Iterable[str], own: str | None) -> None:
        """`labelled` are the names that the document's tables give in this role."""
        self.role, self._judge, self._cast, self._own = role, judge, judge.cast, own
        self._short = {identity(role, full): identity(role, short) for short, full in self._cast.abbreviations.items()}
        self._labelled = {self.key(name): name for name in labelled}
        self._mentions: dict[str, list[Mention]] = defaultdict(list)
        texts = {each.text for each in self._cast.mentions if self._stands_out(each)} | set(self._labelled.values())
        self._texts = texts
        for each in self._cast.mentions:
            if each.text in texts:
                self._mentions[self.key(each.text)].append(each)
        self._keys = {each.start: key for key, own in self._mentions.items() for each in own}
        self._known = Counter(
            {key: len(own) for key, own in self._mentions.items() if own[0].role is role or key in self._labelled}
        )
        captioned = [
            each
            for each in _names_in(self._cast.captions)
            if each.role is role or (not each.role and self._is_called_data(each))
        ]
        self._called = {key for key, own in self._mentions.items() if any(map(self._is_called_data, own))}
        self._called |= {self.key(each.text) for each in captioned}
        self._captioned = {self.key(each.text): each.text for each in captioned}
        self._words: dict[str, set[str]] = {}
        self._of_name: dict[str, Features] = {}

    def key(self, name: str) -> str:
        key = identity(self.role, _singular(name) if self.role is Role.METRIC else name)
        return self._short.get(key, key)

    def _is_called_data(self, mention: Mention) -> bool:
        return (
            self.role is Role.BENCHMARK
            and not _DATA_WORDS.isdisjoint(mention.after[:2])
            and not self._is_plain_word(mention)
        )

    def _stands_out(self, mention: Mention) -> bool:
        if mention.role or self.role is Role.METRIC:
            return mention.role is self.role
        return (
            mention.before[0] == "on"
            or mention.before[:2] in (("of", "set"), ("of", "split"))
            or self._is_called_data(mention)
        )

    def _is_plain_word(self, mention: Mention) -> bool:
        """It has its capital only because it opens a sentence, and no word after it says that it is data."""
        if (
            mention.role
            or not (mention.text.isalpha() and mention.text[1:].islower())
            or mention.before[0] not in "^.:"
        ):
            return False
        is_called_data = mention.after[0] in ("dataset", "benchmark", "results", "$")
        return not is_called_data and all(each.before[0] in "^.:" for each in self._cast.uses_of(mention.text))

    def _in_passage(self, text: str, is_close: bool) -> Iterator[Mention]:
        """Close to the table, any name that is not known to be something else."""
        text = _INSIDE_METRIC.sub(" ", with_plain_citations(text))
        named = _names_in(text)
        for each in named:
            if (
                self._stands_out(each)
                or (is_close and not each.role and not self._is_plain_word(each))
                or each.text in self._texts
            ):
                yield each
        called = _CALLED_DATA if self.role is Role.BENCHMARK else _CALLED_METRIC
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
        if not (around.caption and self._cast.is_paper):
            for depth, paragraph in enumerate(around.above):
                yield f"{kind}above {min(depth, 1)}", "the text above", paragraph, depth == 0 and len(paragraph) < 200
            yield f"{kind}before", "the section before", " ".join(around.before), False
        yield f"{kind}below", "the text below", " ".join(around.below[:4]), False
        yield f"{kind}title", "the title", self._cast.title, not self._cast.is_paper

    def for_table(self, table: Table, around: Surroundings, labels: str, words: set[str]) -> dict[str, Candidate]:
        found: dict[str, Candidate] = {}

        def add(name: str, place: str, evidence: Features) -> None:
            found.setdefault(self.key(name), Candidate(self._spelling(name), place)).evidence |= evidence

        for feature, place, text, is_close in self._passages(around, labels):
            named = list(self._in_passage(text, is_close))[:_MOST_IN_A_PLACE]
            sure = list(dict.fromkeys(self.key(each.text) for each in named if each.role is self.role))
            for each in named:
                cues = [
                    f"after {each.before[0]}",
                    f"after {each.before[1]} {each.before[0]}",
                    f"before {each.after[0]}",
                ]
                facts = {
                    "in": 1,
                    "known, in": each.role is self.role,
                    "new, but called data, in": not each.role and self._stands_out(each),
                    "new, but called data elsewhere, in": not each.role and each.text in self._texts,
                    "the only proper name in": [other.text for other in named if is_proper_name(other.text)]
                    == [each.text],
                    "alone in": sure == [self.key(each.text)],
                    "first in": sure[:1] == [self.key(each.text)],
                }
                add(
                    each.text,
                    place,
                    {f"{fact} {feature}": 1 for fact, holds in facts.items() if holds}
                    | each_of("close," if is_close else "far,", cues),
                )
            whole = without_filler(unbracketed(text.partition(":")[0]))
            if (
                self.role is Role.BENCHMARK
                and place in ("a heading", "the title")
                and not around.caption
                and 0 < len(whole.split()) < 5
            ):
                add(whole, place, {f"all of {feature}": 1})
        for feature, place, span in self._spans(table):
            named = [each for each in self._cast.mentions_in(span) if each.start in self._keys][:100]
            counts = Counter(self._keys[each.start] for each in named)
            for each in named:
                own = counts[self._keys[each.start]] / len(named)
                cue = {f"in {feature}, after {each.before[0]}": 1} if "sentence" in feature else {}
                add(each.text, place, {f"in {feature}": 1, f"share of {feature}": own, **cue})
        anchor = (self._cast.references_to(table) or [self._cast.place_of(table)])[0]
        earlier = [
            each
            for each in self._cast.mentions_in(range(max(anchor - 6000, 0), anchor))
            if self._keys.get(each.start) in self._known
        ]
        for rank, key in enumerate(list(dict.fromkeys(self._keys[each.start] for each in reversed(earlier)))[:2]):
            add(self._mentions[key][0].text, "the text", {f"named last before it {rank}": 1})
        for key in sorted(self._mentions, key=lambda key: (key not in self._known, -len(self._mentions[key])))[
            :_COMMONEST
        ]:
            add(self._mentions[key][0].text, "the text", {})
        for name in list(self._labelled.values())[: 2 * _COMMONEST]:
            add(name, "another table", {})
        for name in list(self._captioned.values())[:_COMMONEST]:
            add(name, "another table's caption", {"in some caption": 1})
        self._relate(found, around)
        self._weigh_words(found, words)
        return found

    def are_said_together(self, key: str, other: str, caption: str) -> bool:
        sentences = (self._cast.text_of(self._cast.sentence(each.start)) for each in self._mentions.get(key, [])[:20])
        return any(key in self.said_with(other, text) for text in (caption, *sentences) if other in text)

    def said_with(self, other: str, text: str) -> set[str]:
        """Those in its clause. In "WER on A and B, and BLEU on C", B has none there and takes the one before."""
        found: set[str] = set()
        for sentence in re.split(r"[;.] ", text):
            last: set[str] = set()
            for clause in re.split(r", (?:and )?| and | while ", sentence):
                last = {self.key(each.text) for each in _names_in(clause) if each.role is self.role} or last
                found |= last if re.search(rf"(?<!\w){re.escape(other)}(?![\w+])", clause) else set()
        return found

    def _spelling(self, name: str) -> str:
        return _singular(name) if self.role is Role.METRIC else name

    def _spans(self, table: Table) -> Iterator[tuple[str, str, range]]:
        cast = self._cast
        references = cast.references_to(table)
        for at in references:
            yield "a sentence on it", "a sentence on the table", cast.sentence(at)
        for at in references[:3]:
            yield "a paragraph on it", "the text on the table", cast.paragraph(at)
        yield "the section on it", "the text", cast.section(references[0] if references else cast.place_of(table))
        yield "the paragraph before it", "the text", cast.paragraph(cast.place_of(table))

    def _relate(self, found: dict[str, Candidate], around: Surroundings) -> None:
        """Adds what holds of a name in the whole document, and what the others in the caption mean for it."""
        opening = ("known, in the caption's opening", "new, but called data, in the caption's opening")
        close = {
            key
            for key, each in found.items()
            if each.is_known_in_caption or not each.evidence.keys().isdisjoint(opening)
        }
        is_ablation = "ablat" in f"{around.caption} {' '.join(around.headings)}".lower()
        for key, each in found.items():
            own = self.evidence_of(key, each.name)
            each.evidence |= own
            others = close - {key}
            each.evidence["extends a name in the caption"] = any(other in key for other in others)
            each.evidence["is part of a name in the caption"] = any(key in other for other in others)
            each.evidence["the caption names another"] = bool(others) and key not in close
            each.evidence["is part of another name"] = any(key in other and key != other for other in self._known)
            if own.get("in the abstract") and not own.get("field papers as benchmark") and key in self._called:
                each.evidence["new data in the abstract"] = 1
                each.evidence["new data, and the caption says ours"] = bool(_OWN_DATA.search(around.caption))
            if is_ablation:
                each.evidence |= {
                    f"an ablation, {name}": own.get(name, 0) for name in ("share of mentions", "said of ablations")
                }

    def _weigh_words(self, found: dict[str, Candidate], words: set[str]) -> None:
        """A table on segmentation is on the data that the text names with segmentation, and with nothing else."""
        shared = {key: self._words[key] & words for key in found if key in self._known or key in self._called}
        uses = Counter(word for own in shared.values() for word in own)
        scores = {
            key: math.fsum(1 / uses[word] ** 2 for word in own) / math.log(len(self._words[key]) + 10)
            for key, own in shared.items()
        }
        best = max(scores.values(), default=0)
        for key, score in scores.items() if best else ():
            found[key].evidence |= {"words shared with the table": score / best, "most words shared": score == best}

    def evidence_of(self, key: str, name: str) -> Features:
        if key in self._of_name:
            return self._of_name[key]
        cast, own = self._cast, self._mentions.get(key, [])
        sentences = [cast.text_of(cast.sentence(each.start)).lower() for each in own[:40]]
        self._words[key] = {word for text in sentences[:20] for word in _LONG_WORD.findall(text)}
        is_registered = is_benchmark(name) if self.role is Role.BENCHMARK else is_metric(name)
        chances = self._judge.chances(name)
        facts = {
            "registered": is_registered,
            "a label in another table": key in self._labelled,
            "in the abstract": name in cast.abstract,
            "in the title": name in cast.title,
            "the commonest": key in dict(self._known.most_common(1)),
            "the only one that is known or called data": {*self._known, *self._called} == {key},
            "called data": key in self._called,
            "the only one": list(self._known) == [key],
            "the paper's own method": self._own and (self._own in name or name in self._own),
            "an abbreviation": name in cast.abbreviations,
            "in lower case": name.islower(),
            "a proper name": is_proper_name(name),
            "a plain word": name.isalpha() and name[1:].islower() and name.lower() in cast.prose,
            "a cost": is_a("cost metric", name) or mentions("time", name),
            "said of ablations": any("ablat" in text for text in sentences),
            "said of all experiments": any(
                re.search(r"\ball (?:\w+ )?(?:experiments|results|tables|scores)|unless|by default", text)
                for text in sentences
            ),
            "said to be reported": any(
                re.search(r"\bwe (?:\w+ )?(?:report|evaluate|measure|conduct)", text) for text in sentences
            ),
            "said to be a metric": any(re.search(r"\bmetric|in terms of|\bmeasured", text) for text in sentences),
        }
        self._of_name[key] = {
            "a name": 1,
            **{fact: 1 for fact, holds in facts.items() if holds},
            **company_of(own),
            **usage_evidence("field", name),
            **{f"may be {role}": chances[role] for role in (Role.METHOD, Role.BENCHMARK, Role.METRIC, Role.SUBSET)},
            "odds of its role": log_odds(chances[self.role]),
            "share of mentions": len(own) / (self._known.total() + len(own) * (key not in self._known) or 1),
            "count": math.log1p(len(own)) / 3,
            "share in the later half": sum(each.start * 2 > len(cast.prose) for each in own) / (len(own) or 1),
            **graded("captions with it", cast.captions.count(name), 1, 2, 4),
            **(
                graded("in a short text, below", -len(cast.prose), -10_000, -2000)
                if key in self._called or key in self._known
                else {}
            ),
            **graded("words", len(name.split()), 2, 3),
            **({f"is {key}": 1} if self.role is Role.METRIC else {}),
        }
        return self._of_name[key]


def related(keys: Sequence[str], key: str) -> list[str]:
    """The name and its longer and shorter forms, as "accuracy" is of "top-1 accuracy"."""

    def holds(long: str, short: str) -> bool:
        is_cut_number = short[-1].isdigit() and long.partition(short)[2][:1].isdigit()
        return len(short) > 2 and short in long and not is_cut_number

    return [other for other in keys if other and (other == key or holds(other, key) or holds(key, other))]

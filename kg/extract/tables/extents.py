"""How many of the words around a name belong to it: "Rotating MNIST" is no MNIST, and "pose error" is one error."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from kg.extract.paper.cast import Cast, with_plain_citations
from kg.extract.paper.phrases import DATA_WORDS, words_after, words_before
from kg.extract.tables.conditions import take_settings, take_split
from kg.extract.tables.labels import is_registered
from kg.extract.tables.measures import Choice
from kg.extract.tables.pool import identity
from kg.extract.weights import Features, each_of, graded
from kg.names.usage import known_role, usage_key
from kg.records import Role

_USES_WEIGHED = 40
_MOST_BEFORE, _MOST_AFTER = 3, 2


def _shape(word: str) -> str:
    if any(map(str.isdigit, word)):
        return "a number"
    return "in lower case" if word.islower() else "with a capital" if word[1:].islower() else "in capitals"


def _around(name: str, text: str) -> Iterator[tuple[list[str], list[str]]]:
    """The words before and after each use, as far as its phrase goes."""
    pattern = re.compile(rf"{re.escape(name)}s?(?![\w+-])", 0 if name[1:].isupper() else re.IGNORECASE)
    for found in islice(pattern.finditer(text), _USES_WEIGHED):
        if not re.match(r"[\w-]", text[found.start() - 1 : found.start()]):
            yield words_before(text, found.start()), words_after(text, found.end())


class Extents:
    """For one document."""

    def __init__(self, cast: Cast) -> None:
        self._cast = cast
        self._text = f"{cast.title}\n{cast.captions}\n{cast.abstract}\n{cast.prose}"
        self._uses: dict[str, list[tuple[list[str], list[str]]]] = {}

    @cached_property
    def _spelt_out(self) -> set[str]:
        return set(map(usage_key, self._cast.abbreviations.values()))

    def forms(self, role: Role, choice: Choice, caption: str) -> dict[str, Features]:
        """The name as it is, each longer form that the document has, and the other candidates that are akin to it."""
        name, said = choice.name, usage_key(caption)
        forms = self._in_text(role, name, caption)
        spellings = {usage_key(form): form for form in forms}
        for kin, chance in choice.kin:
            forms.setdefault(spellings.setdefault(usage_key(kin), kin), {}).update(
                {"a candidate": 1, "its chance": math.sqrt(chance), "shorter": len(kin) < len(name)}
            )
        captioned = [key for key in map(usage_key, forms) if key in said]
        for form, evidence in forms.items():
            key = usage_key(form)
            evidence |= {
                "registered": is_registered(role, form),
                "another identity": identity(role, form) != identity(role, name),
                "the caption has it": key in said,
                "the caption has it, and it is known": key in said and known_role(key) is role,
                "the caption has it longer": any(key in other and key != other for other in captioned),
                "the caption has only another": bool(captioned) and key not in said,
                "in the title or abstract": form in self._cast.title or form in self._cast.abstract,
            }
        return {form: {f"{role}: {fact}": value for fact, value in each.items()} for form, each in forms.items()}

    def _in_text(self, role: Role, name: str, caption: str) -> dict[str, Features]:
        if name not in self._uses:
            self._uses[name] = list(_around(name, self._text))
        close, uses = list(_around(name, with_plain_citations(caption))), self._uses[name]
        found: dict[str, Features] = defaultdict(dict)
        spellings: dict[str, str] = {}
        counts: Counter[str] = Counter()
        for at, (before, after) in enumerate([*close, *uses]):
            for left in range(min(len(before), _MOST_BEFORE) + 1):
                for right in range(min(len(after), _MOST_AFTER) + 1):
                    added = before[len(before) - left :], after[:right]
                    form = " ".join([*added[0], name, *added[1]])
                    form = spellings.setdefault(usage_key(form), form)
                    counts[form] += at >= len(close)
                    is_data = "".join(after[right : right + 1]).lower() in DATA_WORDS
                    facts = {
                        "in the caption": True,
                        "starts its phrase": left == len(before),
                        "ends its phrase": right == len(after),
                        "is its phrase": left == len(before) and (right == len(after) or is_data),
                        "is called data": is_data,
                    }
                    where = "close" if at < len(close) else "far"
                    found[form] |= {f"{fact}, {where}": 1 for fact, holds in facts.items() if holds}
                    found[form] |= self._of_words(*added)
        forms = {name: {"as it is": 1.0, "as it is, and registered": is_registered(role, name), **found.pop(name, {})}}
        for form, evidence in found.items():
            is_plain = take_settings(form)[0] == form == take_split(form)[0]
            if is_plain and (counts[form] > 1 or "in the caption, close" in evidence):
                forms[form] = evidence | {
                    "share of uses": counts[form] / (len(uses) or 1),
                    **graded("share of uses", counts[form] / (len(uses) or 1), 0.3, 0.6, 0.9),
                    **graded("uses", counts[form], 2, 4),
                    "known": known_role(usage_key(form)) is role,
                    "has an abbreviation": usage_key(form) in self._spelt_out,
                    "the caption has it otherwise": bool(close) and "in the caption, close" not in evidence,
                }
        return forms

    @staticmethod
    def _of_words(before: list[str], after: list[str]) -> Features:
        return {
            **each_of("adds", (word.lower() for word in before + after)),
            **each_of("adds before it a word", map(_shape, before)),
            **each_of("adds after it a word", map(_shape, after)),
            **each_of("adds a", {known_role(usage_key(word), word.islower()) for word in before + after} - {None}),
            **graded("added words", len(before + after), 1, 2, 3),
        }

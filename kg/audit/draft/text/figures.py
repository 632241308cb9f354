"""The numbers of a sentence, and whether each is given as a score or as a gain."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from kg.audit.draft.text.terms import any_of, has

_NUMBER = re.compile(r"(?<![\w.@^_])(?<![0-9],)(?<![^\W\d][-–])[0-9]{1,5}(?:\.[0-9]{1,6})?(?![0-9@]|[.,][0-9])")
_UNIT = r" ?(?:%p?|(?i:percent(?:age)?|dB|mm|cm|pp|pts?|points?)\b)"
_OF_A_FORMULA = re.compile("[=<>≤≥⩽⩾∂√∑∈∫]")
_REACH = 60
_MOST_FIGURES = 24
_SLACK = 1e-9


@dataclass(eq=False)
class Figure:
    text: str
    start: int
    end: int
    is_gain: bool
    is_rough: bool
    """As after "about" or "more than", or in a range."""
    is_percent: bool

    @property
    def value(self) -> float:
        return float(self.text)

    @property
    def decimals(self) -> int:
        return len(self.text.partition(".")[2])

    @property
    def digits(self) -> int:
        return len(self.text.replace(".", "").lstrip("0"))

    @property
    def step(self) -> float:
        """Of its last digit."""
        return 10.0**-self.decimals

    def gives(self, value: float, margin: float = 0) -> bool:
        """Whether it is the value, rounded or cut off."""
        return -self.step / 2 - margin - _SLACK <= abs(value) - self.value < self.step + margin - _SLACK

    def slip_from(self, value: float) -> str | None:
        """How a slip of the pen could have made it of the value."""
        right = f"{abs(value):.{self.decimals}f}"
        if self.digits < 2:
            return None
        if sorted(right) == sorted(self.text) and self.digits > 2:
            return "swapped digits"
        steps = str(round(abs(float(right) - self.value) / self.step))
        if len(steps) == 1:
            return "last digit"
        return "one digit" if len(steps.rstrip("0")) == 1 else None


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    gain, rough = any_of("word for a gain"), any_of("roughly")
    filler = rf"(?:(?:{rough}|an?|absolute|relative|average(?: of)?|another|further|additional|[~≈∼]) ?){{0,3}}"
    where, between = r"(?: (?:in|on|over) [^ ]+(?: [^ ]+)?)?", rf"(?:(?!{any_of('ends a gain')})[\w@-]+ ){{0,3}}?"
    verb = rf"{any_of('to gain')}(?:(?: [\w@-]+){{1,2}} of)?"
    patterns = {
        "gain before": rf"(?:\bby|{gain}{where} (?:of|is|are|was)|{verb})[ (]{{1,2}}{filler}$|(?:[+↑↓]|Δ ?=) ?$",
        "gain after": rf"(?:{_UNIT}){{0,2}}(?:\)| \([^()]*\))? {between}(?:{gain}|{any_of('more or less')})",
        "score before": rf"(?:{any_of('attains')}|\bget) $",
        "bare points": r" (?:\S+ )?points(?:[.,]| (?:on|in|for)\b(?!.*\b(?:over|than|compared)\b))",
        "rough before": rf"(?:{rough} (?:an? )?|[~≈∼<>≥≤] ?|[0-9]%? ?[-–~∼]{{1,2}} ?)\+?$",
        "rough after": r" ?%? ?[-–~∼]{1,2} ?[0-9]|%?\+",
        "other before": rf"(?:{any_of('no score after')}\.?|(?<!Δ)(?<!Δ )=|[±×$§*]|\+/-) ?\(?$",
        "other after": rf" ?[×°]|[^\W\d](?<![dmcp])|-[a-z]| ?%? ?{any_of('no score before')}",
    }
    return {name: re.compile(pattern, re.IGNORECASE) for name, pattern in patterns.items()}


def _is_listed_with(gap: str) -> bool:
    """As the two gains of "by 2.1% on Alder and 3.4% on Birch" are."""
    is_joined = re.search(r"(?:,|\band|/) ?[-+]?$", gap) is not None
    return is_joined and len(gap) < _REACH and gap.count("(") == gap.count(")") and not has("gives a score", gap)


def figures_in(text: str) -> list[Figure]:
    """A whole number counts only with a unit, and a formula has none."""
    if len(_OF_A_FORMULA.findall(text)) > 2 and "%" not in text:
        return []
    found, patterns = [], _patterns()
    for each in _NUMBER.finditer(text):
        before, after = text[max(each.start() - _REACH, 0) : each.start()], text[each.end() : each.end() + _REACH]
        if not ("." in each[0] or re.match(_UNIT, after)):
            continue
        if patterns["other before"].search(before) or patterns["other after"].match(after):
            continue
        is_level = re.search(r"(?<!up )\b(?:from|to|vs\.?) $", before) is not None
        # In "gets 22.5 BLEU points", the points are a score.
        is_level |= bool(patterns["score before"].search(before) and patterns["bare points"].match(after))
        is_gain = patterns["gain before"].search(before) or (patterns["gain after"].match(after) and not is_level)
        is_rough = patterns["rough before"].search(before) or patterns["rough after"].match(after)
        is_percent = re.match(" ?(?:%|percent)", after) is not None
        found.append(Figure(each[0], each.start(), each.end(), bool(is_gain), bool(is_rough), is_percent))
    listed = [(a, b) for a, b in pairwise(found) if _is_listed_with(text[a.end : b.start])]
    for a, b in listed:
        b.is_gain, b.is_rough = a.is_gain or b.is_gain, a.is_rough or b.is_rough
    for a, b in reversed(listed):
        if re.fullmatch(rf"(?:{_UNIT})?(?:,? and |, | ?/ ?)", text[a.end : b.start]):
            a.is_gain, a.is_percent = a.is_gain or b.is_gain, a.is_percent or b.is_percent
    return found if len(found) <= _MOST_FIGURES else []

"""Text that a person wrote to be read, told from text that is written for a machine."""

import re

_SAMPLE_LINES = 400
_DATA_START = re.compile(r'\s*+(?:\{\s*+["}\n]|\[\s*+[\[{"\n]|<\?xml|<[\w:]++[^<>]{0,500}>\s*+<\w|#!/|@\w+\{|@prefix )')
_CODE = re.compile(
    r"(?:import [\w.{]|from [\w.]+ import |(?:def|class|function|func|fn) \w+ ?[(:{]|#include|return\b|"
    r"(?:const|let|var|export) \w|[\w.\[\]]{1,80} [+:]?= [^\s=]++(?!\s\s|\t)|"
    r"[\w.]{1,80}\((?:[^()]|\([^()]*+\))*+\);?$|[})\]]+[;,]?$|.*(?:\{|\);)$)"
)
_DEFINITION = re.compile(r"^(?:import [\w.]++$|from [\w.]++ import |def \w++\(|[A-Z_\d]++ = )", re.MULTILINE)
_YAML = re.compile(r"(?:- )?[a-z_][\w.-]{0,60}:(?: |$)")
_LOG = re.compile(
    r"\[?(?:\d{4}[-/]\d\d[-/]\d\d[ T]\d\d:\d\d:\d\d(?:[.,]\d+)?Z?[\] :]|(?:INFO|DEBUG|WARN(?:ING)?|ERROR)\b)"
)


def is_data(text: str) -> bool:
    """By how it starts: JSON, XML or a script."""
    return _DATA_START.match(text) is not None


def is_program_or_data(text: str) -> bool:
    """Source code, JSON, XML or YAML."""
    if is_data(text):
        return True
    lines = _sample(text)
    if len(_DEFINITION.findall(_outside_fences(text))) > 2:
        return True
    return _count(_CODE, lines) * 4 > len(lines) or _count(_YAML, lines) * 2 > len(lines)


def is_log(text: str) -> bool:
    lines = _sample(text)
    return _count(_LOG, lines) * 2 > len(lines)


def _sample(text: str) -> list[str]:
    return [line.strip()[:300] for line in _outside_fences(text).split("\n")[:_SAMPLE_LINES] if line.strip()]


def _outside_fences(text: str) -> str:
    """Code that a document quotes does not count."""
    return "".join(text[:100_000].split("```")[::2])


def _count(pattern: re.Pattern[str], lines: list[str]) -> int:
    return sum(pattern.match(line) is not None for line in lines)

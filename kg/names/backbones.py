"""A method that is named with its backbone, which tables write as "Wren + BERT", "BERT+Wren" or "Wren (BERT)"."""

import re
from functools import cache

from kg.names.registry import spellings_of
from kg.names.spelling import fold

_SHORT_RESNET = re.compile(r"^r-?(?=[0-9])")
# A plus that clings to one name is part of it, as in "DeepLabv3+ ResNet-50" and perhaps "DeepLabv3+ResNet-50".
_PLUS = r"(?: \+ ?|(?<![0-9+ ])\+)"


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    stems = "|".join(map(fold, spellings_of("backbone")))
    size = r"(?:[-_ ]?(?:v?[0-9]{1,3}|tiny|small|base|large|huge)|[-_ ][tsblh]){0,2}"
    backbone = rf"(?P<backbone>(?:{stems}){size}|r-?(?:18|34|50|101|152))"
    return (
        re.compile(backbone),
        re.compile(rf"(?P<method>\w.{{1,80}}?[\w+*])(?:{_PLUS}| w/ ?| with | ?\(|[-_ ]){backbone}\)?"),
        re.compile(rf"{backbone}(?: \+ ?|\+)(?P<method>[^\W\d][\w -]{{2,80}})"),
    )


def take_backbone(folded: str) -> tuple[str, str] | None:
    """The method and its backbone. Two backbones together, as in an ensemble, are neither."""
    alone, last, first = _patterns()
    found = last.fullmatch(folded) or first.fullmatch(folded)
    if not found or alone.fullmatch(found["method"]):
        return None
    return found["method"], _SHORT_RESNET.sub("resnet", found["backbone"])

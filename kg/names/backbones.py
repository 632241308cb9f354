"""A method that is named with its backbone, which tables write as "Wren + ViT", "ViT+Wren" or "Wren (ViT)"."""

import re
from functools import cache

from kg.names.registry import spellings_of
from kg.names.spelling import fold

_SHORT_RESNET = re.compile(r"^r-?(?=[0-9])")
# A plus that clings to one name is part of it, as in "DeepLabv3+ ResNet-50" and perhaps "DeepLabv3+ResNet-50".
_JOINT = r"(?P<plus> \+ ?|(?<![0-9+ ])\+| ?\(\+ ?| w/ ?| with )|(?P<minus> ?\([-−–] ?| [-−–])| ?\(|[-_ ]|(?!r-?[0-9])"


@cache
def _stems(role: str) -> tuple[str, ...]:
    return tuple(map(fold, spellings_of(role)))


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    stems = "|".join((*_stems("backbone"), *_stems("backbone in names")))
    size = r"(?:[-_ ]?(?:v?[0-9]{1,3}|tiny|small|base|large|huge)|[-_ ][tsblh]){0,2}"
    backbone = rf"(?P<backbone>(?:{stems}){size}|r-?(?:18|34|50|101|152))"
    return (
        re.compile(backbone),
        re.compile(rf"(?P<method>\w.{{1,80}}?[\w+*])(?:{_JOINT}){backbone}\)?"),
        re.compile(rf"{backbone}(?P<plus> \+ ?|\+)(?P<method>[^\W\d][\w -]{{2,80}})"),
    )


def take_backbone(folded: str) -> tuple[str, str] | None:
    """What goes before the backbone, and the backbone. Two backbones together, as in an ensemble, are neither."""
    alone, last, first = _patterns()
    found = last.fullmatch(folded) or first.fullmatch(folded)
    if not found or alone.fullmatch(found["method"]):
        return None
    # "BERT + Span" is no SpanBERT.
    is_added = found["plus"] and found["backbone"].startswith(_stems("backbone in names"))
    sign = " minus" if found.groupdict().get("minus") else " +" if is_added else ""
    return found["method"] + sign, _SHORT_RESNET.sub("resnet", found["backbone"])

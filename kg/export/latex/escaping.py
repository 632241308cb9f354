"""Any text as ASCII that plain pdflatex prints, with no package and under any font encoding."""

import re
import unicodedata

# TeX gives up on a box wider than some five metres.
_LONGEST_TEXT = 1000

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon "
    "phi chi psi omega"
)
_CAPITAL_GREEK = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
_ARROWS = "uparrow downarrow rightarrow leftarrow leftrightarrow Rightarrow Leftarrow Uparrow Downarrow nearrow searrow"
_OPERATORS = "pm times div cdot leq geq neq approx sim infty surd in sum partial nabla ell oplus otimes"
_MARKS = "dagger ddagger ast star star bullet circ diamondsuit heartsuit spadesuit clubsuit triangle surd times S P"
_IN_MATH = {
    character: rf"$\{name}$"
    for characters, names in (
        ("αβγδεζηθικλμνξπρστυφχψω", _GREEK),
        ("ΓΔΘΛΞΠΣΥΦΨΩ", _CAPITAL_GREEK),
        ("↑↓→←↔⇒⇐⇑⇓↗↘", _ARROWS),
        ("±×÷·≤≥≠≈∼∞√∈∑∂∇ℓ⊕⊗", _OPERATORS),
        ("†‡∗⋆★•∘♢♡♠♣△✓✗§¶", _MARKS),
    )
    for character, name in zip(characters, names.split(), strict=True)
}
_WRITTEN = {
    **_IN_MATH,
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)),
    **{character: rf"\{character}" for character in "&%#_"},
    **{character: f"${character}$" for character in "<>|"},
    **{character: f"$^{digit}$" for digit, character in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    **{character: f"$_{digit}$" for digit, character in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    **{
        character: rf"{{\{name}}}"
        for character, name in zip("ßæÆœŒøØłŁı", ("ss", "ae", "AE", "oe", "OE", "o", "O", "l", "L", "i"), strict=True)
    },
    # BibTeX counts braces even after a backslash.
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    '"': "''",
    "`": "{`}",
    "ς": r"$\varsigma$",
    "°": r"$^\circ$",
    "−": "$-$",
    "–": "--",
    "—": "---",
    "‐": "-",
    "‘": "{`}",
    "’": "'",
    "“": "``",
    "”": "''",
    "…": r"\ldots{}",
    "đ": "d",
    "Đ": "D",
    # The default fonts have no dollar sign in the encoding that `\$` asks for in text.
    "$": r"$\$$",
}
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327", "`'^~=u.\"rHvdc", strict=True)
)


def _character(character: str) -> str:
    if character in _WRITTEN:
        return _WRITTEN[character]
    if " " <= character <= "~":
        return character
    if unicodedata.category(character) in ("Cc", "Cf") or "\ufe00" <= character <= "\ufe0f":
        return ""
    parts = unicodedata.normalize("NFKD", character)
    base, marks = parts[0], parts[1:]
    if base.isascii() and base.isalpha() and marks and all(map(unicodedata.combining, marks)):
        # The default fonts have no ogonek or horn, and a name is better read without one than with a number.
        for mark in filter(_ACCENTS.__contains__, marks):
            base = rf"\{_ACCENTS[mark]}{{{base}}}"
        return f"{{{base}}}"
    if parts != character and all(part in _WRITTEN or part.isascii() for part in parts):
        return "".join(map(_character, parts))
    return code_point(character)


def code_point(character: str) -> str:
    """What stands for a character that the font lacks, so that two names never print alike."""
    return f"[U+{ord(character):04X}]"


def clipped(text: str, longest: int) -> str:
    """On one line."""
    text = " ".join(text.split())
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def printed_width(text: str) -> int:
    """In characters."""
    return len(text) if text.isascii() else sum(len(code) if code[:3] == "[U+" else 1 for code in map(_character, text))


def escaped(text: str) -> str:
    pieces = re.split("(?<=-)(?=-)", unicodedata.normalize("NFC", text))  # Two hyphens would make a dash.
    return "{}".join("".join(map(_character, piece)) for piece in pieces)


def guarded(code: str) -> str:
    """After the end of a row or a rule, a bracket or a star would be read as its option."""
    return "{}" + code if code.lstrip().startswith(("[", "*", "(")) else code


def tex(text: str) -> str:
    text = clipped(text, _LONGEST_TEXT)
    while printed_width(text) > _LONGEST_TEXT:
        text = clipped(text, len(text) // 2)
    return guarded(escaped(text))

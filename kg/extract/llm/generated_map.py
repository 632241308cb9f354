"""What an LLM wrote of one paper, in the form in which the store keeps it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from decimal import Decimal
from typing import Any, Self

from kg.records import (
    Basis,
    BenchmarkRecord,
    Extraction,
    FindingKind,
    FindingRecord,
    MethodRecord,
    PaperProfile,
    SetupLine,
)


def _works(kinds: Mapping[str, str]) -> tuple[MethodRecord | BenchmarkRecord, ...]:
    return tuple(BenchmarkRecord(name) if kind == "benchmark" else MethodRecord(name) for name, kind in kinds.items())


def _finding(saved: dict[str, Any]) -> FindingRecord:
    numbers: dict[str, Any] = {key: Decimal(saved[key]) for key in ("before", "after") if key in saved}
    return FindingRecord(**{**saved, **numbers, "kind": FindingKind(saved["kind"])})


@dataclass(frozen=True, slots=True)
class GeneratedMap:
    model: str
    """The name of the LLM."""
    topics: Sequence[str] = ()
    summary: str | None = None
    problem: str | None = None
    approach: str | None = None
    introduces: Mapping[str, str] = field(default_factory=dict)
    builds_on: Mapping[str, str] = field(default_factory=dict)
    """Names, each with its kind: `method` or `benchmark`."""
    setup: Mapping[str, Sequence[str]] = field(default_factory=dict)
    findings: Sequence[FindingRecord] = ()
    tables: Sequence[Mapping[str, Any]] = ()
    """Its choices on doubtful tables, each as the fields of a table's correction."""

    def to_json(self) -> bytes:
        saved = asdict(self, dict_factory=lambda pairs: {key: value for key, value in pairs if value is not None})
        if not self.tables:  # The first release reads a map without them.
            del saved["tables"]
        return json.dumps(saved, default=str, indent=1).encode()

    @classmethod
    def from_json(cls, content: bytes) -> Self:
        saved = json.loads(content)
        return cls(**{**saved, "findings": [_finding(each) for each in saved["findings"]]})

    def added_to(self, extraction: Extraction) -> Extraction:
        """After the document's own findings, whose ids thus stay. It adds no result."""
        if not extraction.full_text:
            return extraction
        paper = extraction.profiles[0].paper
        profile = PaperProfile(
            paper,
            topics=tuple(self.topics),
            summary=self.summary,
            problem=self.problem,
            approach=self.approach,
            introduces=_works(self.introduces),
            builds_on=_works(self.builds_on),
            setup_lines=tuple(
                SetupLine(key.capitalize(), ", ".join(names)) for key, names in self.setup.items() if names
            ),
            basis=Basis.MODEL,
        )
        findings = (replace(each, paper=paper, basis=Basis.MODEL) for each in self.findings)
        return replace(extraction, findings=(*extraction.findings, *findings), profiles=(*extraction.profiles, profile))

"""Commands that look for faults."""

import sys
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer

from kg.ask.formatting import counted
from kg.ask.listing import Listing
from kg.audit.flags import Severity
from kg.cli import views
from kg.cli.audit_views import Findings
from kg.cli.output import Rows
from kg.graph import Graph
from kg.ingest.inputs import Pasted


def audit(graph: Graph) -> Findings:
    """Find what looks wrong in the store: averages, disagreeing sources, scales and directions. Exit 1 on a finding.

    Example: `kg audit --format json`
    """
    flags = graph.audit()
    return Findings(flags, fails=bool(flags))


def check(
    graph: Graph,
    draft: Annotated[str, typer.Argument(metavar="DRAFT", help="A file or a LaTeX folder; - reads standard input.")],
    fail_on: Annotated[Severity, typer.Option(help="The least severity that exits with 1.")] = Severity.DOUBT,
    **hints: Any,
) -> Findings:
    """Check a draft: its text against its tables, arithmetic, bold, quoted numbers and your runs. Exit 1 on a finding.

    Nothing is stored. The options from --benchmark to --set supply what the draft leaves out, as for ingest.

    Example: `kg check paper/main.tex --set shots=5`
    """
    flags = graph.check(Pasted(sys.stdin.buffer.read(), "stdin") if draft == "-" else draft, **hints)
    return Findings(flags, fails=any(each.severity in (Severity.ERROR, fail_on) for each in flags))


def validate(
    graph: Graph,
    file: Annotated[Path | None, typer.Argument(help="An RDF file to check in place of the store.")] = None,
) -> Rows:
    """Check the store, or an RDF file, against the shapes, and list the quarantine. Warnings alone exit 0.

    Example: `kg validate graph.ttl`
    """
    problems = graph.validate(file)
    counts = Counter("quarantined" if problem.quarantined else problem.severity for problem in problems)
    tally = f"{counted(counts['violation'], 'violation')}, {counted(counts['warning'], 'warning')}."
    verdict = f"{'Not valid' if counts['violation'] else 'Valid'}: {tally}"
    verdict += f" In quarantine, and so not in the graph: {counts['quarantined']}." * bool(counts["quarantined"])
    failed = counts["violation"] or counts["quarantined"]
    return Rows(Listing(problems, [*problems.notes, verdict]), views.problems, exit_code=1 if failed else 0)

"""The command line. Each command calls the method of `kg.Graph` with its name, and prints the answer."""

import io
import signal
import sys

from kg.cli import audit, corrections, export, ingest, papers, questions, serve, similarity, sparql
from kg.cli.app import app
from kg.cli.output import say
from kg.errors import KgError

for _command in (
    ingest.ingest,
    questions.sources,
    ingest.remove,
    questions.results,
    questions.leaderboard,
    questions.compare,
    questions.baselines,
    questions.trace,
    questions.lineage,
    papers.papers,
    papers.paper,
    similarity.similar,
    similarity.idea,
    questions.findings,
    questions.effects,
    sparql.query,
    serve.serve,
    questions.validate,
    audit.audit,
    audit.check,
    export.export,
    export.push,
    export.bibtex,
    export.plot,
    ingest.rebuild,
):
    app.command()(_command)
for _correction in (
    corrections.matches,
    corrections.merge,
    corrections.separate,
    corrections.declare,
    corrections.derive,
    corrections.correct,
    corrections.annotate,
    corrections.withdraw,
    corrections.corrections,
    corrections.undo,
):
    app.command(rich_help_panel="Corrections")(_correction)


def run(arguments: list[str] | None = None) -> None:
    try:
        app(arguments, prog_name="kg")
    except KgError as error:
        say(str(error), "red")
        sys.exit(2)


def main() -> None:
    # `kg results | head` ends quietly, as other tools do.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    run()

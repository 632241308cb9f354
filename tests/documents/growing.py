"""A document of each kind that kg reads, in each way that it can grow: `GROWING[kind][way](n)` gives its bytes."""

import gzip
import io
import json
import tarfile

from tests.documents import table_writers as write
from tests.documents.pdf_writer import Pdf

ONTOLOGY = "https://w3id.org/results-kg/ontology#"
SENTENCE = "We report the accuracy of each model on the test set of MMLU, as in Table 1. "


def name(number):
    """Distinct for each number, and without digits, which would be read as a version."""
    return "Net" + str(number).translate(str.maketrans("0123456789", "bcdfghjklm"))


def score(*place):
    return f"{10 + hash((*place, 1)) % 8999 / 100:.2f}"


def board(rows, columns=3, first=0):
    header = ["Model", *(f"{name(column)} accuracy" for column in range(columns))]
    return [header, *([name(row), *(score(row, at) for at in range(columns))] for row in range(first, first + rows))]


def each(n, template):
    """The template n times over, with NUMBER, NAME and SCORE filled in anew."""
    return "".join(
        template.replace("NUMBER", str(at)).replace("NAME", name(at)).replace("SCORE", score(at)) for at in range(n)
    )


def repeated(before, template, after=""):
    return lambda n: (before + each(n, template) + after).encode()


def _with_remarks(n):
    header, *rows = board(3)
    remarks = [name(at) for at in range(n)]
    return [[header[0], *remarks, *header[1:]], *([row[0], *["any"] * n, *row[1:]] for row in rows)]


def _table_ways(writer, between=None):
    ways = {
        "rows": lambda n: writer(board(n)),
        "columns": lambda n: writer(board(8, n)),
        "columns of text": lambda n: writer(_with_remarks(n)),
        "methods in columns": lambda n: writer([list(row) for row in zip(*board(n, 8), strict=True)]),
        "repeated headers": lambda n: writer([row for at in range(n) for row in board(2, first=2 * at)]),
        "one long cell": lambda n: writer([*board(3), [each(n, "NAME "), "1.5", "2.5", "3.5"]]),
    }
    if between:
        ways["tables"] = lambda n: b"".join(between + writer(board(2, first=2 * at)) for at in range(n))
    return ways


_MARKDOWN, _HTML, _LATEX, _CSV, _TEXT = (
    write.WRITERS[kind](board(3)).decode() for kind in ("Markdown", "HTML", "LaTeX", "CSV", "aligned text")
)
_PAPER = "# Birds\n\n## Abstract\n\nWe study birds.\n\n## Introduction\n\n"
_BEGIN, _END = "\\documentclass{article}\n\\title{Birds}\n\\begin{document}\n\\maketitle\n", "\\end{document}\n"
_RESULTS = "method,benchmark,metric,value,stderr,n,date,paper,shots\n"


def _markdown(template):
    return repeated(f"{_PAPER}{_MARKDOWN}\n", template)


def _html(template):
    return repeated(f"<html><body>{_HTML}", template)


def _latex(template):
    return repeated(_BEGIN + _LATEX, template, _END)


def tarred(members):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w") as archive:
        for path, text in members.items():
            member = tarfile.TarInfo(path)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return gzip.compress(content.getvalue(), 1, mtime=0)


def _paper_in_parts(n):
    parts = {f"part{at}.tex": SENTENCE * 5 for at in range(n)}
    return {"main.tex": _BEGIN + _LATEX + each(n, "\\input{partNUMBER}\n") + _END, **parts}


def _sheets(*sheets):
    return write.zipped(write.workbook_parts(*sheets))


def _merged_cells(n):
    ranges = "".join(f'<mergeCell ref="A{row}:A{row + 1}"/>' for row in range(2, 2 * n + 2, 2))
    return _sheets(f"{write.sheet_data(board(2 * n))}<mergeCells>{ranges}</mergeCells>")


def _pdf(draw):
    def document(n):
        file = Pdf()
        file.table([50, 150], 40, "Model|Accuracy", "Wren|61.5", "Finch|55.0")
        for at in range(n):
            draw(file, at)
        return file.content()

    return document


def _prose_line(file, at):
    if at % 50 == 0:
        file.new_page()
    file.text(50, 60 + 12 * (at % 50), SENTENCE)


def _json(make):
    return lambda n: json.dumps(make(n), indent=1).encode()


def pwc_task(number, rows, metrics=1):
    table = [
        {
            "model_name": name(row),
            "paper_title": f"A study of {name(row)}",
            "paper_url": f"https://arxiv.org/abs/2101.{row % 100_000:05}",
            "paper_date": "2021-01-05",
            "metrics": {f"{name(at)} accuracy": score(number, row, at) for at in range(metrics)},
            "code_links": [],
            "uses_additional_data": False,
        }
        for row in range(rows)
    ]
    dataset = {"dataset": f"{name(number)}Bench", "sota": {"rows": table}, "subdatasets": []}
    return {"task": "Sorting", "datasets": [dataset], "subtasks": []}


def eee_record(number, results):
    entries = [
        {
            "evaluation_name": f"{name(at)}Bench",
            "metric_config": {"metric_name": "accuracy", "lower_is_better": False},
            "score_details": {"score": float(score(number, at))},
            "generation_config": {"generation_args": {"temperature": 0.7}},
        }
        for at in range(results)
    ]
    return {"schema_version": "0.2.2", "model_info": {"id": f"lab/{name(number)}"}, "evaluation_results": entries}


def _lm_eval(n, in_groups=False):
    tasks = [name(at) for at in range(n)]
    return {
        "results": {task: {"acc,none": 0.5, "acc_stderr,none": 0.01} for task in tasks},
        "group_subtasks": {
            group: tasks[at + 1 : at + 2] for at, group in enumerate(tasks) if in_groups and at % 2 == 0
        },
        "config": {"model": "hf", "model_args": "pretrained=lab/wren"},
        "n-shot": dict.fromkeys(tasks, 5),
        "lm_eval_version": "0.4.5",
    }


def _inspect(n):
    scores = [{"scorer": name(at), "metrics": {"accuracy": {"value": 0.5}}} for at in range(n)]
    run = {"task": "quiz", "task_version": 1, "task_args": {}, "model": "hf/lab/wren", "run_id": "a", "config": {}}
    return {"version": 2, "status": "success", "eval": run, "results": {"total_samples": 80, "scores": scores}}


def _mteb(n):
    subsets = [{"hf_subset": name(at), "languages": ["eng-Latn"], "f1": 0.5, "main_score": 0.5} for at in range(n)]
    return {"dataset_revision": "d47a", "task_name": "Sorting", "mteb_version": "1.20.0", "scores": {"test": subsets}}


def _helm(n):
    return [
        {
            "name": {"name": "exact_match", "split": "test", "sub_split": name(at)},
            "count": 1,
            "sum_squared": 1,
            "mean": 1,
        }
        for at in range(n)
    ]


_CARD = "---\nmodel-index:\n- name: wren\n  results:\n"
_CARD_RESULT = "  - task: {type: sorting}\n    dataset: {name: NAME, type: NAME}\n    metrics:\n"
_CARD_METRIC = "    - {type: accuracy, name: NAME accuracy, value: SCORE}\n"
_MODEL = "- Name: NAME\n  Results:\n  - Task: Sorting\n    Dataset: ImageNet-1k\n    Metrics:\n"
_ENTRY = "@article{NAME,\n title = {On NAME},\n author = {Wren, A. and Finch, B.},\n year = 2020}\n"
_VOLUME = '<collection id="2020.x"><volume id="1"><meta><year>2020</year></meta>'
_SCOPE = (
    "# Sorting on Birds\n\n| Scope | Recorded value |\n| --- | --- |\n| Task | Sorting |\n"
    "| Dataset (including any stated split) | Birds |\n| Metric | Accuracy |\n\n## Recorded results\n\n"
    "| Method | Accuracy | Result date | Report paper |\n| --- | --- | --- | --- |\n"
)
_COLLECTED = "| NAME | SCORE | 2023-07 | NAME |\n"
_SECTION = (
    "\n### NAME\n\nAccuracy: SCORE. Result ID: rNUMBER.\n\n[Reporting paper](https://example.org/paper/NAME.md)\n"
)
_JOINED = "Sorting on Birds (val)\n21.4AccuracyWren\nEvaluation results\n| Method | Links | |\n|---|---|---|\n"
_BOARD = "Birds Leaderboard\n\nModel Size Accuracy F1\nWren 7B 61.5 60.1\nFinch 13B 55.0 54.2\n"
_MAP = "Research map / Birds\nOn Birds\nAI-extracted summary. A model wrote it.\nKey results\n- It sings.\n"
_EFFECTS = (
    "Measured effects reported in the paper\n| What was changed | Where | Measured | Effect |\n|---|---|---|---|\n"
)
_TWIN = (
    "# Birds\n\n<!-- kg benchmark page, format 1, results: 1 -->\n\n## Group\n\n- Benchmark: Birds\n"
    "- Metric: accuracy\n- Better: higher\n\n| Method | Value |\n| --- | --- |\n"
)
_TURTLE = f"@prefix kg: <{ONTOLOGY}> .\n@prefix : <https://example.org/> .\n:paper a kg:Paper .\n"
_RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDF_XML = f'<rdf:RDF xmlns:rdf="{_RDF}" xmlns:kg="{ONTOLOGY}">\n'
JSON_LD = f'{{"@context": {{"kg": "{ONTOLOGY}"}}, "@graph": [{{"@id": "urn:paper", "@type": "kg:Paper"}}'

GROWING = {
    "results file": {
        "rows": repeated(_RESULTS, "Wren,MMLU,accuracy,SCORE,0.2,500,2024-01-05,2401.00001,5\n"),
        "distinct names": repeated(_RESULTS, "NAME,NAME,NAME,SCORE,SCORE,1NUMBER,2024-01-05,On NAME,NUMBER\n"),
        "columns": lambda n: (
            f"method,benchmark,metric,value{each(n, ',NAME')}\n{('A,B,F1,1' + ',1' * n + chr(10)) * 9}".encode()
        ),
        "unclosed quotes": repeated(_RESULTS, '"NAME,MMLU,accuracy,SCORE,,,,,\n'),
    },
    "CSV": {
        **_table_ways(write.WRITERS["CSV"], b"\n"),
        "footnotes": repeated(_CSV, "* NAME was run by us.\n"),
        "titles": repeated("", "NAME\n", _CSV),
        "lone cells": repeated(_CSV, "NAME\n"),
        "short rows": repeated(_CSV, "NAME,SCORE\n"),
    },
    "XLSX": {
        **_table_ways(write.xlsx),
        "sheets": lambda n: _sheets(*(write.sheet_data(board(2, first=2 * at)) for at in range(n))),
        "merged cells": _merged_cells,
    },
    "Markdown": {
        **_table_ways(write.markdown, b"\n## Results\n\n"),
        "prose": _markdown(SENTENCE + "\n\n"),
        "one long line": _markdown(SENTENCE),
        "one long paragraph": _markdown(SENTENCE + " See  NAME.\n"),
        "headings": _markdown("## NAME\n\n"),
        "list items": _markdown("- NAME  is SCORE\n"),
        "footnotes": lambda n: (
            f"| Model | F1 |\n|---|---|\n{each(n, '| NAME[^NUMBER] | SCORE |' + chr(10))}\n".encode()
            + each(n, "[^NUMBER]: Run by NAME.\n").encode()
        ),
        "references": _markdown("See [NAME].\n\n[NAME]: https://example.org/NAME\n"),
        "ablations": _markdown(
            "Table NUMBER: Ablation on MMLU.\n\n|Model|F1|\n|-|-|\n|Ours|SCORE|\n|w/o NAME|5.5|\n\n"
        ),
        "unclosed brackets": _markdown("[NAME ("),
        "unclosed emphasis": _markdown("*NAME `_$"),
        "unclosed tables": _markdown("<table><tr><td>NAME\n\n# NAME\n"),
        "unclosed comments": _markdown("NAME <!-- "),
    },
    "HTML": {
        **_table_ways(write.html_table, b"<h2>Results</h2>"),
        "prose": _html(f"<p>{SENTENCE}</p>\n"),
        "one long line": _html(SENTENCE),
        "headings": _html("<h2>NAME</h2>"),
        "spanning cells": repeated("<table><tr><th>Group<th>Model<th>F1<tr><td rowspan=0>All", "<td>NAME<td>SCORE<tr>"),
        "tables in one figure": repeated("<html><figure>", f"<figcaption>NAME</figcaption>{_HTML}"),
        "tabs": _html('<button data-tab="NAME">NAME</button><div id="NAME">SCORE</div>'),
        "references": _html('<cite><a href="#NAME">NUMBER</a></cite> '),
        "unclosed tags": _html("<p>NAME <li <"),
    },
    "text": {
        **_table_ways(write.aligned, b"\nResults.\n\n"),
        "drawn rows": lambda n: write.drawn(board(n)),
        "drawn columns": lambda n: write.drawn(board(30, n)),
        "rows with single spaces": repeated("Model Accuracy F1\n", "NAME SCORE SCORE\n"),
        "prose": repeated(_TEXT, f"\n{SENTENCE}\n"),
        "one long line": repeated(_TEXT + "\n", SENTENCE),
        "headings": repeated(_TEXT, "\nNAME\n=====\n"),
    },
    "LaTeX": {
        **_table_ways(write.latex, b"\\section{Results}\n"),
        "prose": _latex(SENTENCE + "\n\n"),
        "one long line": _latex(SENTENCE),
        "headings": _latex("\\section{NAME}\n"),
        "macros": _latex("\\newcommand{\\NAME}[1]{\\textbf{#1}}\\NAME{SCORE}\n"),
        "footnotes": repeated(
            "\\begin{tabular}{ll}Model & F1\\\\", "NAME\\footnote{NAME} & SCORE\\\\", "\\end{tabular}"
        ),
        "references": _latex("See Table~\\ref{NAME} and \\cite{NAME}. "),
        "floats": _latex(f"\\begin{{table}}\\caption{{NAME}}\\label{{NAME}}{_LATEX}\\end{{table}}See \\ref{{NAME}}. "),
        "unclosed braces": _latex("\\textbf{NAME\n"),
        "unclosed environments": _latex("\\begin{tabular}{ll} NAME & [\n"),
        "unclosed conditions": _latex("\\iffalse NAME \\ifnum "),
        "files in a tar": lambda n: tarred(_paper_in_parts(n)),
        "files in a zip": lambda n: write.zipped(_paper_in_parts(n)),
    },
    "PDF": {
        "rows": lambda n: write.pdf(board(n, 2)),
        "prose": _pdf(_prose_line),
        "words on one page": _pdf(lambda file, at: file.text(20 + at % 70 * 8, 120 + at // 70 * 2.5, "of", size=2)),
        "rules on one page": _pdf(
            lambda file, at: file.line(at % 50 * 12, 120 + at // 50, at % 50 * 12 + 8, 120 + at // 50)
        ),
    },
    "Papers with Code": {
        "rows": _json(lambda n: [pwc_task(0, n)]),
        "columns": _json(lambda n: [pwc_task(0, 3, n)]),
        "tables, gzipped": lambda n: gzip.compress(json.dumps([pwc_task(at, 2) for at in range(n)]).encode(), mtime=0),
        "one long line": _json(lambda n: [{**pwc_task(0, 1), "description": SENTENCE * n}]),
    },
    "JSON Lines": {
        "records": lambda n: "".join(json.dumps(eee_record(at, 2)) + "\n" for at in range(n)).encode(),
        "results": _json(lambda n: eee_record(0, n)),
        "papers": repeated("", f'{{"title": "On NAME", "abstract": "{SENTENCE}"}}\n'),
    },
    "lm-eval": {"tasks": _json(_lm_eval), "groups": _json(lambda n: _lm_eval(n, in_groups=True))},
    "Inspect": {
        "scores": _json(_inspect),
        "samples in a zip": lambda n: write.zipped(
            {"header.json": json.dumps(_inspect(1)), **{f"samples/{at}_epoch_1.json": "{}" for at in range(n)}}
        ),
    },
    "HELM": {"scores": _json(_helm)},
    "MTEB": {"subsets": _json(_mteb)},
    "model card": {
        "results": repeated(_CARD, _CARD_RESULT + _CARD_METRIC, "---\n"),
        "metrics": repeated(_CARD + _CARD_RESULT, _CARD_METRIC, "---\n"),
        "aliases": repeated("---\nbase_model: &a lab/wren\ntags:\n", "- *a\n", f"---\n{_MARKDOWN}"),
        "prose": repeated(f"{_CARD}{_CARD_RESULT}{each(1, _CARD_METRIC)}---\n{_MARKDOWN}\n", SENTENCE + "\n\n"),
    },
    "metafile": {"models": repeated("Models:\n", _MODEL + "      Top 1 Accuracy: SCORE\n")},
    "BibTeX": {
        "entries": repeated("", _ENTRY),
        "macros": repeated("", '@string{NAME = "On NAME"}\n@misc{NAME, title = NAME # " again"}\n'),
        "authors": repeated("@misc{a, title = {Birds}, author = {", "NAME, A. and ", "others}}"),
        "one long line": repeated("@misc{a, title = {Birds}, abstract = {", "The \\emph{NAME} is $x$. ", "}}"),
        "unclosed braces": repeated(_ENTRY, "@misc{NAME, title = {On {NAME\n"),
    },
    "Anthology XML": {
        "papers": repeated(_VOLUME, '<paper id="NUMBER"><title>On NAME</title></paper>', "</volume></collection>"),
        "one long line": repeated(
            f'{_VOLUME}<paper id="1"><title>', SENTENCE, "</title></paper></volume></collection>"
        ),
    },
    "collection page": {
        "rows": lambda n: (_SCOPE + each(n, _COLLECTED) + each(n, _SECTION)).encode(),
        "rows of one name": lambda n: (
            _SCOPE + each(n, _COLLECTED.replace("NAME", "Wren")) + each(n, _SECTION.replace("NAME", "Wren"))
        ).encode(),
    },
    "joined board": {
        "rows": repeated(_JOINED, "| NAMECrops=10, Resolution=2242015.12 | SCORE | |\n"),
        "distinct settings": repeated(_JOINED, "| WrenNAME=10, Resolution=2242015.12 | SCORE | |\n"),
    },
    "text board": {
        "rows": repeated(_BOARD, "NAME 7B SCORE SCORE\n"),
        "groups": repeated(_BOARD, "NAME models\nNAME 7B SCORE SCORE\n"),
        "tables": repeated(_BOARD, "\nModel Size Accuracy F1\nNAME 7B SCORE SCORE\nWren 7B 61.5 60.1\n"),
        "footnotes": lambda n: (
            _BOARD + each(n, "NAME* 7B SCORE SCORE\n") + each(n, "\n* NAME was run by us.\n")
        ).encode(),
        "prose": repeated(_BOARD, f"\n{SENTENCE}\n"),
    },
    "research map": {
        "rows": repeated(_MAP + _EFFECTS, "| add NAME | Wren · NAME | accuracy: 10.4% -> SCORE% | Helped |\n"),
        "list items": repeated(_MAP, "- NAME sings.\n"),
        "distinct names": repeated(_MAP + "Experimental setup\nBenchmarks: ", "NAME "),
    },
    "benchmark page": {"rows": repeated(_TWIN, "| NAME | SCORE |\n")},
    "RDF": {
        "Turtle results": repeated(_TURTLE, ":rNUMBER a kg:Result ; kg:method :NAME ; kg:value SCORE .\n"),
        "statements on one thing": repeated(_TURTLE, ':paper kg:spelling "NAME" .\n'),
        "chained things": lambda n: (
            _TURTLE + "".join(f":m{at} kg:derivedFrom :m{at + 1} .\n" for at in range(n))
        ).encode(),
        "JSON-LD results": repeated(JSON_LD, ', {"@id": "urn:NAME", "@type": "kg:Result", "kg:value": SCORE}', "]}"),
        "XML results": repeated(
            RDF_XML, '<kg:Result rdf:about="urn:NAME"><kg:value>SCORE</kg:value></kg:Result>', "</rdf:RDF>"
        ),
    },
}

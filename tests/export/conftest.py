import os
import shutil
import subprocess

import pytest


@pytest.fixture
def awkward_names():
    return [
        "[CLS] & 100% $x_1$ #2",
        '*star {open \\input ~ ^ | < > " @misc',
        "β-VAE Ω → ↑ ± ≤ × ² † ✓ ° §",
        "通义千问 🤗 Łukasz Gaël Wałęsa Nguyễn",
        "(a) close} $\\frac{ --x ^^M !`",
        "千" * 190,
    ]


@pytest.fixture
def typeset(tmp_path):
    """Run pdflatex with booktabs alone, and BibTeX if there are entries. Gives the last log."""
    if not shutil.which("pdflatex"):
        reason = "pdflatex is missing: install texlive-latex-base and texlive-latex-recommended"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)

    def call(*command):
        ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace", timeout=120)
        assert ran.returncode == 0, ran.stdout[-2000:]
        return ran.stdout

    def run(body, entries=None):
        ending = r"\bibliographystyle{plain}\bibliography{refs}" if entries else ""
        page = rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{body}{ending}\end{{document}}"
        (tmp_path / "paper.tex").write_text(page, encoding="ascii")
        pdflatex = ("pdflatex", "-draftmode", "-interaction=nonstopmode", "-halt-on-error", "paper")
        log = call(*pdflatex)
        if entries:
            (tmp_path / "refs.bib").write_text(entries, encoding="ascii")
            assert "didn't find a database entry" not in call("bibtex", "paper")
            log = call(*pdflatex)
        return log

    return run

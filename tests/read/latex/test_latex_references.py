from kg.read import formats
from kg.read.document import Document

SOURCE = rb"""\documentclass{article}\begin{document}
Wrens~\cite{a} sing (\cite{b}).

\begin{table}\caption{Day}\label{day}\begin{tabular}{ll}a&b\\c&1\end{tabular}\end{table}
See Tab.~\ref{night} and \cref{day}.
\begin{table}\caption{Night}\label{night}
\begin{tabular}{ll}a&b\\c&2\end{tabular}\begin{tabular}{ll}a&b\\c&3\end{tabular}\end{table}
\end{document}"""


def test_tables_have_their_number_and_place_and_the_typeset_text_refers_to_them():
    reading = formats.read(Document("main.tex", SOURCE))
    assert [(table.number, table.paragraph) for table in reading.tables] == [("1", 1), ("2", 2), ("2", 2)]
    assert reading.typeset == "Wrens [1] sing ( [1]).\n\nSee Table 2 and Table 1."
    assert reading.text == "Wrens sing.\n\nSee Tab. and."

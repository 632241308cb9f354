"""A small PDF writer. Places are points from the top left; a text's place is on its baseline."""

import math
from collections.abc import Sequence

from kg.read.document import Document
from kg.read.pdf import read
from kg.read.table import Reading

HEIGHT = 792
_FONTS = ("Helvetica", "Helvetica-Bold", "ZapfDingbats", "MSAM10", "LINE10")


class Pdf:
    def __init__(self) -> None:
        self.pages: list[list[str]] = [[]]
        self.figure = ""
        """The operators of an embedded figure, which "/Figure Do" draws."""

    def draw(self, operators: str) -> None:
        self.pages[-1].append(operators)

    def new_page(self) -> None:
        self.pages.append([])

    def text(self, x: float, y: float, text: str, size: float = 10, font: int = 0, degrees: float = 0) -> None:
        """A start of "**" makes it bold; what follows "^" is raised, and what follows "_" lowered."""
        font = 1 if text.startswith("**") else font
        text = text.removeprefix("**")
        sign = "^" if "^" in text else "_"
        base, _, script = text.partition(sign)
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        shown = f"<{base.encode('cp1252').hex()}> Tj"
        if script:
            rise = size * (0.36 if sign == "^" else -0.15)
            shown += f" /F{font} {size * 0.7} Tf {rise} Ts <{script.encode('cp1252').hex()}> Tj 0 Ts"
        self.draw(f"BT /F{font} {size} Tf {cos:f} {sin:f} {-sin:f} {cos:f} {x:f} {HEIGHT - y:f} Tm {shown} ET")

    def rows(self, xs: Sequence[float], y: float, *rows: str, pitch: float = 14) -> None:
        for index, row in enumerate(rows):
            for x, cell in zip(xs, row.split("|"), strict=False):
                if cell:
                    self.text(x, y + index * pitch, cell)

    def line(self, left: float, top: float, right: float, bottom: float, width: float = 0.4) -> None:
        self.draw(f"{width} w {left:f} {HEIGHT - top:f} m {right:f} {HEIGHT - bottom:f} l S")

    def rules(self, left: float, right: float, *ys: float) -> None:
        for y in ys:
            self.line(left, y, right, y)

    def table(self, xs: Sequence[float], y: float, header: str, *rows: str) -> None:
        """With three rules. It is 22 high, and 14 more for each row."""
        self.rows(xs, y + 12, header)
        self.rows(xs, y + 30, *rows)
        self.rules(xs[0] - 5, xs[-1] + 50, y, y + 17, y + 22 + 14 * len(rows))

    def image(self, x: float, y: float, width: float, height: float) -> None:
        self.draw(f"q {width} 0 0 {height} {x} {HEIGHT - y - height} cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q")

    def content(self, trailer: str = "") -> bytes:
        fonts = "".join(
            f"/F{index} <</Type /Font /Subtype /Type1 /BaseFont /{name} {'/Encoding /WinAnsiEncoding' * (index < 2)}>>"
            for index, name in enumerate(_FONTS)
        )
        kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(self.pages)))
        objects = ["<</Type /Catalog /Pages 2 0 R>>", f"<</Type /Pages /Kids [{kids}] /Count {len(self.pages)}>>"]
        forms = f"/XObject <</Figure {3 + 2 * len(self.pages)} 0 R>>" if self.figure else ""
        for page in self.pages:
            stream = "\n".join(page)
            objects += [
                f"<</Type /Page /Parent 2 0 R /MediaBox [0 0 612 {HEIGHT}] /Resources <</Font <<{fonts}>>{forms}>>"
                f" /Contents {len(objects) + 2} 0 R>>",
                f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
            ]
        if self.figure:
            form = f"/Subtype /Form /BBox [0 0 612 {HEIGHT}] /Length {len(self.figure)}"
            objects.append(f"<<{form}>>\nstream\n{self.figure}\nendstream")
        file, index = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
        for number, body in enumerate(objects, 1):
            index += f"{len(file):010} 00000 n \n"
            file += f"{number} 0 obj\n{body}\nendobj\n"
        end = f"trailer\n<</Size {len(objects) + 1} /Root 1 0 R {trailer}>>\nstartxref\n{len(file)}\n%%EOF\n"
        return (file + index + end).encode()

    def read(self) -> Reading:
        return read(Document("paper.pdf", self.content()))

    def grids(self) -> list[list[str]]:
        return [["|".join(cell.text for cell in row.cells) for row in table.rows] for table in self.read().tables]

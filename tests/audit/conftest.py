import pytest


@pytest.fixture
def write_table(tmp_path):
    """Write a Markdown table. Each row is its cells, set apart by commas."""

    def write(name, header, *rows, caption="Accuracy (%) on MMLU."):
        lines = [header, ",".join("---" for _ in header.split(",")), *rows]
        path = tmp_path / name
        path.write_text(f"{caption}\n\n" + "".join(f"| {line.replace(',', ' | ')} |\n" for line in lines))
        return path

    return write

"""How well and how fast papers are ranked by meaning. `make benchmark-similarity PAPERS=FOLDER` runs both parts.

`quality FOLDER` ranks the papers in the folder that name a data set; two papers are related if they share one.
`scale` times whole commands on a synthetic store with random vectors, beside plain numpy on as many vectors.
"""

import argparse
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

import kg
from kg.ask.similarity.encoder import Encoder
from kg.ask.similarity.model_files import DEFAULT_MODEL, find_model
from kg.ask.similarity.vectors import VectorFile, key_of

REFERENCE = "Xenova/all-MiniLM-L6-v2"
QUANTISED = f"{REFERENCE}/onnx/model_quantized.onnx"
CANDIDATES = [(REFERENCE, 256), (QUANTISED, 256), (REFERENCE, 512), (REFERENCE, 128)]
DEPTH = 20
PAPERS_PER_FILE = 10_000
RUNS = 5
PLAIN_NUMPY = "import sys, numpy; m = numpy.load(sys.argv[1]); print(numpy.argsort(-(m @ m[7]))[:10])"
# A child's peak memory starts from its parent's, so a small process stands between.
MEASURED = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
sys.exit(bool(status))
"""


def papers_with_datasets(graph: kg.Graph) -> tuple[list[str], np.ndarray]:
    """Their texts, and which pairs share a data set."""
    datasets = defaultdict(set)
    query = "SELECT * { ?paper rdfs:label ?title ; kg:abstract ?abstract ; kg:usesDataset ?dataset }"
    for row in graph.query(query):
        datasets[f"{row['title']}. {row['abstract']}"].add(row["dataset"])
    texts = sorted(datasets)
    return texts, np.array([[a != b and bool(datasets[a] & datasets[b]) for b in texts] for a in texts])


def ndcg(scores: np.ndarray, related: np.ndarray) -> np.ndarray:
    """For each paper that has a related one."""
    np.fill_diagonal(scores, -np.inf)
    discounts = 1 / np.log2(np.arange(DEPTH) + 2)
    gains = np.take_along_axis(related, np.argsort(-scores)[:, :DEPTH], axis=1) @ discounts
    best = np.sort(related)[:, ::-1][:, :DEPTH] @ discounts
    return gains[best > 0] / best[best > 0]


def bm25_scores(texts: list[str]) -> np.ndarray:
    import bm25s

    words = bm25s.tokenize(texts, stopwords="en", return_ids=False, show_progress=False)
    index = bm25s.BM25()
    index.index(words, show_progress=False)
    return np.array([index.get_scores(each) for each in words])


def model_scores(texts: list[str], encoder: Encoder, work: Path) -> tuple[np.ndarray, float]:
    """With the texts embedded per second of CPU time."""
    kept = work / f"{encoder.key}-{key_of(''.join(texts)):x}.npz"
    if not kept.exists():
        start = time.process_time()
        vectors = np.array([encoder.encode(text) for text in texts])
        np.savez(kept, vectors=vectors, rate=len(texts) / (time.process_time() - start))
    with np.load(kept) as saved:
        return saved["vectors"] @ saved["vectors"].T, float(saved["rate"])


def quality(folder: Path, work: Path, models: list[str]) -> None:
    with kg.open(work / "papers") as graph:
        graph.ingest(folder)
        texts, related = papers_with_datasets(graph)
    print(f"{len(texts)} papers, of which {related.any(axis=1).sum()} share a data set with another")
    reference = None
    for name, tokens in [*CANDIDATES, *((model, 256) for model in models), ("BM25", 0)]:
        scores, rate = (
            model_scores(texts, Encoder(find_model(name, print), tokens), work) if tokens else (bm25_scores(texts), 0)
        )
        found = ndcg(scores, related)
        reference = found if reference is None else reference
        gaps = found - reference
        margin = 1.96 * gaps.std() / len(gaps) ** 0.5
        line = f"nDCG@{DEPTH} {found.mean():.4f} ({gaps.mean():+.4f} ± {margin:.4f})  {name}"
        print(line + (f", {tokens} tokens, {rate:.0f} texts a second" if tokens else ""), flush=True)


def write_synthetic_papers(folder: Path, count: int) -> None:
    chance = random.Random(0)
    words = ["".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=6)) for _ in range(5000)]
    folder.mkdir(exist_ok=True)
    for start in range(0, count, PAPERS_PER_FILE):
        papers = "".join(
            f'<paper id="{number}"><title>Paper {number}: {" ".join(chance.choices(words, k=8))}</title>'
            f"<abstract>{' '.join(chance.choices(words, k=150))}</abstract></paper>\n"
            for number in range(start, min(count, start + PAPERS_PER_FILE))
        )
        volume = f'<volume id="1"><meta><booktitle>Synthetic</booktitle><year>2024</year></meta>{papers}</volume>'
        (folder / f"{start}.xml").write_text(f'<collection id="synthetic">{volume}</collection>')


def synthetic_store(work: Path, count: int) -> Path:
    store = work / f"synthetic-{count}"
    if not store.exists():
        write_synthetic_papers(work / f"xml-{count}", count)
        with kg.open(store) as graph:
            graph.ingest(work / f"xml-{count}")
    return store


def fill_with_random_vectors(store: Path, matrix: Path) -> None:
    encoder = Encoder(find_model(DEFAULT_MODEL, print))
    with kg.open(store) as graph:
        keys = [key_of(f"{row['title']}. {row['abstract']}") for row in graph.query("paper_texts")]
    vectors = np.random.default_rng(0).standard_normal((len(keys), len(encoder.encode("width"))), dtype=np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    np.save(matrix, vectors)
    for old in store.glob("meaning/*"):
        old.unlink()
    VectorFile(store / "meaning", encoder.key).add(keys, vectors)


def report(what: str, command: list[str | Path], runs: int = RUNS) -> None:
    lines = [subprocess.check_output([sys.executable, "-c", MEASURED, *command]).split() for _ in range(runs)]
    wall, cpu, memory = (statistics.median(map(float, column)) for column in zip(*lines, strict=True))
    print(f"{wall:6.2f} s  {cpu:6.2f} s of CPU  {memory:5.0f} MB  {what}", flush=True)


def scale(work: Path, count: int) -> None:
    store, matrix = synthetic_store(work, count), work / "matrix.npy"
    fill_with_random_vectors(store, matrix)
    program = [Path(sys.executable).with_name("kg"), "--store", store]
    print(f"{count:,} papers")
    report("kg similar, first after a change to the store", [*program, "similar", "Paper 7"], runs=1)
    report("kg similar", [*program, "similar", "Paper 7"])
    report("kg idea", [*program, "idea", "distil a large model into a small one"])
    report("plain numpy: load a matrix, multiply, sort", [sys.executable, "-c", PLAIN_NUMPY, matrix])
    report("kg --version", [*program, "--version"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default=Path(tempfile.gettempdir(), "kg-similarity"), help="kept files")
    parts = parser.add_subparsers(dest="part", required=True)
    ranking = parts.add_parser("quality")
    ranking.add_argument("folder", type=Path, help="XML files of the ACL Anthology")
    ranking.add_argument("models", nargs="*", help="further models to measure")
    parts.add_parser("scale").add_argument("--papers", type=int, default=109_000)
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    if given.part == "quality":
        quality(given.folder, given.work, given.models)
    else:
        scale(given.work, given.papers)


if __name__ == "__main__":
    main()

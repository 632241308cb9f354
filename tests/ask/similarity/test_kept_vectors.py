import subprocess
import sys

import pytest

EXPECTED = [("Beta", 0.7071), ("Gamma", 0.4472), ("Delta", 0)]


def near_alpha(graph, **options):
    return [(row.title, row.similarity) for row in graph.similar("Alpha", **options)]


def test_only_new_and_changed_papers_are_embedded_later(pets, add_papers, encoded):
    near_alpha(pets)
    encoded.clear()
    add_papers(Alpha="cats", Beta="cats dogs", Delta="cats birds birds", Epsilon="dogs")
    assert near_alpha(pets) == [("Beta", 0.7071), ("Delta", 0.4472), ("Epsilon", 0)]
    assert encoded == ["Delta. cats birds birds", "Epsilon. dogs"]


def test_a_second_question_neither_embeds_nor_reads_all_abstracts(pets, encoded, monkeypatch):
    near_alpha(pets)
    encoded.clear()
    monkeypatch.delattr("kg.ask.similarity.text_keys.streamed")
    assert (near_alpha(pets), encoded) == (EXPECTED, [])


def test_vectors_belong_to_a_models_content_and_not_to_its_name(pets, make_model, encoded):
    near_alpha(pets)
    encoded.clear()
    assert (near_alpha(pets, embedding_model=make_model("copy")), encoded) == (EXPECTED, [])
    assert near_alpha(pets, embedding_model=make_model("only-cats", width=1))[:2] == [("Beta", 1), ("Gamma", 1)]


def test_an_interruption_keeps_what_was_done(graph, add_papers, encoded):
    add_papers(**{f"Paper {number}": "cats" for number in range(40)})

    def interrupt(doing, done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        graph.idea("cats", progress=interrupt)
    steps = []
    assert len(graph.idea("cats", limit=99, progress=lambda *step: steps.append(step))) == 40
    assert steps == [("Computing the vectors of papers, once", 0, 8)]


@pytest.mark.parametrize("pattern", ["*.vectors", "*.npz"])
@pytest.mark.parametrize("kept", [0, 5, -5])
def test_a_file_that_is_cut_off_is_mended(pets, encoded, pattern, kept):
    near_alpha(pets)
    (path,) = (pets.path / "meaning").glob(pattern)
    whole = path.read_bytes()
    path.write_bytes(whole[:kept])
    assert (near_alpha(pets), path.stat().st_size) == (EXPECTED, len(whole))


def test_a_store_that_cannot_keep_vectors_answers_and_says_so(pets):
    (pets.path / "meaning").write_text("A file in the folder's place stops root too.")
    assert near_alpha(pets) == EXPECTED
    assert pets.similar("Alpha").notes[0].startswith(f"Vectors cannot be kept in {pets.path / 'meaning'}")


def test_two_processes_agree_and_keep_each_vector_once(graph, model, add_papers):
    add_papers(**{f"Paper {number}": "dogs" + " cats" * number for number in range(100)})
    command = [sys.executable, "-m", "kg", "idea", "dogs", "--format", "csv"]
    running = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    first, second = (process.communicate(timeout=120)[0] for process in running)
    assert (first, first.splitlines()[1].split(",")[1:3]) == (second, ["Paper 0", "1.0"])
    assert [path.stat().st_size for path in (graph.path / "meaning").glob("*.vectors")] == [100 * (8 + 8 * 4)]

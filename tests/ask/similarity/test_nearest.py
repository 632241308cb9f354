import pytest

import kg

REASONERS = "Large Language Models are Zero-Shot Reasoners"


def ranking(rows):
    return [(row.title, row.similarity) for row in rows]


@pytest.fixture
def reasoners(graph, model, example_folder):
    graph.ingest(example_folder / "zero-shot-reasoners-map.txt")
    return graph


def test_the_other_papers_are_ranked_by_cosine(pets):
    assert ranking(pets.similar("alpha")) == [("Beta", 0.7071), ("Gamma", 0.4472), ("Delta", 0)]


def test_json_is_one_array_that_names_the_source(pets, cli):
    ran = cli("similar", "Alpha", "--limit", "1", "--format", "json")
    assert ran.rows == [
        {
            "paper_id": "https://w3id.org/results-kg/id/paper/beta",
            "title": "Beta",
            "similarity": 0.7071,
            "matched_on": "abstract",
            "venue": "Pets",
            "date": "2024",
            "source": "papers.jsonl",
            "written_by_model": False,
        }
    ]
    assert ran.err.splitlines() == [
        "Computing the vectors of papers, once: 0 of 4",
        "Showing the nearest 1 of 3 papers. --limit sets how many.",
    ]


def test_a_paper_is_not_its_own_neighbour_among_many_that_tie(graph, model, add_papers):
    add_papers(**{f"Twin {number:02}": "cats" for number in range(13)})
    rows = graph.similar("Twin 03")
    assert [row.title[-2:] for row in rows] == ["00", "01", "02", "04", "05", "06", "07", "08", "09", "10"]
    assert rows.notes == ("Showing the nearest 10 of 12 papers. --limit sets how many.",)
    assert [len(graph.similar("Twin 12", limit=limit)) for limit in (0, 2, 99)] == [0, 2, 12]


def test_the_longest_abstract_stands_for_a_paper_and_its_source_is_named(pets, add_papers):
    add_papers("more.jsonl", Delta="dogs and more dogs")
    first = pets.idea("dogs")[0]
    assert (first.title, first.similarity, first.source) == ("Delta", 1, "more.jsonl")


def test_a_summary_stands_in_for_an_abstract_and_is_marked(reasoners):
    rows = reasoners.similar("Chain-of-Thought Prompting Elicits Reasoning in Large Language Models")
    assert [(row.similarity, row.matched_on, row.written_by_model) for row in rows] == [
        (0.7071, "summary", True),
        (0, "title", False),
    ]
    assert rows.notes[0].startswith("Only the title of 'Chain-of-Thought")
    assert "model-written" in rows.notes[1]


def test_an_idea_shows_every_case_of_what_was_tried(reasoners):
    (row,) = [row for row in reasoners.idea("prompting") if row.effects]
    assert (row.title, row.similarity, row.matched_on) == (REASONERS, 1, "effect")
    assert [(each.verdict, each.before, each.after, each.locator, each.written_by_model) for each in row.effects] == [
        ("helped", 17.7, 78.7, "line 15", True),
        ("helped", 10.4, 40.7, "line 16", True),
        ("hurt", 68.8, 64.6, "line 17", True),
        ("no clear effect", None, None, "line 18", True),
    ]


def test_an_effect_holds_the_users_correction(reasoners):
    reasoners.correct(next(each.id for each in reasoners.results() if each.value == 78.7), value=78.8)
    assert next(row.effects[0].after for row in reasoners.idea("prompting") if row.effects) == 78.8


def test_a_far_paper_is_shown_for_its_effects_unless_a_limit_is_set(reasoners, add_papers):
    add_papers(**{f"Twin {number}": "cats prompting" for number in range(11)})
    assert [row.title for row in reasoners.idea("cats prompting")[10:]] == [REASONERS]
    cut = reasoners.idea("cats prompting", limit=10)
    assert (len(cut), cut.notes[0]) == (10, "Some of the nearest measured effects are in papers beyond the limit.")


def test_far_effects_are_not_offered(reasoners):
    rows = reasoners.idea("pruning")
    assert [row.effects for row in rows] == [(), (), ()]
    assert rows.notes[0] == "No effect that the store's sources state is near the idea."


def test_people_see_the_verdict_the_place_and_the_mark(reasoners, cli):
    shown = " ".join(cli("idea", "prompting").out.split())
    assert "hurt text-davinci-002, CommonsenseQA, accuracy 68.8 64.6 zero-shot-reasoners-map.txt, line 17 (m" in shown


def test_a_store_without_papers_says_so(graph, model, add):
    add("scores.csv", {})
    rows = graph.idea("cats")
    assert (rows, rows.notes[0]) == ([], "The store has no papers.")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["idea", " "], "The idea is empty"), (["similar", "Alpah"], "No paper matches 'Alpah'. Near matches: Alpha")],
)
def test_a_bad_question_names_its_cause(pets, cli, arguments, cause):
    ran = cli(*arguments)
    assert (ran.code, ran.err[: len(cause)]) == (2, cause)


def test_a_negative_limit_is_refused(pets):
    with pytest.raises(kg.InvalidArgumentError, match="0 or more"):
        pets.idea("cats", limit=-1)


def test_a_text_is_cut_at_256_tokens_whatever_the_tokenizer_says(pets):
    assert ranking(pets.idea("so " * 255 + "birds " + "cats " * 100_000, limit=1)) == [("Delta", 1)]


def test_bytes_that_are_no_text_do_no_harm(pets):
    assert ranking(pets.idea("\udcff birds \0", limit=1)) == [("Delta", 1)]

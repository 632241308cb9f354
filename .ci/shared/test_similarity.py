"""The default embedding model, from the Hugging Face Hub, on the seeds."""


def test_the_default_model_finds_a_related_paper_and_an_effect_in_other_words(ask):
    assert ask("similar", "SEED-Bench", "--limit", "1")[0]["title"].startswith("II-Bench: ")
    first = ask("idea", "tell the model the mood of the picture")[0]
    effect = first["effects"][0]
    assert first["title"].startswith("II-Bench: ")
    assert (effect["intervention"], effect["verdict"], effect["written_by_model"]) == (
        "add image emotion polarity information to the prompt",
        "helped",
        True,
    )

from decimal import Decimal

import pytest

from kg.extract.fields import digest
from kg.extract.harnesses.arguments import joined, parse_arguments, settings_from

KEY = "sk-" + "a1" * 12


def of_model(*arguments):
    return settings_from("lm-evaluation-harness", *map(parse_arguments, arguments))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a=1, b='x,y',c=None,d=True,", {"a": "1", "b": "x,y", "c": None, "d": True}),
        ("a={'b': False, 'c': [1, 2]},d=e=f", {"a": {"b": False, "c": [1, 2]}, "d": "e=f"}),
        ('{"a": 0.5}', {"a": Decimal("0.5")}),
        ("a=(,b=it's,c=2", {"a": "(", "b": "it's", "c": "2"}),
        ("{oops", {}),
    ],
)
def test_arguments_are_parsed_as_they_are_printed(text, expected):
    assert parse_arguments(text) == expected


def test_an_unknown_argument_is_protocol_wherever_it_is_nested():
    given = {"mood": "calm", "extra_body": {"chat_template_kwargs": {"enable_thinking": False}}, "until": ["\n\n"]}
    assert of_model(given) == {"mood": "calm", "thinking": "no", "stop": "(newline)(newline)"}


def test_bookkeeping_and_defaults_are_no_settings():
    place = "pretrained=/a/b,base_url=http://a,device=cuda:1,tensor_parallel_size=4,num_concurrent=8,dtype=half"
    assert of_model(place, "top_p=1.0,max_gen_toks=256,add_bos_token=False,reasoning_effort=None") == {}


def test_a_later_default_overrides_an_earlier_value():
    assert of_model("temperature=0.7,max_gen_toks=9", "temperature=0.0,max_new_tokens=64") == {"max_tokens": "64"}


def test_two_values_of_one_setting_are_both_kept():
    assert of_model("max_tokens=64,max_gen_toks=9") == {"max_tokens": "9, 64"}
    assert joined({"version": "1", "a": "x"}, {"version": "2", "a": "x"}) == {"version": "1, 2", "a": "x"}


@pytest.mark.parametrize("of_task", [False, True])
def test_no_secret_becomes_a_setting(of_task):
    given = {
        "apiKey": "word",
        "hf_token": "word",
        "azure_key": "0123456789abcdef",
        "login": KEY,
        "extra_headers": {"X-Team": "word"},
        "judge": {"name": "owl", "password": "word"},
        "source": "https://me:word@example.org/a?v=2&token=word",
        "flags": f"--use {KEY}",
        "think_end_token": "</think>",
    }
    assert settings_from("Inspect", given, of_task=of_task) == {
        "judge": "name=owl",
        "source": "https://example.org/a?v=2",
        "flags": "--use (secret)",
        "think_end_token": "</think>",
    }


def test_seeds_are_one_setting_unless_they_pick_items():
    assert of_model("seed=7,torch_seed=7,shuffle_seed=3") == {"seed": "7", "shuffle_seed": "3"}


def test_a_tasks_arguments_are_protocol_under_any_name():
    given = {"year": 2024, "timeout": 30, "path": "/home/ann/hard.csv", "text_key": "body", "cache_dir": "/a"}
    assert settings_from("Inspect", given, of_task=True) == {
        "year_argument": "2024",
        "timeout": "30",
        "path": "~/hard.csv",
        "text_key": "body",
    }


def test_a_tools_random_instance_is_bookkeeping():
    given = {"tool": {"name": "browse", "instance": "aB3" * 7 + "x"}, "instance": "django-11"}
    assert settings_from("Inspect", given, of_task=True) == {"tools": "name=browse", "instance": "django-11"}


@pytest.mark.parametrize("key", ["accesskey", "api_tokens", "APITOKEN", "HFTOKEN", "pass", "pat", "github_pat"])
def test_a_secret_is_known_in_other_spellings(key):
    assert of_model({key: "word", "flags": f"--{key}=word -v"}) == {"flags": f"--{key}=(secret) -v"}


def test_a_random_value_is_kept_as_a_digest_unless_it_names_something():
    value = "9f8a7b6c5d4e3f2a1b0c"
    given = {"ticket": value, "query": {"ticket": value}, "data_sha": value, "parser": "Wren2ForImages16x"}
    short = f"(digest {digest(value.encode())})"
    assert of_model(given) == given | {"ticket": short, "query": f"ticket={short}"}


def test_an_environments_name_and_a_boolean_are_no_secrets():
    given = {"env": "Maze-5x5-v0", "reveal_secret": False, "sandbox": {"env": {"A": "word"}}, "token": True}
    assert settings_from("Inspect", given, of_task=True) == {"env": "Maze-5x5-v0", "reveal_secret": "no"}


def test_a_provider_counts_only_with_its_options():
    assert of_model({"provider": "acme"}) == {}
    assert of_model({"provider": {"quantizations": ["fp4"]}}) == {"provider": "quantizations=fp4"}

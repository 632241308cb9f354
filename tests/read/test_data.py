import gzip
from decimal import Decimal

import pytest

from kg.errors import DocumentError
from kg.read.data import head, load_json, load_yaml, whole_text
from kg.read.document import Document


def test_json_numbers_keep_their_digits():
    loaded = load_json('{"a": 0.50, "b": NaN}')
    assert (str(loaded["a"]), loaded["b"].is_nan()) == ("0.50", Decimal("NaN").is_nan())


def test_yaml_scalars_stay_text_and_tags_do_nothing():
    assert load_yaml("a: 0.50\nb: no\nc: !!python/name:os.getcwd x") == {"a": "0.50", "b": "no", "c": "x"}


def test_a_cut_off_gzip_file_is_known_by_its_head_and_refused_with_the_cause():
    document = Document("a.gz", gzip.compress(b'{"rows": [' + b"1, " * 9000)[:-20])
    assert head(document).startswith('{"rows"')
    with pytest.raises(DocumentError, match="cut off"):
        whole_text(document)


@pytest.mark.parametrize(
    ("load", "text", "cause"),
    [
        (load_json, '{\n"a": [1,', "line 2: the JSON is cut off"),
        (load_json, "[" * 100_000, "100 levels of nesting"),
        (load_yaml, "a: 1\n b: [", "line 2: the YAML is broken"),
        (load_yaml, "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(9)), "limit"),
    ],
    ids=["cut", "deep", "broken", "aliases"],
)
def test_bad_data_names_its_cause(load, text, cause):
    with pytest.raises(DocumentError, match=cause):
        load(text)

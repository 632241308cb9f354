import pytest

import kg
from kg.names import method_name
from kg.names.sizes import parameter_count, read_count


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("9.5B", 9.5e9),
        ("9,5B", 9.5e9),
        ("0,125 billion", 125e6),
        ("1,300M", 1.3e9),
        ("1,300.5M", 1.3005e9),
        ("~350 m", 350e6),
        ("7,000,000,000", 7e9),
    ],
)
def test_a_count_is_read_as_people_write_it(text, count):
    assert read_count(text) == parameter_count(text) == count


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,300B", "may mark decimals or thousands: write 1.300B or 1300B"),
        ("9", "may be in millions or billions"),
        ("8x7B", "is written like 9B"),
        ("1,2,3B", "is written like 9B"),
    ],
)
def test_an_unclear_count_is_refused_with_its_cause(text, cause):
    assert parameter_count(text) is None
    with pytest.raises(kg.InvalidArgumentError, match=cause):
        read_count(text)


def test_a_comma_within_a_name_leaves_its_size_unknown():
    assert [method_name(name).parameters for name in ("Newt-9.5B", "Newt-9,5B", "Newt 9, 5B")] == [9.5e9, None, 5e9]


def test_a_small_number_as_a_limit_gets_a_note(graph, add):
    add("a.csv", {"method": "Newt-7B"})
    assert (
        'A size of 7 counts parameters. For billions, write "7B" or 7e9.' in graph.baselines("Board", max_size=7).notes
    )
    assert graph.baselines("Board", max_size=7e9).notes == ()

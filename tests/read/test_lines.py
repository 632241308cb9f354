from kg.read.lines import squeeze


def test_a_long_text_is_squeezed_as_a_short_one_is():
    piece = " \tone  two\u00a0three\x1c\r\nfour\nfive six "
    assert squeeze(piece) == "one two three four five six"
    assert squeeze(piece * 10_000) == " ".join([squeeze(piece)] * 10_000)

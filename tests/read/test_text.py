import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from kg.errors import DocumentError
from kg.read.data import head
from kg.read.document import Document
from kg.read.text import Decoded, decode, self_describing

TEXT = "méthode – 5 €\nsecond line\n"
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
# All but the characters that reading removes or takes for a sign of binary content.
PRINTING = st.characters(codec="utf-8", exclude_characters=[*map(chr, range(32)), "\ufeff"]) | st.just("\n")


@pytest.mark.parametrize("text", [TEXT, "a,b\n1,2\n", "| 模型 | F1 |\n|---|---|\n| 甲 | 1.5 |\n", TEXT * 900], ids=len)
@pytest.mark.parametrize("encoding", UNICODE)
def test_every_form_of_unicode_gives_the_same_text(text, encoding):
    assert decode(text.encode(encoding)) == Decoded(text, None)


@settings(max_examples=300)
@given(st.text(PRINTING, max_size=40), st.sampled_from([1, 1, 300]))
@example("Ã©†‡ˆ‰", 1)
@example("<meta charset=gbk>é", 1)
@example("+/v8 coding: cp500", 1)
def test_sound_utf8_is_never_taken_for_anything_else(text, times):
    assert decode((text * times).encode()) == Decoded(text * times, None)


@pytest.mark.parametrize("text", [TEXT, "café", "é"])
def test_what_is_not_unicode_is_taken_for_windows_1252(text):
    assert decode(text.encode("cp1252")) == Decoded(text, "cp1252")


def test_a_byte_that_windows_1252_lacks_costs_one_character():
    assert decode(b"\xef\xbb\xbfa\x81b") == Decoded("a\ufffdb", "cp1252")


@pytest.mark.parametrize(
    ("declared", "used"), [("KOI8-R", "koi8-r"), ("ISO-8859-1", "cp1252"), ("utf-16", "cp1252"), ("hex", "cp1252")]
)
def test_a_declared_charset_is_used_if_it_can_be_meant(declared, used):
    assert decode(f"<meta charset={declared}>".encode() + b"\xe3").assumed == used


@pytest.mark.parametrize(
    ("content", "charset"),
    [("Цапля".encode(), "koi8-r"), (b"caf\xe9", "ISO-8859-1"), (b"caf\xe9", "no-such"), (b"%PDF-\xe9", "koi8-r")],
)
def test_a_download_keeps_its_bytes_unless_only_its_header_explains_them(content, charset):
    assert self_describing(content, charset) == content


@pytest.mark.parametrize("encoding", ["cp1251", "iso2022_jp", "utf-32-be"])
def test_the_users_encoding_overrules_all_else(encoding):
    text = "<meta charset=gbk>Цапля"
    assert decode(text.encode(encoding), encoding) == Decoded(text, None)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_plain_unicode_stays_so_whatever_is_named(encoding):
    assert decode(TEXT.encode(encoding), "cp1251").text == TEXT


def test_a_byte_that_does_not_fit_the_named_encoding_is_an_error_with_its_line():
    with pytest.raises(DocumentError, match="line 2: the byte 0xE9 does not fit --encoding utf-8"):
        decode(b"a\ncaf\xe9 noir", "utf-8")


def test_a_file_cut_inside_a_character_is_read_when_its_encoding_is_named():
    assert decode("é and €".encode()[:-1], "utf-8").text == "é and \ufffd"


@pytest.mark.parametrize("encoding", UNICODE)
@pytest.mark.parametrize("shift", range(4))
def test_the_head_of_a_long_file_ends_at_a_whole_character(encoding, shift):
    text = "x" * shift + "a 😀 word, " * 9000
    start = head(Document("a", text.encode(encoding)))
    assert start[:16000] == text[:16000]


@pytest.mark.parametrize("ending", ["\r\n", "\r", "\r\r\n"])
def test_line_ends_become_newlines(ending):
    assert decode(TEXT.replace("\n", ending).encode()).text == TEXT


@pytest.mark.parametrize("encoding", [None, "utf-8"])
@pytest.mark.parametrize(
    "content", [b"%PDF-1.7\ntext", b"PK\x03\x04", bytes(range(256)), b"\x00" * 40, b"a\x00\x00b c d e"]
)
def test_binary_content_is_no_text(content, encoding):
    assert decode(content, encoding) is None


@settings(max_examples=200)
@given(st.binary(max_size=60))
def test_any_bytes_give_plain_line_ends_or_none(content):
    assert "\r" not in (Document("a", content).text or "")


def test_padding_and_terminal_colour_codes_are_dropped():
    assert decode(b"\x1b[1;32mWren\x1b[0m 1.5\x1a" + bytes(99)).text == "Wren 1.5"

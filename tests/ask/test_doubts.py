import kg

DOUBTS = ("It may be <b>'Plank'</b>.", "Nothing names the metric.")


def test_every_result_row_has_its_doubts(doubted, cli):
    assert [row.doubts for row in doubted.results()] == [DOUBTS, ()]
    assert [row["doubts"] for row in cli("leaderboard", "Board", "--format", "json").rows] == [list(DOUBTS), []]
    assert doubted.compare("Auk", "Rook")[0].a.doubts == DOUBTS
    assert cli("results").out.count("in doubt") == 1
    assert "Doubt: Nothing names the metric." in cli("trace", doubted.results()[0].id).out
    assert doubted.validate() == []


def test_doubts_are_read_back_from_a_dump(doubted):
    doubted.export("all.ttl")
    with kg.open("second") as second:
        second.ingest("all.ttl")
        assert [row.doubts for row in second.results()] == [DOUBTS, ()]

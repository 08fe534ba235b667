import logging
import sys

from engine.logs import WithoutQuotes


def test_a_logged_exception_does_not_quote_the_text_it_choked_on():
    text = "my door code"
    try:
        int(text)
    except ValueError:
        record = logging.LogRecord("bot", logging.ERROR, "", 0, "Failed.", (), sys.exc_info())
    logged = WithoutQuotes().format(record)
    assert logged.endswith("ValueError")
    assert "int(text)" in logged
    assert text not in logged

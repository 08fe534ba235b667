import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.redact import REDACTED, redact

# Made up, and put together here so that secret scanners leave this file alone.
RANDOM = "q7Xk2LmN9pRt4VwZ"
SECRETS = [
    ("mail {} please", "ana.o'neil+x@mail.example.co.uk"),
    ("<{}>", "żaneta@przykład.pl"),
    ("token {} oops", f"MTA{RANDOM}Y2Nzg5.GaBcDe.{RANDOM}_{RANDOM}"),
    ("use {} for now", f"sk-proj-{RANDOM}{RANDOM}"),
    ("{}", f"ghp_{RANDOM}{RANDOM}abcd"),
    ("aws {}", "AKIA" + RANDOM.upper()),
    ("hook: {}", f"https://discord.com/api/webhooks/123/{RANDOM}"),
    ("see\n{}\nthanks", "-----BEGIN RSA " + "PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY-----"),
    ("it was {} i think", "0123456789abcdef" * 2),
    ("postgres://{}@localhost/db", "admin:tulip"),
    ("my password is {} lol", "swordfish"),
    ("the password for the guest wifi is {} ok", "marmalade"),
    ("the wifi password's {}", "marmalade"),
    ("pw: {}", '"correct horse battery"'),
    ("DB_PASSWORD={}", "tulip"),
    ('{{"apiKey": {}}}', '"abc123xyz"'),
    ("password {}", "hunter2"),
    ("my door code is {} no class thursday", "4821,"),
    ("pass code {}", "4821"),
    ("Authorization: Bearer {}", RANDOM),
    ("call me on {} after 5", "+44 20 7946 0958"),
    ("call {}.", "(415) 555-0132"),
    ("text {} pls", "415.555.0132"),
    ("ring {}", "555-0132"),
    ("hp no {}", "91234567"),
    ("<tel:{}>", "+14155550132"),
    ("au {} merci", "06 12 34 56 78"),
    ("https://wa.me/{}", "14155550132"),
    ("card {} exp soon", "4111 1111 1111 1111"),
    ("amex {}", "3782-822463-10005"),
    ("{}", "4111111111111111"),
    ("to {} thanks", "DE89 3704 0044 0532 0130 00"),
]


@pytest.mark.parametrize(("sentence", "secret"), SECRETS)
def test_the_secret_goes_and_the_sentence_stays(sentence, secret):
    assert redact(sentence.format(secret)) == sentence.format(REDACTED)


@pytest.mark.parametrize(
    "text",
    [
        "ask <@123456789012345678> in <#123456789012345678> <:blob:123456789012345678>",
        "starts <t:1709546400:R>, @ana is in",
        "https://discord.com/channels/123456789012345678/123456789012345679",
        "due 2024-03-04 at 10:30, or 04.03.2024 18:00",
        "it cost $1234567 or 1,250,000 or 2000000, pi is 3.14159265",
        "from 2019-2024 we ran python 3.11.7",
        "i forgot the code, my password is wrong and the key is practice",
        "pass the keys, the password was changed, code is 2 lines",
        "the keyboard is 1200 and passport is 2019",
        "hahahahahahahahahahahahahahahahahahahaha 1 2 3 4 5 6 7",
        "sk-learn-is-not-a-secret-at-all",
    ],
)
def test_ordinary_talk_is_left_alone(text):
    assert redact(text) == text


@given(st.lists(st.sampled_from(SECRETS), min_size=1, max_size=4), st.sampled_from(["\n", " and "]))
def test_secrets_go_whatever_surrounds_them(cases, between):
    redacted = redact(between.join(sentence.format(secret) for sentence, secret in cases))
    assert not [secret for _, secret in cases if secret in redacted]
    assert redact(redacted) == redacted


@given(st.text())
def test_any_text_can_be_redacted_twice(text):
    assert redact(redact(text)) == redact(text)

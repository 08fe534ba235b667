import json
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from engine.articles.article import Article
from engine.articles.files import read_articles
from engine.articles.services import SERVICES
from engine.errors import LikemeError
from tests.voices import SUBJECTS

KEY = "the-secret-key"


class Pages(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(dict(parse_qsl(urlsplit(self.path).query)))
        answer = self.server.answers.pop(0)
        self.send_response(answer if isinstance(answer, int) else 200)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def collect(likeme, monkeypatch):
    """Runs the command against these answers: pages, or the statuses of errors."""
    with HTTPServer(("127.0.0.1", 0), Pages) as server:
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/"
        for name, service in list(SERVICES.items()):
            monkeypatch.setitem(SERVICES, name, replace(service, url=url, pause=0, first_wait=0))
            monkeypatch.setenv(f"LIKEME_{service.setting.upper()}", KEY)

        def run(service, *answers):
            server.answers, server.asked = list(answers), []
            result = likeme("articles", "news.jsonl", "--service", service, "--theme", "a & b")
            assert KEY not in result.output
            return result, server.asked

        yield run
        server.shutdown()


def story(subject):
    return f"The town's new {subject} opened to a very large crowd today."


def gnews(*subjects, total=4):
    articles = [
        {"title": f"New {s} - Post", "description": story(s), "source": {"name": "Post"}}
        for s in subjects
    ]
    return {"totalArticles": total, "articles": articles}


def test_gnews_is_paged_and_a_spent_quota_loses_nothing(collect, tmp_path):
    result, asked = collect("gnews", gnews("park", "pool"), 429, 503, 403)
    assert (result.exit_code, "quota is spent" in result.stderr) == (1, True)
    assert [query["page"] for query in asked] == ["1", "2", "2", "2"]
    assert (asked[0]["q"], asked[0]["apikey"]) == ("a & b", KEY)

    result, _ = collect("gnews", gnews("park", "pool"), gnews("pool", "zoo"))
    assert (result.exit_code, "3 repeated" in result.stdout) == (0, True)
    assert read_articles([tmp_path / "news.jsonl"]) == [
        Article("by Post", story(subject), f"New {subject}") for subject in ("park", "pool", "zoo")
    ]
    assert len(collect("gnews", *[gnews("park", total=900)] * 2)[1]) == 2


def test_the_news_apis_articles_are_cleaned(collect, tmp_path):
    data = [
        {
            "title": "Q&amp;A",
            "description": "",
            "snippet": f"<p>{story('zoo')}</p> Mo... [12 chars]",
        },
        {"title": "Brief", "description": "Too short.", "snippet": None},
    ]
    page = {"meta": {"found": 9}, "data": [item | {"source": "a.example"} for item in data]}
    result, asked = collect("thenewsapi", page, page | {"data": []})
    assert (asked[1]["search"], asked[1]["api_token"], asked[1]["page"]) == ("a & b", KEY, "2")
    assert "1 too short" in result.stdout
    assert read_articles([tmp_path / "news.jsonl"]) == [("by a.example", story("zoo"), "Q&A")]


@pytest.mark.parametrize(
    ("answers", "advice"),
    [
        ([401], "LIKEME_THENEWSAPI_KEY"),
        ([402], "quota is spent"),
        ([400], "cannot read that theme"),
        ([429] * 4, "busy or down"),
        (["a page"], "form that likeme does not know"),
    ],
)
def test_a_refusal_names_its_remedy(collect, answers, advice):
    result, asked = collect("thenewsapi", *answers)
    assert (result.exit_code, advice in result.stderr, len(asked)) == (1, True, len(answers))


def test_both_forms_of_file_are_read_and_a_bad_one_is_explained(tmp_path):
    rows = [
        {"headline": "Big Win", "short_description": "They won.", "authors": "Jo", "category": "X"},
        {"headline": "No Text", "short_description": "", "authors": ""},
        {"title": "Again", "text": "They won!"},
        {"member": "ana", "text": "No title."},
        {"title": "Lost", "text": "They lost."},
    ]
    path = tmp_path / "articles.json"
    path.write_text("\n".join(map(json.dumps, rows)))
    assert read_articles([path]) == [
        ("by Jo", "They won.", "Big Win"),
        ("by anyone", "They lost.", "Lost"),
    ]
    for content, problem in (
        ('{"title": "a"}', 'line 1: "text" is missing'),
        ("{}", "no line has"),
    ):
        path.write_text(content)
        with pytest.raises(LikemeError, match=problem):
            read_articles([path])


def test_the_split_depends_on_a_titles_words_alone():
    titles = [f"{one} {other}" for one in SUBJECTS for other in SUBJECTS]
    splits = [Article("a", "text", title).split for title in titles]
    assert splits == [Article("b", "other", f"{title.upper()}!").split for title in titles]
    assert splits.count("train") / len(splits) == pytest.approx(0.7, abs=0.05)
    assert set(splits) == {"train", "validation", "test"}

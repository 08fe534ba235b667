import pytest
from streamlit.testing.v1 import AppTest

from admin.app import VIEWS
from cli.demo import GUILD, load_demo_server
from engine.jobs.process import do
from engine.store.jobs import Jobs


def script(engine, view):
    from admin.app import show

    show(engine, view)


class Page(AppTest):
    def press(self, label, key=None):
        found = [b for b in self.button if b.label == label and key in (None, b.key)]
        found[0].click().run()
        assert not self.exception
        return self

    def choose(self, kind, label, value):
        next(widget for widget in self.get(kind) if widget.label == label).set_value(value)
        return self

    @property
    def words(self):
        """All that is shown, but for charts."""
        kinds = ("markdown", "caption", "text", "html", "code")
        shown = [element.value for kind in kinds for element in self.get(kind)]
        shown += [f"{metric.label}: {metric.value}" for metric in self.metric]
        shown += [card.caption_text or "" for card in self.card]
        return "\n".join([*shown, *(frame.value.to_csv() for frame in self.dataframe)])


@pytest.fixture
def open_page(engine):
    def open_page(name):
        page = AppTest.from_function(script, args=(engine, VIEWS[name]), default_timeout=600)
        page.__class__ = Page
        assert not page.run().exception
        return page

    return open_page


@pytest.fixture
def demo(engine):
    load_demo_server(engine)
    return GUILD


@pytest.fixture
def do_jobs(engine):
    """What the worker's child does, without a process for each job."""

    def do_jobs():
        jobs = Jobs(engine.store)
        waiting = [job.id for job in jobs.open()]
        for number in waiting:
            assert jobs.start(number, at_once=1)
            do(engine, number)
        return [jobs.get(number) for number in waiting]

    return do_jobs

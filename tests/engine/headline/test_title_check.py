import pytest

from engine.headline.check import TitleCheck
from engine.headline.post import read_post

MOVED = "Book club has moved from Monday to Friday. Ana has 3 tickets left, at $40 for the pair."
UPLOAD = "I can't upload a picture on Android. Safari works without problems."
CALLED_OFF = "Sadly we have to cancel Saturday's hike because of the storm. We go on Sunday."


@pytest.mark.parametrize(
    ("post", "title", "fault"),
    [
        (MOVED, "Book club moved to Friday", None),
        (MOVED, "Selling three tickets", None),
        (MOVED, "Book club moved to Monday", "misplaces a number or a day"),
        (MOVED, "Book club moved to Sunday", "adds a name or a claim"),
        (MOVED, "Ben has 3 tickets", "adds a name or a claim"),
        (MOVED, "Ana has 4 tickets", "adds a number"),
        (MOVED, "Tickets at $3", "misplaces a number or a day"),
        (MOVED, "Book club 40", "misplaces a number or a day"),
        (MOVED, "Book club has not moved", "reverses the text"),
        (MOVED, "Book club moved to", "is not a whole phrase"),
        (MOVED, "Book club @everyone", "adds a link, mention or emoji"),
        (MOVED, "Any advice?", "names nothing of the text"),
        (MOVED, "Book club " * 11, "is too long for a thread's name"),
        (UPLOAD, "Can't upload a picture", None),
        (UPLOAD, "Picture upload not working on Android", None),
        (UPLOAD, "How do I upload a picture?", None),
        (UPLOAD, "Uploaded a picture on Android", "reverses the text"),
        (UPLOAD, "Can't upload in Safari", "blames what the text says is fine"),
        (UPLOAD, "Android doesn't uploading", "is not a whole phrase"),
        (CALLED_OFF, "Saturday's hike cancelled", None),
        (CALLED_OFF, "Hike on Saturday", "reverses the text"),
        (CALLED_OFF, "Hike cancelled on Sunday", "reverses the text"),
        ("The race is not cancelled.", "Race cancelled", "reverses the text"),
        ("Please stop pinging the devs.", "Pinging the devs", "reverses the text"),
        ("Please stop pinging the devs.", "Stopping the devs", "reverses the text"),
        ("The bot stopped responding.", "Bot not responding", None),
        ("The shop opens early.", "Shop opens late", "adds a name or a claim"),
    ],
)
def test_a_title_may_say_only_what_its_post_does(post, title, fault):
    assert TitleCheck(read_post(post)).fault(title) == fault

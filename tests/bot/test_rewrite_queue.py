import asyncio
import threading
from types import SimpleNamespace

import pytest

from bot import rewrite_queue
from engine.rewrite.request import Request, Rewrite


@pytest.mark.parametrize(("patience", "waits"), [(300, True), (0, False)])
async def test_background_work_gives_way_to_a_rewrite_but_not_for_ever(
    monkeypatch, patience, waits
):
    monkeypatch.setattr(rewrite_queue, "GIVE_WAY_SECONDS", patience)
    finish = threading.Event()
    rewriter = SimpleNamespace(restyle_many=lambda _: finish.wait() and [Rewrite("hi")])
    queue = rewrite_queue.RewriteQueue(SimpleNamespace(rewriter=rewriter))
    asked = asyncio.create_task(queue.restyle(Request("g", "ana", "Hello.")))
    background = asyncio.create_task(queue.give_way())
    for _ in range(20):
        await asyncio.sleep(0)
    waited = not background.done()
    finish.set()
    await asyncio.gather(asked, background)
    assert waited == waits

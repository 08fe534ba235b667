from engine.store import Store
from engine.store.avoided import AvoidedWords
from engine.store.drafts import Drafts
from engine.store.feedback import Feedback
from engine.store.messages import Messages
from engine.store.outputs import Outputs
from engine.store.pauses import Pauses
from engine.store.readings import Readings
from engine.store.servers import Servers


class Records:
    """The store, with the kinds of record that only the bot writes."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.avoided = AvoidedWords(store)
        self.drafts = Drafts(store)
        self.feedback = Feedback(store)
        self.messages = Messages(store)
        self.outputs = Outputs(store)
        self.pauses = Pauses(store)
        self.readings = Readings(store)
        self.servers = Servers(store)

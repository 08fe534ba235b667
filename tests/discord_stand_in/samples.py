"""Model-written texts for the bot's tests and its benchmark."""

DRAFT = "Hello everyone. I do not think that I will be able to attend the meeting at 7:30."
CHAT = [
    "lol yeah i'm down for that",
    "idk man it's kinda late",
    "ok so who's bringing snacks",
    "nah i don't think that works tbh",
    "gonna be like ten mins late sry",
    "that boss fight was so dumb lol",
    "can't make it tonight, maybe tmrw",
    "wait what did i miss",
    "yeah that's fine by me",
    "i'll check when i'm home",
    "pls don't start without me",
    "tbh i didn't even notice",
]


def chatter(count: int) -> list[str]:
    """Lines that all differ."""
    return [f"{CHAT[number % len(CHAT)]} {number}" for number in range(count)]

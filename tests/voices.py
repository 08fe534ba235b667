"""Model-written members for tests, and a way to give them to an engine."""

from engine.store import FILES, Giver, NewText, Origin

SUBJECTS = (
    "raid map patch quest boss lobby stream playlist movie lecture train pizza printer "
    "garden ticket laptop puzzle parcel concert bakery harbor ladder window violin"
).split()


def messages(*patterns):
    return [pattern.format(subject) for subject in SUBJECTS for pattern in patterns]


LOWER = messages("idk if u saw the {} but im gonna look tmrw", "can u check the {} pls lol")
CHEERY = messages("The {} was great! :)", "Oh nice, I love the {} 😂", "That {} is gone :(")


def teach(engine, member, texts, guild="g"):
    engine.store.members.join(guild, member, [FILES], Giver.OPERATOR)
    engine.store.texts.add(guild, [NewText(member, text, Origin.OWN) for text in texts], FILES)

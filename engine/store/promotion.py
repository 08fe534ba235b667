"""Bringing back a model that passed the gate and was then set aside."""

from engine.errors import LikemeError
from engine.store.files import files_lock
from engine.store.registry import Registry, TunedModel
from engine.store.store import Store


def can_promote(model: TunedModel) -> bool:
    """Never a rejected one: weights serve only if they beat the live ones."""
    return model.state in ("previous", "replaced", "rolled back") and model.folder.exists()


def promote(store: Store, guild: str, number: int) -> None:
    # Under the lock, so that a job's pruning cannot take its files meanwhile.
    with files_lock(store.home), store.transaction() as db:
        found = [m for m in Registry(store).of(guild) if m.id == number and can_promote(m)]
        if not found:
            raise LikemeError(
                f"Model {number} cannot be promoted: it is live already, was rejected, or its "
                "files are gone. Start a fine-tune to make a new one."
            )
        db.execute(
            """UPDATE models SET state = CASE state WHEN 'live' THEN 'previous' ELSE 'replaced' END
               WHERE guild = ? AND task = ? AND state IN ('live', 'previous')""",
            (guild, found[0].task),
        )
        db.execute("UPDATE models SET state = 'live' WHERE id = ?", (number,))

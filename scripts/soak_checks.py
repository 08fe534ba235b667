"""What must hold at the end of a soak. Each check says what it found, passed or not."""

from collections import Counter
from contextlib import suppress
from statistics import mean

from engine.store import Store
from engine.store.jobs import Jobs
from scripts.benchmark.samples import FIRST_MEMBER
from tests.discord_stand_in.deployment import PARTS, Deployment
from tests.discord_stand_in.server import until
from tests.discord_stand_in.traffic import Traffic

CATCH_UP_SECONDS = 60
MOST_GROWTH = 0.05

Check = tuple[bool, str]


def answers(traffic: Traffic) -> Check:
    asked = [one for one in traffic.requests if not one.cut_off]
    times = [one.seconds for one in asked if one.seconds is not None]
    return len(times) == len(asked), (
        f"{len(times)} of {len(asked)} requests were answered while the bot was up; "
        f"the slowest took {max(times, default=0):.1f} s."
    )


async def cut_off_requests(traffic: Traffic) -> Check:
    owed = [one for one in traffic.requests if one.cut_off and one.interaction.responded]
    recovered = sum([await traffic.is_recovered(one) for one in owed])
    return recovered == len(owed), (
        f"{recovered} of {len(owed)} acknowledged requests that a kill cut off were answered later."
    )


async def messages(traffic: Traffic, store: Store, guild: str) -> Check:
    def differences() -> int:
        stored = (store.texts.recent(guild, str(member)) for member in traffic.members)
        ours = {(text.message_id, text.text) for texts in stored for text in texts}
        return len(ours ^ {(str(one.id), one.content) for one in traffic.on_discord()})

    with suppress(TimeoutError):
        await until(lambda: not differences(), CATCH_UP_SECONDS)
    count = differences()
    return not count, f"After {_listed(traffic.events)}, {count} texts differ from Discord's."


def imports(store: Store, guild: str, authors: int, of_each: int) -> Check:
    forgotten, *others = (store.texts.count(guild, str(FIRST_MEMBER + n)) for n in range(authors))
    return forgotten == 0 and set(others) == {of_each}, (
        f"Of {of_each} imported texts each, a forgotten author has {forgotten}, the rest {others}."
    )


def training(store: Store) -> Check:
    (job,) = Jobs(store).latest(1)
    return job.state == "done", f"The training job is {job.state}, after {job.deaths} deaths."


def database(store: Store) -> Check:
    [(integrity,), *_] = store.query("PRAGMA integrity_check")
    return integrity == "ok", f"SQLite's integrity check says: {integrity}."


def pages(visits: list[list[str]]) -> Check:
    broken = Counter(page for visit in visits for page in visit)
    finding = f"Broken pages in {len(visits)} tours of the admin: {_listed(broken) or 'none'}."
    return not broken, finding


def logs(deployment: Deployment) -> Check:
    lines = deployment.log().splitlines()
    faults = [line for line in lines if "ERROR" in line or "Traceback" in line]
    return not faults, " ".join([f"The logs have {len(faults)} errors.", *faults[:3]])


def restarts(deployment: Deployment) -> Check:
    """No part may end but by a kill, and each must run again."""
    ended, running = deployment.log().count("Restarting in"), deployment.processes()
    return ended == sum(map(deployment.kills.count, PARTS)) and set(running) == set(PARTS), (
        f"Kills: {_listed(Counter(deployment.kills))}. "
        f"The supervisor restarted {ended} parts, and {len(running)} processes run."
    )


def memory(part: str, readings: list[int]) -> Check:
    quarter = len(readings) // 4  # the first is for warming up
    early, late = mean(readings[quarter : 2 * quarter]), mean(readings[-quarter:])
    return late <= early * (1 + MOST_GROWTH), (
        f"The memory of `likeme {part}` went from {early / 1e6:.0f} to {late / 1e6:.0f} MB."
    )


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.most_common())

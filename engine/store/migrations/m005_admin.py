"""What the admin shows and starts: requests, evaluations, uploads, curves and paused nights."""

from sqlite_utils import Database

OF_GUILD = "guild TEXT NOT NULL REFERENCES guilds(id) ON DELETE CASCADE"
OF_JOB = "job_id INTEGER NOT NULL REFERENCES jobs(id) ON DELETE CASCADE"
# Nobody knows whose words a file holds until it is read, and an import's notes may name anyone.
DROP_IMPORTS = """BEGIN
    DELETE FROM uploads WHERE job_id IN (SELECT id FROM jobs WHERE guild = new.guild);
    DELETE FROM import_notes WHERE job_id IN (SELECT id FROM jobs WHERE guild = new.guild);
END"""

STATEMENTS = (
    f"""CREATE TABLE requests (
        {OF_GUILD},
        at REAL NOT NULL,
        task TEXT NOT NULL,
        method TEXT NOT NULL,
        seconds REAL NOT NULL,
        retry INTEGER NOT NULL,
        failed INTEGER NOT NULL
    )""",
    "CREATE INDEX requests_by_guild ON requests (guild, at)",
    f"""CREATE TABLE evaluations (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        {OF_GUILD},
        kind TEXT NOT NULL,
        created_at REAL NOT NULL,
        findings TEXT NOT NULL  -- counts and scores
    )""",
    "CREATE INDEX evaluations_by_guild ON evaluations (guild)",
    """CREATE TABLE evaluation_samples (
        evaluation_id INTEGER NOT NULL REFERENCES evaluations(id) ON DELETE CASCADE,
        text_id INTEGER NOT NULL REFERENCES texts(id) ON DELETE CASCADE,
        outputs BLOB NOT NULL,
        PRIMARY KEY (evaluation_id, text_id)
    )""",
    "CREATE INDEX evaluation_samples_by_text ON evaluation_samples (text_id)",
    f"""CREATE TABLE uploads (
        id INTEGER PRIMARY KEY,
        {OF_JOB},
        name BLOB NOT NULL,
        piece BLOB NOT NULL
    )""",
    "CREATE INDEX uploads_by_job ON uploads (job_id)",
    f"CREATE TABLE import_notes ({OF_JOB} PRIMARY KEY, notes BLOB NOT NULL)",
    """CREATE TRIGGER uploads_go_when_their_job_ends AFTER UPDATE OF ended_at ON jobs
       BEGIN DELETE FROM uploads WHERE job_id = new.id; END""",
    f"CREATE TRIGGER imports_go_at_a_forget AFTER INSERT ON forgotten {DROP_IMPORTS}",
    f"CREATE TRIGGER imports_go_at_another_forget AFTER UPDATE ON forgotten {DROP_IMPORTS}",
    f"CREATE TABLE job_points ({OF_JOB}, progress REAL NOT NULL, loss REAL NOT NULL)",
    "CREATE INDEX job_points_by_job ON job_points (job_id)",
    # A job that starts again draws over the part of its curve that was lost.
    """CREATE TRIGGER job_points_follow_the_loss AFTER UPDATE OF loss ON jobs
       WHEN new.loss IS NOT NULL BEGIN
        DELETE FROM job_points WHERE job_id = new.id AND progress >= new.progress;
        INSERT INTO job_points VALUES (new.id, new.progress, new.loss);
    END""",
    f"CREATE TABLE paused_nights ({OF_GUILD} PRIMARY KEY)",
)


def apply(db: Database) -> None:
    for statement in STATEMENTS:
        db.execute(statement)

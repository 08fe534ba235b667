from pathlib import Path
from tempfile import gettempdir
from urllib.parse import quote

from engine.errors import LikemeError
from engine.store import migrations
from engine.store.database import Database
from engine.store.erasure import Erasure
from engine.store.guilds import Guilds
from engine.store.members import Members
from engine.store.texts import Texts
from engine.store.vectors import Vectors

DATABASE_NAME = "likeme.db"
MODELS_NAME = "models"


class Store(Database):
    """The data folder. Opening it makes the key and the database, or brings them up to date."""

    def __init__(self, home: Path, key_file: Path) -> None:
        super().__init__(home / DATABASE_NAME)
        self.home = home
        try:
            home.mkdir(parents=True, exist_ok=True, mode=0o700)
            self.cipher = migrations.prepare(self, key_file)
        except OSError as error:
            raise LikemeError(
                f"The data folder or its key cannot be used ({error}). Fix that, or point "
                "LIKEME_HOME and LIKEME_KEY_FILE somewhere else."
            ) from error
        self.guilds = Guilds(self)
        self.members = Members(self)
        self.texts = Texts(self)
        self.vectors = Vectors(self)
        self.erasure = Erasure(self)
        self.erasure.resume()

    def models_folder(self, guild: str) -> Path:
        """Where a server's tuned weights live. A corpus may have any name, even `..`."""
        if not guild:
            raise LikemeError("The server's name is empty. Give its id, or a name for a corpus.")
        return self.home / MODELS_NAME / quote(guild, safe="").replace(".", "%2E")

    def scratch_folder(self, guild: str, job: int | str) -> Path:
        """Where a job may unpack files in the clear. Its end deletes them, as does forgetting."""
        name = self.cipher.digest("scratch", str(self.home), guild).hex()
        return Path(gettempdir(), f"likeme-{name}-{job}")

"""A backup is a ZIP of the database, still encrypted, and the tuned weights. It has no key."""

import shutil
import zipfile
from pathlib import Path

from engine.errors import LikemeError
from engine.store.files import files_lock, write_whole
from engine.store.store import DATABASE_NAME, MODELS_NAME, Store


def back_up(store: Store, target: Path) -> None:
    """Write one consistent state, while other processes go on writing."""
    if target.resolve().is_relative_to(store.home.resolve()):
        raise LikemeError(
            f"{target} is inside the data folder, where it would be lost with the data and "
            "would keep members who are later forgotten. Choose a place outside it."
        )
    if target.exists():
        raise LikemeError(f"{target} already exists. Choose another name, or delete it first.")
    snapshot = target.with_name(target.name + ".snapshot")
    try:
        with files_lock(store.home), write_whole(target) as partial:
            snapshot.unlink(missing_ok=True)
            snapshot.touch(mode=0o600)
            store.query("VACUUM INTO ?", (str(snapshot),))
            # Ciphertexts and weights do not compress.
            with zipfile.ZipFile(partial, "w", strict_timestamps=False) as archive:
                archive.write(snapshot, DATABASE_NAME)
                for path in sorted((store.home / MODELS_NAME).rglob("*")):
                    archive.write(path, path.relative_to(store.home))
    except (OSError, LikemeError) as error:
        raise LikemeError(
            f"No backup was made: {error.__cause__ or error}. Check that the folder of {target} "
            "exists, can be written, and has room for twice the size of the data folder."
        ) from error
    finally:
        snapshot.unlink(missing_ok=True)


def unpack(backup: Path, folder: Path) -> None:
    """Make `folder` a data folder with the backup's contents."""
    shutil.rmtree(folder, ignore_errors=True)
    try:
        with zipfile.ZipFile(backup) as archive:
            weights = [name for name in archive.namelist() if name.startswith(f"{MODELS_NAME}/")]
            archive.extractall(folder, [DATABASE_NAME, *weights])
    except (zipfile.BadZipFile, KeyError, EOFError) as error:
        raise LikemeError(
            f"{backup} is damaged, or was not made by `likeme backup`. Copy it again, or use "
            "another backup. Nothing was changed."
        ) from error

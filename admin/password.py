"""The admin's password, stored hashed, and the passes that it earns."""

import hashlib
import hmac
import math
import secrets
import time

from engine.store import Store
from engine.store.files import write_whole

PASS_SECONDS = 12 * 3600
FREE_FAILURES = 2
LONGEST_WAIT_SECONDS = 60


def _hash(password: str, salt: str) -> str:
    digest = hashlib.scrypt(password.encode(), salt=salt.encode(), n=2**14, r=8, p=1)
    return f"scrypt${salt}${digest.hex()}"


class Password:
    """Reads its file each time, so that a reset from another process counts at once."""

    def __init__(self, store: Store) -> None:
        self._file, self._cipher = store.home / "admin-password", store.cipher
        self._failures, self._next_try = 0, 0.0

    def is_set(self) -> bool:
        return self._stored().count("$") == 2

    def reset(self) -> str:
        password = "-".join(secrets.token_hex(3) for _ in range(4))
        with write_whole(self._file) as partial:
            partial.write_text(_hash(password, secrets.token_hex(16)), "ascii")
        return password

    def seconds_to_wait(self) -> int:
        return max(0, math.ceil(self._next_try - time.monotonic()))

    def check(self, attempt: str) -> bool:
        """While there is a wait even the right one fails, or guessing would not be slowed."""
        if self.seconds_to_wait() or not self.is_set():
            return False
        stored = self._stored()
        right = hmac.compare_digest(_hash(attempt.strip(), stored.split("$")[1]), stored)
        self._failures = 0 if right else self._failures + 1
        if self._failures > FREE_FAILURES:
            wait = min(2 ** (self._failures - FREE_FAILURES), LONGEST_WAIT_SECONDS)
            self._next_try = time.monotonic() + wait
        return right

    def new_pass(self) -> str:
        return self._signed(str(int(time.time()) + PASS_SECONDS))

    def accepts(self, given: str) -> bool:
        """A pass outlives a restart, but neither its time nor its password."""
        expiry = given.partition(".")[0]
        genuine = hmac.compare_digest(given.encode(), self._signed(expiry).encode())
        return genuine and self.is_set() and int(expiry) > time.time()

    def _signed(self, expiry: str) -> str:
        return f"{expiry}.{self._cipher.digest('admin', self._stored(), expiry).hex()}"

    def _stored(self) -> str:
        try:
            return self._file.read_text("ascii")
        except OSError, UnicodeDecodeError:
            return ""

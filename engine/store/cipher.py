"""Encryption and keyed hashes, under one key that is kept outside the data folder."""

import hashlib
import os
from pathlib import Path

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from engine.errors import LikemeError
from engine.store.files import write_whole

KEY_BYTES = 32
KEY_ID_BYTES = 4
NONCE_BYTES = 12
DIGEST_BYTES = 16


class Cipher:
    """A ciphertext is the key's id, a random nonce, and AES-256-GCM's output."""

    def __init__(self, key: bytes) -> None:
        def derive(use: bytes) -> bytes:
            return hashlib.blake2b(use, key=key, digest_size=KEY_BYTES).digest()

        self.key_id = derive(b"id")[:KEY_ID_BYTES]
        self._aes = AESGCM(derive(b"encryption"))
        self._hash = hashlib.blake2b(key=derive(b"digest"), digest_size=DIGEST_BYTES)

    def seal(self, plain: bytes) -> bytes:
        nonce = os.urandom(NONCE_BYTES)
        return self.key_id + nonce + self._aes.encrypt(nonce, plain, None)

    def unseal(self, sealed: bytes) -> bytes:
        start = KEY_ID_BYTES + NONCE_BYTES
        try:
            return self._aes.decrypt(sealed[KEY_ID_BYTES:start], sealed[start:], None)
        except InvalidTag:
            raise LikemeError(
                f"A record written under key {sealed[:KEY_ID_BYTES].hex()} cannot be read with "
                f"key {self.key_id.hex()}. The database is damaged: run `likeme restore`."
            ) from None

    def encrypt(self, text: str) -> bytes:
        return self.seal(text.encode())

    def decrypt(self, sealed: bytes) -> str:
        return self.unseal(sealed).decode()

    def digest(self, *parts: str) -> bytes:
        digest = self._hash.copy()
        digest.update("\0".join(parts).encode())
        return digest.digest()


def load_cipher(key_file: Path, key_id: bytes | None) -> Cipher:
    """Read the key whose id is `key_id`. Only data that has no key yet may get a new one."""
    if not key_file.exists():
        if key_id is not None:
            raise LikemeError(
                f"The data is encrypted, and its key is not at {key_file}. Put the key file "
                "there, or set LIKEME_KEY_FILE to where it is. Nothing was changed."
            )
        _create_key(key_file)
    try:
        key = bytes.fromhex(key_file.read_text(encoding="utf-8-sig"))
    except ValueError:
        key = b""
    if len(key) != KEY_BYTES:
        raise LikemeError(
            f"{key_file} is not a likeme key ({2 * KEY_BYTES} hexadecimal digits). Put your copy "
            "of the key there, or set LIKEME_KEY_FILE to where it is. Nothing was changed."
        )
    cipher = Cipher(key)
    if key_id is not None and key_id != cipher.key_id:
        raise LikemeError(
            f"The data is encrypted with key {key_id.hex()}, but {key_file} holds another key "
            f"({cipher.key_id.hex()}). Set LIKEME_KEY_FILE to the right one. Nothing was changed."
        )
    return cipher


def _create_key(key_file: Path) -> None:
    from filelock import FileLock

    key_file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    # Several data folders may share one key, so their own locks do not keep them apart.
    with FileLock(f"{key_file}.lock"):
        if not key_file.exists():
            with write_whole(key_file) as partial:
                partial.write_text(os.urandom(KEY_BYTES).hex() + "\n", encoding="ascii")

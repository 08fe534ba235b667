"""Where the admin listens, and how to reach it."""

import ipaddress
import socket
from dataclasses import dataclass

from engine.errors import LikemeError

LOOPBACK_NAMES = {"localhost", "127.0.0.1", "::1"}
EVERY_INTERFACE = {"0.0.0.0", "::"}


@dataclass(frozen=True)
class Address:
    host: str
    port: int

    @property
    def is_loopback(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    def answers_to(self, name: str | None) -> bool:
        """A page elsewhere can point a name of its own at loopback, to get past the browser."""
        return not self.is_loopback or name in {self.host, *LOOPBACK_NAMES}

    def require_free(self) -> None:
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            socket.create_server((self.host, self.port), family=family).close()
        except (OSError, TypeError) as error:
            raise LikemeError(
                f"The admin cannot listen on port {self.port} of {self.host}: {error}. Stop what "
                "uses that port, or set LIKEME_ADMIN_PORT or LIKEME_ADMIN_ADDRESS to another."
            ) from error

    def directions(self) -> str:
        host = "localhost" if self.host in EVERY_INTERFACE else self.host
        place = f"[{host}]:{self.port}" if ":" in host else f"{host}:{self.port}"
        lines = [
            f"The admin is at http://{place}",
            f"From another machine, run `ssh -N -L {self.port}:{place} you@this-machine` there, "
            f"and open http://localhost:{self.port}",
        ]
        if not self.is_loopback:
            lines.append(
                f"Warning: it listens on {self.host} without TLS, so the password and members' "
                "texts can be read on that network. Prefer SSH, or put an HTTPS proxy before it."
            )
        return "\n".join(lines)

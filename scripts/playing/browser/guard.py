"""Who may talk to the server, and what its pages may do."""

import hashlib
import ipaddress
import secrets
import socket
from urllib.parse import urlsplit

from flask import Request, Response, abort

from florentine.envs import FlorentineError

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Guard:
    """The checks on every request to a server that listens on `host`."""

    def __init__(self, host: str = "127.0.0.1") -> None:
        self.host = host.strip().strip("[]").lower()
        if not self.host:
            raise FlorentineError("the host must be a name or an address, such as 127.0.0.1")
        self.token = "" if _is_loopback(self.host) else secrets.token_urlsafe(24)
        # Servers on one machine share their cookies, so each needs a name of its own.
        self._cookie = f"florentine-{hashlib.sha256(self.token.encode()).hexdigest()[:8]}"

    def address(self, port: int | str) -> str:
        """What to open in a browser."""
        host = socket.gethostname() if self.host in ("0.0.0.0", "::", "*") else self.host
        return f"http://{f'[{host}]' if ':' in host else host}:{port}/" + f"?token={self.token}" * bool(self.token)

    def check(self, request: Request) -> None:
        host = request.headers.get("Host", "").lower()
        if not self._is_own_name(host):
            abort(403, "this server does not answer to that host name; open the address that it printed")
        if request.path != "/" or request.headers.get("Sec-Fetch-Dest", "document") != "document":
            # Any site may link to the first page, which holds no data.
            referrer = request.headers.get("Referer", f"http://{host}/").lower()
            site = request.headers.get("Sec-Fetch-Site", "none")
            if site not in ("same-origin", "none") or not referrer.startswith(f"http://{host}/"):
                abort(403, "this server takes no requests from other sites")
        if request.headers.get("Origin", f"http://{host}").lower() != f"http://{host}":
            abort(403, "this server takes no requests from other sites")
        if self.token and not any(map(self._is_token, (request.args.get("token"), request.cookies.get(self._cookie)))):
            abort(403, "this server needs its token; open the whole address that it printed when it started")

    def finish(self, request: Request, response: Response) -> Response:
        response.headers.update(HEADERS)
        if self.token and self._is_token(request.args.get("token")):
            response.set_cookie(self._cookie, self.token, httponly=True, samesite="Strict")
        return response

    def _is_token(self, given: str | None) -> bool:
        return secrets.compare_digest((given or "").encode(errors="replace"), self.token.encode())

    def _is_own_name(self, host: str) -> bool:
        """Another site can point its own name at this machine, but cannot pose as a bare address."""
        try:
            parts = urlsplit(f"//{host}")
            name, _ = parts.hostname or "", parts.port
        except ValueError:
            return False
        if parts.netloc != host or "@" in host:
            return False
        if not self.token:
            return _is_loopback(name)
        return name in ("localhost", self.host, socket.gethostname().lower()) or _address(name) is not None


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def _is_loopback(name: str) -> bool:
    return name == "localhost" or ((address := _address(name)) is not None and address.is_loopback)

"""Who may talk to the server, and what its pages may do."""

import hashlib
import ipaddress
import secrets
import socket
from urllib.parse import SplitResult, unquote, urlsplit

from flask import Request, Response, abort

from florentine.envs import FlorentineError
from florentine.envs.util.checks import quote

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
PROXY = "Behind a proxy, start it with --public-url and the address that the browser shows"
USUAL_PORTS = {"http": 80, "https": 443}


class Guard:
    """The checks on every request. scripts/commands/serve.py says who is let in.

    Args:
        host: Where the server listens.
        public_url: Where a proxy shows it. A proxy lets others reach even a loopback address, so this brings a token.

    Attributes:
        token: What every request must show, or nothing if none is needed.

    Raises:
        FlorentineError: The host is empty, or the public address is not a plain HTTP or HTTPS one.
    """

    def __init__(self, host: str = "127.0.0.1", public_url: str | None = None) -> None:
        self.host = host.strip().strip("[]").lower()
        if not self.host:
            raise FlorentineError("the host must be a name or an address, such as 127.0.0.1")
        self.public = None if public_url is None else _read_public_url(public_url)
        self.token = "" if _is_loopback(self.host) and not self.public else secrets.token_urlsafe(24)
        # Servers on one machine share their cookies, so each needs a name of its own.
        self._cookie = f"florentine-{hashlib.sha256(self.token.encode()).hexdigest()[:8]}"

    @property
    def prefix(self) -> str:
        """The path that a proxy may leave in front of ours."""
        return unquote(self.public.path).rstrip("/") if self.public else ""

    def address(self, port: int | str) -> str:
        """Return what to open in a browser, with the token, if the server listens on this port."""
        host = socket.gethostname() if self.host in ("0.0.0.0", "::", "*") else self.host
        page = self.public.geturl() if self.public else f"http://{f'[{host}]' if ':' in host else host}:{port}/"
        return f"{page}?token={self.token}" if self.token else page

    def check(self, request: Request) -> None:
        """Let a request in, or refuse it.

        Raises:
            werkzeug.exceptions.Forbidden: It is for another host's name, comes from another site, or lacks the token.
        """
        host = request.headers.get("Host", "").lower()
        if not self._is_own_name(host):
            abort(403, f"this server does not answer to that host name; open the address that it printed. {PROXY}")
        origins = self._origins(host)
        if request.path != "/" or request.headers.get("Sec-Fetch-Dest", "document") != "document":
            # Any site may link to the first page, which holds no data.
            referrer = request.headers.get("Referer", f"{origins[0]}/").lower()
            is_own = any(referrer.startswith(f"{origin}/") for origin in origins)
            if request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none") or not is_own:
                abort(403, f"this server takes no requests from other sites. {PROXY}")
        if request.headers.get("Origin", origins[0]).lower() not in origins:
            abort(403, f"this server takes no requests from other sites. {PROXY}")
        if self.token and not any(map(self._is_token, (request.args.get("token"), request.cookies.get(self._cookie)))):
            abort(403, "this server needs its token; open the whole address that it printed when it started")

    def finish(self, request: Request, response: Response) -> Response:
        """Return the response with `HEADERS`, and a cookie that keeps the token if the request's address held it."""
        response.headers.update(HEADERS)
        if self.token and self._is_token(request.args.get("token")):
            # With no path, a browser sends the cookie only under the page's own, and not to the proxy's other users.
            path, is_secure = (None, self.public.scheme == "https") if self.public else ("/", False)
            response.set_cookie(self._cookie, self.token, path=path, secure=is_secure, httponly=True, samesite="Strict")
        return response

    def _origins(self, host: str) -> list[str]:
        """Where the page may have been opened. A proxy passes on either its own host name or ours."""
        if self.public is None:
            return [f"http://{host}"]
        public = f"{self.public.scheme}://{self.public.netloc}"
        return [public] if host == self.public.netloc else [public, f"http://{host}"]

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
        if self.public and name == self.public.hostname:
            return True
        if _is_loopback(self.host):
            return _is_loopback(name)
        return name in ("localhost", self.host, socket.gethostname().lower()) or _address(name) is not None


def _read_public_url(text: str) -> SplitResult:
    """The address as a browser spells it, with a slash at its end."""
    refusal = FlorentineError(
        f"the public address must be like https://example.org/games/, with no query or password, not {quote(text)}"
    )
    try:
        url = urlsplit(text.strip())
        port = url.port
    except ValueError:
        raise refusal from None
    if url.scheme not in USUAL_PORTS or not url.hostname or url.query or "@" in url.netloc:
        raise refusal
    host = url.netloc.rpartition(":")[0] if port == USUAL_PORTS[url.scheme] else url.netloc
    return SplitResult(url.scheme, host.lower(), url.path.rstrip("/") + "/", "", "")


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def _is_loopback(name: str) -> bool:
    return name == "localhost" or ((address := _address(name)) is not None and address.is_loopback)

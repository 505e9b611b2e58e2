"""Who may talk to the server, and what its pages may do."""

import ipaddress
import re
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
        public_url: Where a proxy shows it.

    Attributes:
        token: What every request must show. Even a loopback address is open to all users of a machine.

    Raises:
        FlorentineError: The host is empty, or the public address is not a plain HTTP or HTTPS one.
    """

    def __init__(self, host: str = "127.0.0.1", public_url: str | None = None) -> None:
        self.host = host.strip().strip("[]").lower()
        if not self.host:
            raise FlorentineError("the host must be a name or an address, such as 127.0.0.1")
        self.public = None if public_url is None else _read_public_url(public_url)
        self.token = secrets.token_urlsafe(24)

    @property
    def is_local(self) -> bool:
        """Whether the server listens on a loopback address."""
        return _is_loopback(self.host)

    @property
    def prefix(self) -> str:
        """The path that a proxy may leave in front of ours."""
        return unquote(self.public.path).rstrip("/") if self.public else ""

    def address(self, port: int | str) -> str:
        """Return what to open in a browser, with the token, if the server listens on this port."""
        host = socket.gethostname() if self.host in ("0.0.0.0", "::", "*") else self.host
        page = self.public.geturl() if self.public else f"http://{f'[{host}]' if ':' in host else host}:{port}/"
        return f"{page}?token={self.token}"

    def check(self, request: Request) -> None:
        """Let a request in, or refuse it.

        Raises:
            werkzeug.exceptions.Forbidden: It is for another host's name, comes from another site, or lacks the token.
        """
        host = request.headers.get("Host", "").lower()
        if not self._is_own_name(host):
            abort(403, f"this server does not answer to that host name; open the address that it printed. {PROXY}")
        # Any site may link to the first page, which holds no data.
        is_first_page = request.path == "/" and request.headers.get("Sec-Fetch-Dest", "document") == "document"
        if not is_first_page and not self._is_from_own_page(request, host):
            abort(403, f"this server takes no requests from other sites. {PROXY}")
        if not any(map(self._is_token, (request.args.get("token"), request.cookies.get(_cookie_name(request))))):
            abort(403, "this server needs its token; open the whole address that it printed when it last started")

    def finish(self, request: Request, response: Response) -> Response:
        """Return the response with `HEADERS`, and a cookie that keeps the token if the request's address held it."""
        response.headers.update(HEADERS)
        if self._is_token(request.args.get("token")):
            # With no path, a browser sends the cookie only under the page's own, and not to a proxy's other users.
            is_secure = self.public is not None and self.public.scheme == "https"
            name = _cookie_name(request)
            response.set_cookie(name, self.token, path=None, secure=is_secure, httponly=True, samesite="Lax")
        return response

    def _is_from_own_page(self, request: Request, host: str) -> bool:
        """The browser's own word counts first, since a proxy may rewrite `Origin`, as that of Codespaces does.

        A browser gives that word only to loopback addresses and over HTTPS.
        """
        if site := request.headers.get("Sec-Fetch-Site"):
            return site in ("same-origin", "none")
        pages = tuple(f"{origin}/" for origin in self._origins(host))
        sources = (request.headers[name] for name in ("Origin", "Referer") if name in request.headers)
        return all(f"{source.lower()}/".startswith(pages) for source in sources)

    def _origins(self, host: str) -> list[str]:
        """Where the page may have been opened. A proxy passes on either its own host name or ours."""
        if self.public is None:
            return [f"http://{host}"]
        public = f"{self.public.scheme}://{self.public.netloc}"
        return [public] if host == self.public.netloc else [public, f"http://{host}", f"https://{host}"]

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
        if self.is_local:
            return _is_loopback(name)
        return name in ("localhost", self.host, socket.gethostname().lower()) or _address(name) is not None


def _cookie_name(request: Request) -> str:
    """A browser shares its cookies among a machine's ports, so each server needs a name of its own."""
    return "florentine-" + re.sub(r"[^a-z0-9]", "-", request.headers.get("Host", "").lower())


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

"""HTTP for every provider. aiohttp is imported at the first real call, so a cached run never pays for it."""

import ipaddress
import math
import time
from collections.abc import Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urljoin, urlsplit

from passbar.core import limits
from passbar.core.text import excerpt, parse_json
from passbar.core.version import __version__
from passbar.providers.errors import ProviderError

if TYPE_CHECKING:
    import aiohttp

CONNECT_SECONDS = 30
MOST_REDIRECTS = 5


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes
    charset: str | None
    milliseconds: float

    def text(self) -> str:
        return self.body.decode(self.charset or "utf-8", "replace")

    def retry_after(self) -> float | None:
        """Seconds that the server asked us to wait."""
        from email.utils import parsedate_to_datetime

        for header, scale in (("retry-after-ms", 0.001), ("retry-after", 1)):
            if math.isfinite(seconds := _number(self.headers.get(header, "")) * scale):
                return max(seconds, 0)
        try:
            return max(parsedate_to_datetime(self.headers.get("retry-after", "")).timestamp() - time.time(), 0)
        except ValueError:
            return None

    def complaint(self) -> str:
        """The status, and what an error body says, in any vendor's shape."""
        detail: Any = parse_json(self.body)
        for key in ("error", "message"):
            detail = detail.get(key, detail) if isinstance(detail, dict) else detail
        return f"HTTP {self.status}: {detail if isinstance(detail, str) else self.text()}".strip(": ")


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def origin_of(url: str) -> str:
    """Scheme, host and port, without credentials."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@lru_cache(maxsize=256)
def _proxy_for(url: str) -> str | None:
    # aiohttp's own `trust_env` repeats this look-up in a thread on every call.
    from urllib.request import getproxies, proxy_bypass

    parts = urlsplit(url)
    return None if is_loopback(url) or proxy_bypass(parts.netloc) else getproxies().get(parts.scheme)


class Transport:
    def __init__(self) -> None:
        self._session: aiohttp.ClientSession | None = None

    def open(self) -> "aiohttp.ClientSession":
        if self._session is None:
            import aiohttp

            self._session = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(limit=0),
                # Cookies would carry one case's conversation into the next.
                cookie_jar=aiohttp.DummyCookieJar(),
                timeout=aiohttp.ClientTimeout(sock_connect=CONNECT_SECONDS),
                headers={"User-Agent": f"passbar/{__version__}"},
            )
        return self._session

    async def send(self, method: str, url: str, headers: Mapping[str, str], body: Any, **options: Any) -> Response:
        """Redirects are followed only within the origin: no other address was configured.

        With `as_written`, the address is not normalised, which would break a signature. Other options are aiohttp's.
        """
        for _ in range(MOST_REDIRECTS):
            response = await self._exchange(method, url, headers, body, **options)
            if response.status not in (301, 302, 303, 307, 308) or "location" not in response.headers:
                return response
            moved = urljoin(url, response.headers["location"])
            if origin_of(moved) != origin_of(url):
                raise ProviderError(
                    f"{origin_of(url)} redirects to {origin_of(moved)}. Configure that address instead."
                )
            url = moved
            if response.status < 307:
                method, body = "GET", None
        raise ProviderError(f"{origin_of(url)} redirects in a loop")

    async def _exchange(
        self, method: str, url: str, headers: Mapping[str, str], body: Any, as_written: bool = False, **options: Any
    ) -> Response:
        import aiohttp
        import yarl

        started = time.perf_counter()
        try:
            address = yarl.URL(url, encoded=as_written)
            async with self.open().request(
                method, address, headers=headers, data=body, proxy=_proxy_for(url), allow_redirects=False, **options
            ) as response:
                received = bytearray()
                while chunk := await response.content.readany():
                    received += chunk
                    if len(received) > limits.REPLY_BYTES:
                        raise ProviderError(f"the reply is over the limit of {limits.REPLY_BYTES // limits.MB} MB")
                charset = response.get_encoding() if response.charset else None
                milliseconds = round((time.perf_counter() - started) * 1000, 2)
                return Response(response.status, response.headers, bytes(received), charset, milliseconds)
        except (aiohttp.ClientSSLError, ValueError) as error:
            raise ProviderError(f"could not send to {origin_of(url)}: {error}") from None
        except aiohttp.ClientConnectorError as error:
            raise ProviderError(f"could not connect to {origin_of(url)}: {error.os_error}", "transient") from None
        except aiohttp.ClientError as error:
            reason = excerpt(str(error)) or type(error).__name__
            raise ProviderError(f"the connection to {origin_of(url)} broke: {reason}", "transient") from None

    async def close(self) -> None:
        if self._session:
            await self._session.close()

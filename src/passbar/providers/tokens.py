"""Access tokens that expire: fetched once for all the calls that wait, and kept out of the store."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable
from typing import Any
from urllib.parse import urlencode

from passbar.core.redaction import Secrets
from passbar.core.text import parse_json
from passbar.providers.errors import ProviderError
from passbar.providers.transport import Transport, origin_of

RENEW_EARLY_SECONDS = 60
# A token, and when it expires in seconds since the epoch.
Grant = tuple[str, float]


class Token:
    def __init__(self, fetch: Callable[[], Awaitable[Grant]], secrets: Secrets) -> None:
        self._fetch, self._secrets = fetch, secrets
        self._lock = asyncio.Lock()
        self._value, self._renew_at = "", -math.inf
        self._refusal: ProviderError | None = None
        self.expires_at = math.inf

    async def value(self) -> str:
        async with self._lock:
            # Sending a wrong password again for every case could lock the account.
            if self._refusal:
                raise ProviderError(str(self._refusal), "fatal")
            if time.time() >= self._renew_at:
                try:
                    self._value, self.expires_at = await self._fetch()
                except ProviderError as error:
                    self._refusal = error if error.fault == "fatal" else None
                    raise
                self._secrets.add(self._value)
                self._renew_at = self.expires_at - min(RENEW_EARLY_SECONDS, (self.expires_at - time.time()) / 2)
            return self._value

    def forget(self, rejected: str) -> None:
        if self._value == rejected:
            self._renew_at = -math.inf

    async def bearer(self, url: str, headers: dict[str, str], body: bytes) -> dict[str, str]:
        """A model API's signer."""
        return {"authorization": f"Bearer {await self.value()}"} | headers


async def oauth_grant(transport: Transport, url: str, form: dict[str, str], **options: Any) -> Grant:
    headers = {"content-type": "application/x-www-form-urlencoded", "accept": "application/json"}
    response = await transport.send("POST", url, headers, urlencode(form).encode(), **options)
    if response.status >= 300:
        passing = response.status in (408, 429) or response.status >= 500
        message = f"the token endpoint at {origin_of(url)} refused: {response.complaint()}"
        raise ProviderError(message, "transient" if passing else "fatal", retry_after=response.retry_after())
    grant = parse_json(response.body)
    try:
        return str(grant["access_token"]), time.time() + float(grant.get("expires_in") or math.inf)
    except (KeyError, TypeError, ValueError):
        # The body is not shown: it may hold a token under another name.
        raise ProviderError(f"the token endpoint at {origin_of(url)} gave no access_token", "fatal") from None

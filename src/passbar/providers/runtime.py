"""Everything that producing and scoring need at run time, made once and closed together."""

from pathlib import Path
from typing import Self

from passbar.core.plan import Plan
from passbar.core.redaction import Secrets
from passbar.providers.base import Surroundings
from passbar.providers.client import Cache, Client
from passbar.providers.transport import Transport
from passbar.scripting.host import ScriptHost


class Runtime:
    """Making one opens no connection and starts no process. Use it within a single event loop."""

    def __init__(self, plan: Plan, cache: Cache | None = None, cores: int | None = None) -> None:
        """`cores` is this process's share of a machine that others run on too."""
        self.folder = Path(plan.folder).absolute()
        self.env = plan.environment()
        self.secrets = Secrets(self.env)
        for secret in plan.secrets:
            self.secrets.add(secret)
        self.scripts = ScriptHost(self.folder, self.env, cores)
        self._transport = Transport()
        self.surroundings = Surroundings(self.folder, self.env, self.secrets, self.scripts, self._transport)
        self.client = Client(self.surroundings, plan.settings, cache)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._transport.close()
        await self.scripts.close()

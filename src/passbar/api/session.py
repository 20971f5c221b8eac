"""The runtime that calls from Python share, so that they are paced together and reuse connections."""

import asyncio
import atexit
import contextlib
import os
from collections.abc import AsyncIterator
from pathlib import Path

from passbar.api.loops import wait_for
from passbar.core.plan import Plan, Settings
from passbar.engine.recorder import Recorder
from passbar.engine.run import open_cache
from passbar.providers.runtime import Runtime
from passbar.store.database import Store

IDLE_SECONDS = 10
# Custom metrics in flight at once. They make their own calls, which nothing else paces.
CUSTOM_METRICS = 20


def environment() -> dict[str, str]:
    """The process's variables, over those of a .env file in the working folder."""
    env = dict(os.environ)
    # The suite loader is slow to import, and most calls have no need of it.
    if Path(".env").is_file():
        from passbar.suite.config_files import suite_environment

        env = suite_environment(Path.cwd())
    # It changes with each test, and would end the session that tests share.
    env.pop("PYTEST_CURRENT_TEST", None)
    return env


def caching(env: dict[str, str]) -> bool:
    return env.get("PROMPTFOO_CACHE_ENABLED", "true").lower() not in ("false", "0")


class Session:
    def __init__(self, env: dict[str, str], settings: Settings) -> None:
        self.store = Store.open()
        self.cache = open_cache(self.store, env)
        self.replies = Recorder(self.store, "", self.cache)
        self.runtime = Runtime(Plan(targets=[], cases=[], settings=settings, env=env), self.replies)
        self.custom_metrics = asyncio.Semaphore(settings.max_concurrency or CUSTOM_METRICS)
        self.users = 0
        self.expiry: asyncio.Task[None] | None = None
        self._saving = asyncio.create_task(self.replies.keep_saving())

    async def close(self) -> None:
        self._saving.cancel()
        await self.runtime.__aexit__()
        self.store.close()


_sessions: dict[object, Session] = {}
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_sessions.clear)


@contextlib.asynccontextmanager
async def session_for(env: dict[str, str], settings: Settings, shared: bool = True) -> AsyncIterator[Session]:
    """Calls with the same variables, folder and settings share a session, until it has been idle for a while."""
    key = (frozenset(env.items()), Path.cwd(), settings) if shared else object()
    if key not in _sessions:
        _sessions[key] = Session(env, settings)
    session = _sessions[key]
    session.users += 1
    if session.expiry:
        session.expiry.cancel()
    try:
        yield session
    finally:
        session.users -= 1
        if not session.users:
            session.replies.save()
            # A halt must not outlast the call: the account may have been topped up before the next one.
            if shared and not session.runtime.client.halted:
                session.expiry = asyncio.create_task(_close(key, IDLE_SECONDS))
            else:
                await _close(key)


async def _close(key: object, after_seconds: float = 0) -> None:
    if after_seconds:
        await asyncio.sleep(after_seconds)
    if session := _sessions.pop(key, None):
        await session.close()


async def _close_all() -> None:
    for key, session in list(_sessions.items()):
        if session.expiry:
            session.expiry.cancel()
        await _close(key)


@atexit.register
def _close_at_exit() -> None:
    if _sessions:
        wait_for(_close_all())

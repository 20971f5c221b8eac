"""AWS credentials and Signature Version 4, both by botocore."""

import asyncio
from functools import partial
from importlib.util import find_spec
from typing import Any

from passbar.core.errors import PassbarError, install_hint
from passbar.core.plan import ProviderSpec
from passbar.providers.addressing import setting
from passbar.providers.base import Surroundings
from passbar.providers.errors import ProviderError

CREDENTIAL_SETTINGS = ("accessKeyId", "secretAccessKey", "sessionToken", "profile")
_KEY_VARIABLES = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN")


class AwsSigner:
    def __init__(self, spec: ProviderSpec, surroundings: Surroundings) -> None:
        self._spec, self._secrets = spec, surroundings.secrets
        find = partial(setting, spec, surroundings)
        self._profile = find("profile", "AWS_PROFILE")
        # botocore reads only the process's variables, and these may come from a .env file. A set is never mixed.
        if spec.config.keys() & CREDENTIAL_SETTINGS:
            self._keys = [spec.config.get(name) for name in CREDENTIAL_SETTINGS[:3]]
        else:
            self._keys = [find("", variable) for variable in _KEY_VARIABLES]
        self._credentials: Any = None
        self._lock = asyncio.Lock()
        self.region = ""

    def require_botocore(self) -> None:
        if not find_spec("botocore"):
            raise PassbarError(
                f"{self._spec.id} needs AWS_BEARER_TOKEN_BEDROCK, or botocore. {install_hint('bedrock')}"
            )

    def region_of_profile(self) -> str | None:
        if not find_spec("botocore"):
            return None
        from botocore.exceptions import BotoCoreError
        from botocore.session import Session

        try:
            region: str | None = Session(profile=self._profile).get_config_variable("region")
        except BotoCoreError as error:
            raise PassbarError(f"{self._spec.id}: {error}") from None
        return region

    def _current_keys(self) -> Any:
        from botocore.credentials import Credentials
        from botocore.exceptions import BotoCoreError, ClientError
        from botocore.session import Session

        try:
            if self._credentials is None:
                given = all(self._keys[:2])
                self._credentials = (
                    Credentials(*self._keys) if given else Session(profile=self._profile).get_credentials()
                )
            if self._credentials is None:
                raise ProviderError("no AWS credentials. Set AWS_BEARER_TOKEN_BEDROCK or AWS_PROFILE.", "fatal")
            return self._credentials.get_frozen_credentials()
        except (BotoCoreError, ClientError) as error:
            raise ProviderError(f"no AWS credentials: {error}", "fatal") from None

    async def sign(self, url: str, headers: dict[str, str], body: bytes) -> dict[str, str]:
        from botocore.auth import SigV4Auth
        from botocore.awsrequest import AWSRequest

        async with self._lock:
            # Finding or renewing credentials may call AWS, and blocks.
            may_block = self._credentials is None or getattr(self._credentials, "refresh_needed", bool)()
            keys = await asyncio.to_thread(self._current_keys) if may_block else self._current_keys()
        for secret in filter(None, keys[:3]):
            self._secrets.add(secret)
        request = AWSRequest("POST", url, headers, body)
        SigV4Auth(keys, "bedrock", self.region).add_auth(request)
        return dict(request.headers)

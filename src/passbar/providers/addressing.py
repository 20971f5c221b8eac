"""From a provider's id, config and variables to the API, the model and the address that they name."""

from collections.abc import Collection
from typing import Any

from passbar.core.errors import PassbarError, near_miss
from passbar.core.plan import ProviderSpec
from passbar.providers import unsupported
from passbar.providers.base import Surroundings


def split_id(spec: ProviderSpec, apis: Collection[str], default: str) -> tuple[str, str]:
    """`vendor:api:model` or `vendor:model` as its API and model. A model's name may hold colons too."""
    vendor, _, rest = spec.id.partition(":")
    api, _, model = rest.partition(":")
    api = "embedding" if api == "embeddings" else api
    if api not in apis:
        if api in unsupported.APIS:
            offered = " or ".join(f"{vendor}:{name}:MODEL" for name in apis)
            raise PassbarError(f'there is no "{vendor}:{api}" provider. {unsupported.APIS[api] or f"Use {offered}."}')
        if model and (match := near_miss(api, apis)):
            raise PassbarError(f'there is no "{vendor}:{api}" provider. Did you mean "{vendor}:{match}"?')
        api, model = "embedding" if "embedding" in apis and "text-embedding-" in rest else default, rest
    if not (model := model.strip() or spec.config.get("model", "")):
        raise PassbarError(f'"{spec.id}" names no model. Write it as {spec.id.rstrip(":")}:MODEL.')
    return api, str(model)


def setting(spec: ProviderSpec, surroundings: Surroundings, name: str, *variables: str) -> Any:
    """From the config, else the provider's own `env`, else the first of the variables that is set."""
    found = [spec.config.get(name), *map(spec.env.get, variables), *map(surroundings.env.get, variables)]
    return next(filter(None, found), None)


def base_url(
    spec: ProviderSpec,
    surroundings: Surroundings,
    variables: Collection[str],
    default: str,
    host_variables: Collection[str] = (),
    host_path: str = "",
) -> str:
    """`apiHost`, `apiBaseUrl`, then the variables of each. `host_path` follows a bare host."""
    host = spec.config.get("apiHost")
    if not host and not spec.config.get("apiBaseUrl"):
        host = setting(spec, surroundings, "apiHost", *host_variables)
    if host:
        return str(host if "://" in host else f"https://{host}").rstrip("/") + host_path
    return str(setting(spec, surroundings, "apiBaseUrl", *variables) or default).rstrip("/")

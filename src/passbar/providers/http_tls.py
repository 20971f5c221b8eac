"""The `tls` of an app behind HTTP: a private certificate authority, and a client certificate."""

import ssl
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

import msgspec

from passbar.core.errors import PassbarError
from passbar.core.files import FILE_PREFIX, read_text
from passbar.providers.http_request import section

Pem = str | list[str]
Version = Literal["TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3"]
_UNSUPPORTED = {
    **dict.fromkeys(("pfx", "pfxPath"), "Convert it with `openssl pkcs12`, and give certPath and keyPath."),
    "secureProtocol": "Use minVersion and maxVersion.",
}


class _Settings(msgspec.Struct, rename="camel", forbid_unknown_fields=True):
    ca: Pem = ""
    ca_path: str = ""
    cert: Pem = ""
    cert_path: str = ""
    key: Pem = ""
    key_path: str = ""
    passphrase: str = ""
    reject_unauthorized: bool = True
    servername: str = ""
    ciphers: str = ""
    min_version: Version | None = None
    max_version: Version | None = None


class Tls:
    """Options for the transport: `app` for the app itself, and `elsewhere` for its token endpoint."""

    def __init__(self, config: dict[str, Any], folder: Path) -> None:
        self.app: dict[str, Any] = {}
        self.elsewhere: dict[str, Any] = {}
        for name, advice in _UNSUPPORTED.items():
            if isinstance(config.get("tls"), dict) and name in config["tls"]:
                raise PassbarError(f"tls.{name} is not supported. {advice}")
        if not (settings := section(config, "tls", _Settings)):
            return
        try:
            self.app["ssl"] = _context(settings, folder, verify=settings.reject_unauthorized)
            # Trusting any certificate was meant for the app, not for wherever passwords go.
            self.elsewhere["ssl"] = (
                self.app["ssl"] if settings.reject_unauthorized else _context(settings, folder, True)
            )
        except (ssl.SSLError, ValueError) as error:
            raise PassbarError(f"in this provider's tls, a certificate, key or passphrase is wrong: {error}") from None
        if settings.servername:
            self.app["server_hostname"] = settings.servername


def _context(settings: _Settings, folder: Path, verify: bool) -> ssl.SSLContext:
    def pem(inline: Pem, path: str) -> str:
        if path:
            return read_text(folder / path.removeprefix(FILE_PREFIX))
        return inline if isinstance(inline, str) else "\n".join(inline)

    context = ssl.create_default_context()
    if authority := pem(settings.ca, settings.ca_path):
        context.load_verify_locations(cadata=authority)
    if chain := f"{pem(settings.cert, settings.cert_path)}\n{pem(settings.key, settings.key_path)}".strip():
        # OpenSSL takes a key only from a file. The folder is private to this user.
        with TemporaryDirectory() as private:
            (file := Path(private, "client.pem")).write_text(chain + "\n")
            context.load_cert_chain(file, password=settings.passphrase)
    if not verify:
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    if settings.ciphers:
        context.set_ciphers(settings.ciphers)
    if settings.min_version:
        context.minimum_version = ssl.TLSVersion[settings.min_version.replace(".", "_")]
    if settings.max_version:
        context.maximum_version = ssl.TLSVersion[settings.max_version.replace(".", "_")]
    return context

"""Identity from content."""

from hashlib import sha256
from typing import Any

import msgspec

_encoder = msgspec.json.Encoder(order="deterministic", enc_hook=str)


def digest(value: Any) -> str:
    """128 bits in hex. The order of a mapping's keys does not count."""
    return sha256(value if isinstance(value, bytes) else _encoder.encode(value)).hexdigest()[:32]

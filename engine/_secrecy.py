"""Keeping keys out of the error texts that reach a journal or a log."""

import os
import re

_SECRET_NAME = re.compile(r"KEY|SECRET|TOKEN|PASSWORD|CREDENTIAL", re.I)
_SECRET = re.compile(r"\bsk-[\w*.-]+|\bAIza[\w-]+|(?<=Bearer )\S+|(?<=key=)[^\s&'\"]+|(?<=://)[^\s/@]+(?=@)")


def without_secrets(text: str) -> str:
    """Services quote the key that they refuse, and some take it in the address."""
    secrets = {value.strip() for name, value in os.environ.items() if _SECRET_NAME.search(name)}
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= 4:
            text = text.replace(secret, "[secret]")
    return _SECRET.sub("[secret]", text)

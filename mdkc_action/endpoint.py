"""Where model calls go, and which key may go with them."""

import os
from typing import TYPE_CHECKING, Literal, NamedTuple
from urllib.parse import urlsplit

from mdkc_action.settings import Settings

if TYPE_CHECKING:
    from openai import OpenAI

OPENAI = "https://api.openai.com/v1"


class Endpoint(NamedTuple):
    url: str
    key: str | None
    key_advice: str
    """What to do when the server asks for a key, or for a better one."""

    def __repr__(self) -> str:
        return f"Endpoint({self.host})"

    @property
    def host(self) -> str:
        """The name to show in messages: a URL can hold a password."""
        return urlsplit(self.url).netloc.rpartition("@")[2]

    @property
    def lacks_key(self) -> bool:
        return self.url == OPENAI and not self.key

    def redact(self, message: str) -> str:
        """Servers quote the key that they refuse."""
        for secret in filter(None, (self.key, urlsplit(self.url).password)):
            message = message.replace(secret, "***")
        return message

    def connect(self, timeout: float, max_retries: int) -> "OpenAI":
        import openai

        # The SDK refuses an empty key, and would otherwise read one from the environment itself.
        limits = openai.Timeout(timeout, connect=min(timeout, 5))
        client = openai.OpenAI(base_url=self.url, api_key=self.key or "none", timeout=limits, max_retries=max_retries)
        if self.url not in (OPENAI, _url_variable("OPENAI_BASE_URL")):
            client.organization = client.project = None
        return client


def find_endpoint(settings: Settings, setting: Literal["base_url", "embedding_base_url"] = "base_url") -> Endpoint:
    """A key goes only where the person who runs us sends it, never where a file in the repository does."""
    openai_url = _url_variable("OPENAI_BASE_URL")
    url = (getattr(settings, setting) or openai_url or OPENAI).rstrip("/")
    ours, openais = _variable("MDKC_API_KEY"), _variable("OPENAI_API_KEY")
    if url in (OPENAI, openai_url):
        if ours or not openais:
            return Endpoint(url, ours, "Set MDKC_API_KEY to a valid key.")
        return Endpoint(url, openais, "Set OPENAI_API_KEY or MDKC_API_KEY to a valid key.")
    if setting in settings.from_file:
        advice = (
            f"No key is sent to a {setting} that only the settings file names. "
            f"If you trust it, set MDKC_{setting.upper()} to the same URL, and MDKC_API_KEY."
        )
        return Endpoint(url, None, advice)
    return Endpoint(url, ours, "Set MDKC_API_KEY to a valid key; OPENAI_API_KEY goes only to OpenAI.")


def _variable(name: str) -> str | None:
    return os.environ.get(name, "").strip() or None  # an unset GitHub secret arrives as an empty string


def _url_variable(name: str) -> str:
    return (_variable(name) or "").rstrip("/")

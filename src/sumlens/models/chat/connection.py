"""One request through the official client, and the care that the key and the text need."""

import ipaddress
import json
import os
import re
import socket
import ssl
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from sumlens.errors import InputError, SumlensError
from sumlens.models.chat.faults import RequestError, Scope, of_status

_OPENAI_KEY = "OPENAI_API_KEY"
_PLAIN_HEADERS = {"host", "accept", "content-type", "content-length", "x-stainless-raw-response"}
"""The last is the client's reminder to itself to leave the response unparsed."""
_CONNECT_SECONDS = 5
_MASKED = re.compile(r"\*\*|••|[\w-](\.\.\.|…)[\w-]")
_KEY_PART = 4
"""A word that shares so many characters in a row with the key is taken for a part of it."""
_SHORTEST_KEY = 12
"""A shorter one is a mere word, such as "ollama", for a server that checks none."""


class Connection:
    def __init__(self, url: str, key_env: str | None, timeout: float) -> None:
        self.url, self.timeout = _checked(url), timeout
        address = urlsplit(self.url)
        self.loopback = is_local(self.url)
        self.openai = address.scheme == "https" and f".{address.hostname}".endswith(".openai.com")
        self.key_env = key_env or (_OPENAI_KEY if self.openai else None)
        if self.key_env == _OPENAI_KEY and not self.openai:
            raise InputError(f"{_OPENAI_KEY} goes to OpenAI only: give key_env another variable.")
        if self.key_env and not self._key():
            # What was given as the name may be the key itself, so it is not repeated.
            name = "The environment variable that key_env names" if key_env else _OPENAI_KEY
            raise InputError(f"{name} is not set: put the server's key in it.")
        if not (self._key().isascii() and self._key().isprintable()):
            raise InputError("The server's key holds a character that no key has: set it again.")
        self._client: Any = None
        self._lock = threading.Lock()

    def post(self, model: str, messages: list[dict[str, str]], fields: Mapping[str, Any]) -> Any:
        """The body of the server's answer, as JSON or else as text."""
        import httpx2
        import openai

        create = self.client().chat.completions.with_streaming_response.create
        deadline = time.monotonic() + self.timeout
        try:
            with create(model=model, messages=messages, extra_body=fields) as response:
                return _parsed(b"".join(_until(deadline, response.iter_bytes())))
        except openai.APIStatusError as error:
            fault = of_status(error.status_code, error.body, _pause(error.response.headers))
        except (openai.APIError, httpx2.HTTPError, TimeoutError) as error:
            fault = self._unanswered(error)
        raise fault

    def without_key(self, text: str) -> str:
        """The server's words without the key, of which it may quote the start and the end."""
        key = self._key()
        if not key:
            return text
        parts = {key[at : at + _KEY_PART] for at in range(max(1, len(key) - _KEY_PART + 1))}

        def hide(word: re.Match[str]) -> str:
            quotes_key = _MASKED.search(word[0]) or any(part in word[0] for part in parts)
            return "[key]" if quotes_key else word[0]

        return re.sub(r"[^\s\"'`,()]+", hide, text)

    def without_whole_key(self, text: str) -> str:
        """For a model's reply, whose other words must stay."""
        key = self._key()
        return text.replace(key, "[key]") if len(key) >= _SHORTEST_KEY else text

    def client(self) -> Any:
        import openai

        with self._lock:
            self._client = self._client or openai.OpenAI(
                base_url=self.url,
                api_key=self._key() or "none",
                max_retries=0,  # It would also retry what cannot succeed, such as a spent quota.
                timeout=openai.Timeout(self.timeout, connect=min(self.timeout, _CONNECT_SECONDS)),
                http_client=self._http_client(),
            )
        return self._client

    def _http_client(self) -> Any:
        import httpx2

        limits = httpx2.Limits(max_connections=None)
        try:
            return httpx2.Client(
                # A redirect would carry the text to a host that the user did not name.
                follow_redirects=False,
                # A client that is given a transport ignores the environment's proxies.
                transport=httpx2.HTTPTransport(limits=limits) if self.loopback else None,
                limits=limits,
                event_hooks={"request": [self._remove_openai_headers]},
            )
        except ImportError, ValueError, httpx2.InvalidURL:
            raise SumlensError(
                "Cannot use the proxy in ALL_PROXY, HTTPS_PROXY or HTTP_PROXY. A SOCKS proxy needs "
                "a socks5:// address and `pip install socksio`; or unset the variable."
            ) from None

    def _remove_openai_headers(self, request: Any) -> None:
        """The client adds headers from OPENAI_* variables, which are for OpenAI alone."""
        if not self.openai:
            for name in set(request.headers) - _PLAIN_HEADERS:
                del request.headers[name]
            request.headers["user-agent"] = "sumlens"
            if self._key():
                request.headers["authorization"] = f"Bearer {self._key()}"

    def _unanswered(self, error: BaseException) -> RequestError:
        import httpx2

        def caused_by(*kinds: type[BaseException]) -> bool:
            return any(isinstance(cause, kinds) for cause in _causes(error))

        transient = True
        if caused_by(ssl.SSLCertVerificationError):
            reason, transient = "the server's certificate is not trusted", False
            advice = "Check the url, or set SSL_CERT_FILE to the certificate of its issuer."
        elif caused_by(httpx2.ProxyError):
            reason, advice = "the proxy refused", "Check HTTPS_PROXY, or list the host in NO_PROXY."
        elif caused_by(httpx2.ConnectError) and caused_by(ssl.SSLError):
            reason, advice = "the TLS handshake failed", "Check whether the url needs http://."
        elif caused_by(httpx2.ConnectError, httpx2.ConnectTimeout):
            reason = "no connection could be made"
            advice = "No server answers there: start it, or check the url and any proxy."
        elif caused_by(httpx2.TimeoutException, TimeoutError):
            reason = f"the server did not answer within timeout={self.timeout:g} seconds"
            return RequestError(reason, advice="Raise timeout.", transient=True)
        else:
            return RequestError("the connection broke off", transient=True)
        return RequestError(reason, advice=advice, scope=Scope.ALL, transient=transient)

    def _key(self) -> str:
        return os.environ.get(self.key_env or "", "").strip()


def is_local(url: str) -> bool:
    return _is_loopback(urlsplit(_checked(url)).hostname or "")


def _checked(url: str) -> str:
    try:
        parts = urlsplit(url.strip())
        usable = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise InputError("url must be an address such as http://localhost:8000/v1.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise InputError(
            "url is saved with the results, so it takes no password or query: use key_env. "
            "For Azure, write https://NAME.openai.azure.com/openai/v1."
        )
    return parts.geturl().rstrip("/")


def _is_loopback(host: str) -> bool:
    with suppress(OSError, ValueError):
        host = socket.inet_ntoa(socket.inet_aton(host))  # Spells out short forms such as 127.1.
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return f".{host.rstrip('.')}".endswith(".localhost")
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified


def _until(deadline: float, chunks: Iterator[bytes]) -> Iterator[bytes]:
    """The client's timeout starts again with each byte, and a gateway may send blanks for ever."""
    for chunk in chunks:
        if time.monotonic() > deadline:
            raise TimeoutError
        yield chunk


def _parsed(content: bytes) -> Any:
    text = content.decode("utf-8-sig", "replace")
    try:
        return json.loads(text, strict=False)
    except ValueError, RecursionError:
        return text


def _pause(headers: Mapping[str, str]) -> float | None:
    for name, seconds in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"\d+(\.\d+)?", headers.get(name, "")):
            return float(headers[name]) * seconds
    return None


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__

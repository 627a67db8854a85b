"""Posts JSON to the endpoint that the user named, and nowhere else, with bounded retries."""

import ipaddress
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3 import BaseHTTPResponse, Retry
from urllib3.exceptions import InvalidHeader

from epigraph.api.progress import report
from epigraph.models.language.protocol import LONGEST_REPLY_BYTES
from epigraph.models.language.waiting import WAITING

PASSING_FAULTS = (408, 429, 500, 502, 503, 504, 529)
BACKOFF_SECONDS = 1.0
_LONGEST_PAUSE_SECONDS = 60
_CONNECT_SECONDS = 10


class LongPause(Exception):
    """The endpoint asks for a longer pause than a job should sit through."""


class Oversized(Exception):
    """The body is larger than any reply could be."""


class _Retry(Retry):
    def parse_retry_after(self, retry_after: str) -> float:
        try:
            seconds = super().parse_retry_after(retry_after)
        except InvalidHeader:  # such as "1.5"; the usual backoff will do
            return 0
        if seconds > _LONGEST_PAUSE_SECONDS:
            raise LongPause(round(seconds))
        return seconds

    def sleep(self, response: BaseHTTPResponse | None = None) -> None:
        super().sleep(response)
        report(WAITING)  # A call that was given up must not be sent, and paid for, again.


class _Session(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> None:
        """Follow none: a redirect would take the notes and the key to an address nobody chose."""


def post(
    url: str, body: Mapping[str, Any], key: str | None, seconds: float, retries: int
) -> tuple[int, bytes]:
    """Return the last attempt's status and body. `seconds` bounds each silence, not the whole."""

    def authorize(request: requests.PreparedRequest) -> requests.PreparedRequest:
        if key:
            request.headers["Authorization"] = f"Bearer {key}"
        return request

    policy = _Retry(
        total=retries,
        other=0,  # a bad certificate stays bad
        allowed_methods={"POST"},
        status_forcelist=PASSING_FAULTS,
        backoff_factor=BACKOFF_SECONDS,
        backoff_jitter=BACKOFF_SECONDS / 2,
        backoff_max=_LONGEST_PAUSE_SECONDS,
        raise_on_status=False,
    )
    with _Session() as session:
        # What is meant for this machine must not leave it by way of HTTP_PROXY.
        session.trust_env = not _is_this_machine(urlsplit(url).hostname or "")
        session.mount(url.partition(":")[0].lower() + "://", HTTPAdapter(max_retries=policy))
        # Without an `auth` of our own, requests would send a password from ~/.netrc.
        with session.post(
            url, json=body, auth=authorize, timeout=(_CONNECT_SECONDS, seconds), stream=True
        ) as response:
            content = bytearray()
            for chunk in response.iter_content(65_536):
                report(WAITING)
                content += chunk
                if len(content) > LONGEST_REPLY_BYTES:
                    raise Oversized
            return response.status_code, bytes(content)


def _is_this_machine(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified

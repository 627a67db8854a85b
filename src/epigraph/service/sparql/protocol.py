"""The SPARQL 1.1 Protocol: an HTTP request as a call of `sparql` or `update`, and back."""

from typing import Any
from urllib.parse import parse_qs

from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response

from epigraph.api.errors import UsageError
from epigraph.api.results import JobState

_FORMATS = {
    "application/sparql-results+json": "json",
    "application/json": "json",
    "application/ld+json": "json",
    "application/sparql-results+xml": "xml",
    "application/rdf+xml": "xml",
    "application/xml": "xml",
    "text/csv": "csv",
    "text/tab-separated-values": "tsv",
    "text/turtle": "turtle",
    "application/n-triples": "ntriples",
}
_BODIES = {"application/sparql-query": "query", "application/sparql-update": "update"}
_STATUSES = {"UsageError": 400, "NotPermitted": 403, "Refused": 409}


async def call_in(request: Request) -> tuple[str, dict[str, Any]]:
    """The operation and its arguments."""
    given = parse_qs(request.url.query)
    if request.method == "POST":
        kind = request.headers.get("Content-Type", "").partition(";")[0].strip().lower()
        try:
            body = (await request.body()).decode()
        except UnicodeDecodeError:
            raise UsageError("The request's body must be UTF-8.") from None
        if kind not in (*_BODIES, "application/x-www-form-urlencoded"):
            raise UsageError(f"Send a form, or one of {', '.join(_BODIES)}.")
        given |= {_BODIES[kind]: [body]} if kind in _BODIES else parse_qs(body)
    queries, updates = given.get("query", []), given.get("update", [])
    if len(queries + updates) != 1 or (updates and request.method != "POST"):
        raise UsageError("Send one `query`, or POST one `update`.")
    if updates:
        if given.keys() & {"using-graph-uri", "using-named-graph-uri"}:
            raise UsageError("An update works on the default graph only. Name no graphs.")
        return "update", {"request": f"{updates[0]}\n"}  # With a newline it is never a path.
    return "sparql", {
        "query": queries[0],
        "format": format_for(request.headers.get("Accept", "")),
        "asserted": given.get("infer") == ["false"],
        "default_graph": given.get("default-graph-uri"),
        "named_graph": given.get("named-graph-uri"),
    }


def format_for(accept: str) -> str:
    """
    >>> format_for("text/csv;q=0.5, application/sparql-results+xml"), format_for("*/*")
    ('xml', 'turtle')
    """
    offers = []
    for offer in accept.lower().replace(" ", "").split(","):
        kind, _, weight = offer.partition(";q=")
        if name := _FORMATS.get(kind.partition(";")[0]):
            offers.append((weight or "1", name))
    return max(offers, key=lambda offer: offer[0])[1] if offers else "turtle"


def response_to(job: JobState) -> Response:
    if error := job["error"]:
        return PlainTextResponse(error["message"], _STATUSES.get(error["kind"], 500))
    result = job["result"]
    if job["operation"] == "update":
        return JSONResponse(result, 202 if result["state"] == "pending" else 200)
    return Response(result["text"], media_type=result["media_type"])

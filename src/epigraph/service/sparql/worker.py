"""The child process: one query in on stdin, one JSON answer out on stdout."""

import io
import json
import sys
from typing import Any

import pyoxigraph
from pyoxigraph import QueryResultsFormat, QueryTriples, RdfFormat, Variable

from epigraph.api.errors import UsageError
from epigraph.api.processes import exit_with_parent, limit_memory
from epigraph.kg.store import DATA, ONTOLOGY
from epigraph.kg.vocabulary import PREFIXES
from epigraph.service.sparql.guard import check_query

MAX_ANSWER_MB = 128
MAX_MEMORY_MB = 4096


class _Answer(io.BytesIO):
    def write(self, data: Any, /) -> int:
        if self.tell() > MAX_ANSWER_MB << 20:
            raise UsageError(f"The answer is over {MAX_ANSWER_MB} MB. Add a LIMIT, or use export.")
        return super().write(data)


def answer(checkpoint: str, query: str, bindings: dict[str, str]) -> bytes:
    check_query(query)
    found = pyoxigraph.Store.read_only(checkpoint).query(
        query,
        prefixes=PREFIXES,
        default_graph=[DATA, ONTOLOGY],
        named_graphs=[ONTOLOGY],
        substitutions={Variable(name): _term(text) for name, text in bindings.items()},
    )
    output = _Answer()
    if isinstance(found, QueryTriples):
        pyoxigraph.serialize(found, output, RdfFormat.TURTLE, prefixes=PREFIXES)
        return json.dumps({"turtle": output.getvalue().decode()}).encode()
    found.serialize(output, QueryResultsFormat.JSON)
    return output.getvalue()


def _term(written: str) -> Any:
    (quad,) = pyoxigraph.parse(f"<urn:s> <urn:p> {written} .", RdfFormat.N_TRIPLES)
    return quad.object


def main() -> None:
    exit_with_parent()
    limit_memory(MAX_MEMORY_MB << 20)
    try:
        output = answer(sys.argv[1], **json.load(sys.stdin))
    except (UsageError, RuntimeError, ValueError) as error:
        output = json.dumps({"refusal": str(error)}).encode()
    sys.stdout.buffer.write(output)


if __name__ == "__main__":
    main()

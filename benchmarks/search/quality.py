"""Search quality on the fitted and the held-out half of each set: modes, ScoreGate and TASR."""

import json
from collections import defaultdict
from itertools import islice
from statistics import fmean

from fit import inquiry_of
from sets import Query, SearchSet, figures, label, opened, parser

from epigraph.retrieval.adore.rounds import MAX_ROUNDS, Adore
from epigraph.retrieval.search import DEPTH, Options

FOREIGN = 40
GATED, UNGATED = Options(), Options(min_results=10)


def searched(on: SearchSet, query: Query, mode: str, options=GATED):
    answer = on.memory.searcher.search(query.text, mode, 10, None, None, options)
    found = figures([label(hit["record"], hit["source"]) for hit in answer.hits], query.gains)
    found["told nothing"] = bool(answer.nothing_relevant)
    return found | ({"rounds": len(answer.rounds)} if answer.rounds else {})


def after_all_rounds(on: SearchSet, query: Query):
    inquiry = inquiry_of(on, query)
    *_, last = islice(Adore(inquiry, inquiry.first_stage(DEPTH["adore"]), None).steps(), MAX_ROUNDS)
    hits = [inquiry.reader.hit(node, 0) for node in last.ranking.nodes[:10]]
    return figures([label(hit["record"], hit["source"]) for hit in hits], query.gains)


RUNS = {
    "fast": lambda on, q: searched(on, q, "fast"),
    "fast-ungated": lambda on, q: searched(on, q, "fast", UNGATED),
    "hybrid": lambda on, q: searched(on, q, "hybrid"),
    "hybrid-ungated": lambda on, q: searched(on, q, "hybrid", UNGATED),
    "rerank": lambda on, q: searched(on, q, "rerank"),
    "adore": lambda on, q: searched(on, q, "adore"),
    "adore-ungated": lambda on, q: searched(on, q, "adore", UNGATED),
    "adore-all-rounds": after_all_rounds,
}


def report(sets: list[SearchSet], run: str) -> None:
    rows = defaultdict(list)
    for on in sets:
        for query in on.queries:
            found = RUNS[run](on, query)
            for half in ("all", "fitted" if query.fitted else "held out"):
                rows[on.family, half].append(found)
    for (family, half), found in sorted(rows.items()):
        means = {name: round(fmean(each[name] for each in found), 3) for name in found[0]}
        print(json.dumps({"run": run, "set": family, "half": half, **means}), flush=True)


def report_foreign(sets: list[SearchSet], mode: str) -> None:
    """The share of another set's held-out queries that are told that nothing is relevant."""
    held_out = defaultdict(list)
    for on in sets:
        held_out[on.family] += [query for query in on.queries if not query.fitted]
    for on in {each.family: each for each in sets}.values():
        told = {
            family: round(
                fmean(searched(on, q, mode)["told nothing"] for q in qs[:: 1 + len(qs) // FOREIGN]),
                2,
            )
            for family, qs in held_out.items()
            if family != on.family
        }
        print(json.dumps({"run": f"foreign-{mode}", "set": on.family, "queries of": told}))


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--run", nargs="+", default=[*RUNS, "foreign-fast", "foreign-hybrid"])
    arguments = options.parse_args()
    with opened(arguments) as all_sets:
        for name in arguments.run:
            if name in RUNS:
                report(all_sets, name)
            else:
                report_foreign(all_sets, name.removeprefix("foreign-"))

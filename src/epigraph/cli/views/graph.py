"""Queries, nodes and checks."""

from epigraph.api import results
from epigraph.cli.views.printing import View, print_table, quote, say, short_path


def show_sparql(result: results.SparqlResult) -> None:
    if "turtle" in result or "text" in result:
        print(result.get("turtle", result.get("text")), end="")
    elif "boolean" in result:
        say("yes" if result["boolean"] else "no")
    else:
        names = result["head"]["vars"]
        rows = result["results"]["bindings"]
        print_table(names, ([row.get(name, {}).get("value", "") for name in names] for row in rows))


def show_node(result: results.NodeResult) -> None:
    pointers = {f"is {name} of": values for name, values in result["referenced_by"].items()}
    for iri, facts in {result["id"]: result["facts"] | pointers, **result["provenance"]}.items():
        say(iri, "bold")
        for name, values in facts.items():
            quote(f"{name}: {', '.join(map(str, values))}")


def show_check(result: results.CheckResult) -> None:
    logic = {True: "consistent", False: "INCONSISTENT", None: "UNDECIDED"}[result["consistent"]]
    say(f"SHACL: {'conforms' if result['conforms'] else 'VIOLATED'}\nHermiT: {logic}")
    for problem in result["problems"]:
        say(problem, "red")


VIEWS: dict[str, View] = {
    "node": show_node,
    "sparql": show_sparql,
    "query": show_sparql,
    "export": lambda result: say(
        f"Wrote {result['triples']:,} triples to {short_path(result['path'])}"
    ),
    "check": show_check,
}

"""What the briefing says of the distiller and of forecasts, as things stood at its shift.

A project's words are quoted nowhere, and nobody's are in a folder inside a vault, which may be
shared. Those get only counts.
"""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime

from epigraph.distiller.rounds import round_of
from epigraph.evaluation.forecasts.board import outcome_of
from epigraph.evaluation.records import of_scope, project_of
from epigraph.kg.history import active
from epigraph.kg.node import Node
from epigraph.kg.store import Store
from epigraph.kg.vocabulary import EG, PROV, RDF, RDFS
from epigraph.nightshift.render.markup import counted, excerpt, plain

PILES_SHOWN = 3
FORECASTS_SHOWN = 5


def distilled(store: Store, until: datetime, private: bool) -> Iterator[str]:
    """The latest round of each scope."""
    rounds = (store.node(each) for each in store.subjects(RDF.type, EG.Distillation))
    latest: dict[str | None, Node] = {}
    gained: Counter[str | None] = Counter()
    for node in sorted(rounds, key=lambda each: each[EG.roundNumber]):
        if node[PROV.endedAtTime] <= until:
            latest[project := project_of(store, node)] = node
            gained[project] += node[EG.casesGained]
    for project, node in sorted(latest.items(), key=lambda each: each[0] or ""):
        told = round_of(store, node, project)
        where = "" if not project else f" of {plain(project)}" if private else " of a project"
        line = f"- Round {told['number']}{where}: {told['failures']:,} of"
        line += f" {counted(told['traces'], 'trace')} failed"
        line += ", **a regression**." if told["regressed"] else "."
        if told["forecast"] is not None:
            line += f" The forecast was {1 - told['forecast']:.0%}."
        yield f"{line} Failures have given {counted(gained[project], 'eval case')}."
        if private and not project:
            yield from _biggest_piles(store)


def overdue(store: Store, until: datetime, private: bool) -> Iterator[str]:
    dated = (store.node(each) for each in store.subjects(RDF.type, EG.Forecast))
    late = [
        each
        for each in dated
        if each[EG.dueAt] and each[EG.dueAt] < until and outcome_of(store, each.iri) is None
    ]
    late.sort(key=lambda each: each[EG.dueAt])
    shown = [each for each in late if private and not each[EG.project]][:FORECASTS_SHOWN]
    for each in shown:
        said = f"{each[EG.probability]:.0%}, due {each[EG.dueAt]:%Y-%m-%d}"
        yield f"- {plain(excerpt(each[EG.text], 200))} ({said}): `{each.iri.value}`"
    if rest := len(late) - len(shown):
        yield f"- {rest:,} not shown here; run `epigraph forecast summary` where each was made."


def _biggest_piles(store: Store) -> Iterator[str]:
    piles = of_scope(store, active(store, EG.Pile), None)
    sizes = Counter({each[RDFS.label]: len(store.subjects(EG.pile, each.iri)) for each in piles})
    for name, size in sizes.most_common(PILES_SHOWN):
        yield f"  - {plain(name)}: {counted(size, 'failure')}"

"""What the `onto` operations return."""

from typing import Literal, TypedDict

Verdict = Literal["coherent", "incoherent", "inconsistent", "undecided"]
Level = Literal["error", "warning", "info"]


class MissingImport(TypedDict):
    iri: str
    reason: str


class Reading(TypedDict):
    """What was read. Each sentence in `unchecked` is a reason why the answer is incomplete."""

    files: list[str]
    missing_imports: list[MissingImport]
    unchecked: list[str]
    notes: list[str]


class Reasoning(Reading):
    reasoner: str | None
    ignored_axioms: int
    opaque_datatypes: list[str]
    outside_dl: list[str]


class Coherence(Reasoning):
    """`unsatisfiable` has the classes and properties that can have no members."""

    verdict: Verdict
    unsatisfiable: list[str]
    labels: dict[str, str]


class Entailment(Reasoning):
    verdict: Literal["entailed", "not-entailed", "undecided"]
    not_entailed: list[str]


class Placement(TypedDict):
    """`parents` are the direct ones. `inferred` are the parents and equivalents not asserted."""

    iri: str
    parents: list[str]
    equivalents: list[str]
    inferred: list[str]


class Hierarchy(Coherence):
    classes: list[Placement]
    properties: list[Placement]
    path: str | None


class Individual(TypedDict):
    """`types` are the most specific. `inferred` are those of them that are not asserted."""

    iri: str
    types: list[str]
    inferred: list[str]
    same_as: list[str]


class Relation(TypedDict):
    subject: str
    property: str
    object: str


class Realization(Coherence):
    individuals: list[Individual]
    inferred_relations: list[Relation]
    path: str | None


class Explanation(TypedDict):
    """`axioms` are the justification in functional syntax. A root cause inherits from nothing."""

    iri: str | None
    conclusion: str
    root: bool
    inherits_from: list[str]
    justification: list[str]
    axioms: list[str]


class Explanations(Reasoning):
    verdict: Literal[Verdict, "entailed", "not-entailed"]
    unsatisfiable: list[str]
    labels: dict[str, str]
    explanations: list[Explanation]


class Subsumption(TypedDict):
    sub: str
    super: str


class Difference(Reasoning):
    """`added` and `removed` are axioms; `gained` and `lost` are subsumptions that follow."""

    same: bool | None
    added: list[str]
    removed: list[str]
    verdicts: list[Verdict]
    gained: list[Subsumption]
    lost: list[Subsumption]
    newly_unsatisfiable: list[str]
    no_longer_unsatisfiable: list[str]
    labels: dict[str, str]


class ShapeResult(TypedDict):
    focus: str
    path: str | None
    value: str | None
    severity: str
    constraint: str
    shape: str
    message: str


class Validation(Reading):
    conforms: bool | None
    results: list[ShapeResult]


class ReportFinding(TypedDict):
    check: str
    level: Level
    entity: str | None
    label: str | None
    detail: str


class CheckSummary(TypedDict):
    name: str
    level: Level
    problem: str
    remedy: str
    findings: int


class Report(Reasoning):
    passed: bool
    checks: list[CheckSummary]
    findings: list[ReportFinding]

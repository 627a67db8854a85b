"""Imports each ontology into a fresh workspace, exports it, and compares axioms by the OWL API.

The OWL API reads the original by itself, with its imports through the catalog beside it.
With --vault, it also checks the export after a shift against the OWL 2 DL profile, and times
ordinary commits with and without the first ontology.
"""

import re
import shutil
import statistics
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import jpype
from harness import Product, fresh_product, parser, show, timed

from epigraph import EpigraphError, UsageError
from epigraph.reasoning.hermit.owlapi import iri, new_manager, owl
from epigraph.reasoning.hermit.worker import start_jvm


def load(path: Path) -> Any:
    manager, catalog = new_manager(), path.with_name("catalog-v001.xml")
    for entry in ElementTree.parse(catalog).findall(".//{*}uri") if catalog.exists() else ():
        place = iri((path.parent / entry.attrib["uri"]).as_uri())
        manager.getIRIMappers().add(
            owl("owlapi.util.SimpleIRIMapper")(iri(entry.attrib["name"]), place)
        )
    # Left to guess, the OWL API stops at a parser that throws on JSON-LD.
    syntax = owl("owlapi.formats.RDFJsonLDDocumentFormat")() if path.suffix == ".jsonld" else None
    file = jpype.JClass("java.io.File")(str(path))
    return manager.loadOntologyFromOntologyDocument(
        owl("owlapi.io.FileDocumentSource")(file, syntax)
    )


def axioms(path: Path) -> set[Any]:
    """Unnamed individuals are numbered anew at each reading, so their numbers are dropped."""
    every = load(path).getAxioms(owl("owlapi.model.parameters.Imports").INCLUDED)
    return {
        re.sub(r"_:[\w-]+|\^\^xsd:string", "", text) if "_:" in (text := str(each)) else each
        for each in every
    }


def round_trip(path: Path) -> None:
    with fresh_product() as product:
        try:
            _, seconds = timed(lambda: product.api.onto_import(path))
        except EpigraphError as error:
            return show(file=path.name, refused=str(error).splitlines()[-1][:160])
        try:
            product.api.export(out := product.scratch / "out.owl", part="ontology")
        except UsageError as error:
            show(file=path.name, note=str(error))
            product.api.export(out := product.scratch / "out.ttl", part="ontology")
        before, after = axioms(path), axioms(out)
    # RDF cannot be read back without the declarations that other syntaxes may leave out.
    declared = {each for each in after - before if str(each).startswith("Declaration(")}
    lost, gained = before - after, after - before - declared
    examples = [str(min(each, key=str))[:200] for each in (lost, gained) if each]
    figures = {"axioms": len(before), "lost": len(lost), "gained": len(gained)}
    return show(
        file=path.name, **figures, declared=len(declared), import_seconds=seconds, examples=examples
    )


def ordinary_work(product: Product, vault: Path) -> dict[str, float]:
    api = product.api
    api.remember("The reasoner and the models are warm now.")
    _, ingest = timed(lambda: api.ingest([shutil.copytree(vault, product.scratch / "vault")]))

    def median_ms_in_the_gate(work: Callable[[int], object]) -> float:
        spent = []
        for number in range(41):
            work(number)
            api.node(api.memos(top_k=1)["memos"][0]["id"])  # This writes a search's record.
            spent.append(api.status()["gate_seconds"])
        return 1000 * statistics.median(after - before for before, after in pairwise(spent))

    return {
        "ingest_seconds": ingest,
        "remember_gate_ms": median_ms_in_the_gate(lambda n: api.remember(f"Crate {n} is here.")),
        "search_gate_ms": median_ms_in_the_gate(lambda n: api.search(f"crate {n}", mode="fast")),
    }


def with_vault(ontology: Path, vault: Path) -> None:
    for imported in (None, ontology):
        with fresh_product() as product:
            if imported:
                product.api.onto_import(imported)
            figures = ordinary_work(product, vault)
            product.api.shift(product.scratch / "vault")
            for name in ("first_query_seconds", "next_query_seconds"):
                figures[name] = timed(lambda: product.api.query("contested"))[1]
                product.api.remember("One more claim has come in.")
            product.api.export(out := product.scratch / "graph.owl")
            report = owl("owlapi.profiles.OWL2DLProfile")().checkOntology(load(out))
            outside = [str(each)[:200] for each in report.getViolations()]
        show(
            imported=imported and imported.name,
            **figures,
            outside_dl=len(outside),
            examples=outside[:2],
        )


def main() -> None:
    options = parser(__doc__)
    options.add_argument("ontologies", type=Path, nargs="+")
    options.add_argument("--vault", type=Path)
    given = options.parse_args()
    start_jvm(4096)
    if given.vault:
        return with_vault(given.ontologies[0].resolve(), given.vault)
    for path in given.ontologies:
        round_trip(path.resolve())
    return None


if __name__ == "__main__":
    main()

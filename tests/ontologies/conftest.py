import pytest

from epigraph.ontologies.closure import read_closure
from epigraph.ontologies.inquiry import Inquiry

PREFIXES = """@prefix : <urn:x#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix sh: <http://www.w3.org/ns/shacl#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""


@pytest.fixture
def saved(tmp_path):
    """Saves Turtle, if the text ends in a full stop, or else axioms in functional syntax."""

    def save(text, name=None):
        path = tmp_path / (name or f"{len(list(tmp_path.iterdir()))}.owl")
        path.parent.mkdir(exist_ok=True)
        is_turtle = text.rstrip().endswith(".")
        path.write_text(PREFIXES + text if is_turtle else f"Prefix(:=<urn:x#>) Ontology({text})")
        return path

    return save


@pytest.fixture
def read(saved, hermit):
    return lambda text: read_closure(saved(text), hermit)


@pytest.fixture
def inquire(read, hermit):
    return lambda *texts, **options: Inquiry(hermit, list(map(read, texts)), **options)

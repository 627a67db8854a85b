"""OWL API axioms as plain sentences, with labels in place of IRIs."""

from typing import Any

from epigraph.kg.vocabulary import RDFS, shorten

# For each kind of axiom or expression: its wording, and the getters that fill it.
_FORMS: dict[str, tuple[str, ...]] = {
    "ClassAssertion": ("{} is {}", "Individual", "ClassExpression"),
    "ObjectPropertyAssertion": ("{} {} {}", "Subject", "Property", "Object"),
    "DataPropertyAssertion": ("{} has {} {}", "Subject", "Property", "Object"),
    "SubClassOf": ("whatever is {} is {}", "SubClass", "SuperClass"),
    "EquivalentClasses": ("{} are the same", "ClassExpressions"),
    "DisjointClasses": ("nothing is more than one of {}", "ClassExpressions"),
    "ObjectPropertyDomain": ("whatever {} something is {}", "Property", "Domain"),
    "DataPropertyDomain": ("whatever has {} is {}", "Property", "Domain"),
    "ObjectPropertyRange": ("the value of {} is always {}", "Property", "Range"),
    "DataPropertyRange": ("the value of {} is always {}", "Property", "Range"),
    "SubObjectPropertyOf": ("{} implies {}", "SubProperty", "SuperProperty"),
    "InverseObjectProperties": ("{} is the inverse of {}", "FirstProperty", "SecondProperty"),
    "SameIndividual": ("{} are one thing", "Individuals"),
    "ObjectIntersectionOf": ("both {}", "Operands"),
    "ObjectSomeValuesFrom": ("something that {} some {}", "Property", "Filler"),
    "ObjectAllValuesFrom": ("something that {} only {}", "Property", "Filler"),
    "ObjectHasValue": ("something that {} {}", "Property", "Filler"),
}


class Verbaliser:
    def __init__(self, ontology: Any) -> None:
        self._ontology = ontology

    def name(self, entity: Any) -> str:
        for annotation in self._ontology.getAnnotationAssertionAxioms(entity.getIRI()):
            if str(annotation.getProperty().getIRI()) == RDFS.label.value:
                return f"“{annotation.getValue().getLiteral()}”"
        return shorten(str(entity.getIRI()))

    def sentence(self, part: Any) -> str:
        """What has no wording here is shown in OWL's functional syntax."""
        if hasattr(part, "getIRI"):
            return self.name(part)
        if hasattr(part, "iterator"):
            *most, last = map(self.sentence, part)
            return f"{', '.join(most)} and {last}" if most else last
        for kind in ("getAxiomType", "getClassExpressionType"):
            if hasattr(part, kind) and (form := _FORMS.get(str(getattr(part, kind)().getName()))):
                wording, *getters = form
                return wording.format(*(self.sentence(getattr(part, f"get{g}")()) for g in getters))
        return str(part)

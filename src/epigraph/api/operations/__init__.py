"""Every operation, declared once. `service/handlers` has a function of the same name for each."""

from epigraph.api.operations.axioms import AxiomOperations
from epigraph.api.operations.carriers import CarrierOperations
from epigraph.api.operations.evaluation import EvaluationOperations
from epigraph.api.operations.governance import GovernanceOperations
from epigraph.api.operations.memory import MemoryOperations
from epigraph.api.operations.ontologies import OntologyOperations
from epigraph.api.operations.recommendation import RecommendationOperations
from epigraph.api.operations.search import SearchOperations


class Operations(
    MemoryOperations,
    SearchOperations,
    RecommendationOperations,
    OntologyOperations,
    AxiomOperations,
    EvaluationOperations,
    GovernanceOperations,
    CarrierOperations,
):
    pass

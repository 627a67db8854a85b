from sample_graph import iri

from epigraph.kg.vocabulary import EG


def add_to(change):
    round_ = change.generate(iri("search-round"), EG.SearchRound, {EG.searchRoundNumber: 1})
    graded = {EG.found: iri("memo"), EG.inSearchRound: round_, EG.hitGrade: 2}
    change.generate(iri("grade"), EG.GradedHit, graded)

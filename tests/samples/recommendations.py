from sample_graph import iri

from epigraph.kg.vocabulary import EG


def add_to(change):
    fitted = {EG.embedder: "small", EG.codebookVersion: 1, EG.codesPerLevel: 1, EG.codewords: "AA"}
    codebook = change.create(iri("codebook"), EG.Codebook, fitted)
    codes = {EG.codesOf: iri("memo"), EG.codebook: codebook, EG.coarseCode: 0, EG.fineCode: 0}
    change.generate(iri("codes"), EG.KeptCodes, codes)
    change.generate(iri("feedback"), EG.Feedback, {EG.judges: iri("memo"), EG.useful: True})
    trained = {EG.codebook: codebook, EG.pauseTokens: 2, EG.reason: "It won."}
    change.create(iri("recommender"), EG.Recommender, trained)

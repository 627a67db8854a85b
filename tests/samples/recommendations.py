from sample_graph import iri

from epigraph.kg.vocabulary import EG


def add_to(change):
    fitted = {EG.embedder: "small", EG.codebookVersion: 1, EG.codesPerLevel: 1, EG.codewords: "AA"}
    codebook = change.create(iri("codebook"), EG.Codebook, fitted)
    codes = {EG.codesOf: iri("memo"), EG.codebook: codebook, EG.coarseCode: 0, EG.fineCode: 0}
    change.generate(iri("codes"), EG.KeptCodes, codes)

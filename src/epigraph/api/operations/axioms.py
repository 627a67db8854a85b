"""The user's own axioms and facts in the workspace, and the ways in and out."""


class AxiomOperations:
    pass

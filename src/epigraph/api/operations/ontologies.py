"""The reasoner's tools, on a file or on the workspace."""


class OntologyOperations:
    pass

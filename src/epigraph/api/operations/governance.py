"""Learning and promotion reviews."""


class GovernanceOperations:
    pass

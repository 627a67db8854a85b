"""Feedback and recommendations."""


class RecommendationOperations:
    pass

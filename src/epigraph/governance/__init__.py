"""Promotion reviews: the evidence on a candidate, the policy, the reasoner's verdict, decisions."""

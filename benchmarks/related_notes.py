"""How well `recommend` finds the notes that a vault's authors linked, beside plain cosine.

    python benchmarks/related_notes.py VAULT

Two notes are related if either links to the other. The recommender does not read the links. The
baseline ranks notes by the cosine of their mean passage vector, from the same embedder.

  note     each linked note is asked about by its path; nDCG@10
  words    each linked note's title is the query, and the note itself is left out; nDCG@10
  history  a seeded walk along links marks three notes; is the fourth among the ten to read next?
"""

WALKS = 300

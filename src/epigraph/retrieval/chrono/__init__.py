"""ChronoID: a passage's time bucket and its two content codes. `ids.ChronoIds` is the way in."""

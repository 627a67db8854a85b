"""`onto check` with the service warm, against owlready2's `sync_reasoner`.

Our time is the whole command, from process start to exit; it reads the file and reasons anew each
time. The peer's is `sync_reasoner` alone, on an ontology that it has already loaded. It needs
`java` on the PATH. Both must find the same unsatisfiable classes.
"""

from pathlib import Path
from statistics import median

import owlready2
import pyoxigraph
from harness import fresh_product, parser, show, timed


def peer(file: Path) -> tuple[set[str], float]:
    world = owlready2.World()
    world.get_ontology(file.as_uri()).load()
    _, seconds = timed(lambda: owlready2.sync_reasoner(world, debug=0))
    return {each.iri for each in world.inconsistent_classes()} - {owlready2.Nothing.iri}, seconds


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("files", nargs="+", type=Path)
    arguments.add_argument("--runs", type=int, default=5)
    given = arguments.parse_args()
    with fresh_product() as product:
        for file in map(Path.resolve, given.files):
            readable = file
            if file.suffix == ".ttl":  # The peer does not read Turtle.
                readable = product.scratch / f"{file.stem}.nt"
                pyoxigraph.serialize(pyoxigraph.parse(path=file), readable)
            product.run("onto", "check", file)
            runs = [(product.run("onto", "check", file), peer(readable)) for _ in range(given.runs)]
            ours, theirs = (median(run[side][1] for run in runs) for side in (0, 1))
            agree = all(set(mine["unsatisfiable"]) == its for (mine, _), (its, _) in runs)
            show(file=file.name, ours=ours, owlready2=theirs, faster=theirs / ours, agree=agree)


if __name__ == "__main__":
    main()

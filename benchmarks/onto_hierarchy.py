"""`onto classify` against a hierarchy that HermiT printed, and `onto check` on any other files."""

import re
from pathlib import Path

from harness import fresh_product, parser, show, timed

from epigraph.api.errors import UsageError


def expected_links(text: str, kind: str) -> set[tuple[str, str]]:
    """Each term with its direct parents and its equivalents, by the ends of their IRIs."""
    plural = {"Class": "Classes", "ObjectProperty": "ObjectProperties"}[kind]
    groups = [
        re.findall(r"(?<!\S):(\S+)", re.sub(r"ObjectInverseOf\( \S+ \)", "", members))
        for members in re.findall(rf"Equivalent{plural}\(((?: :\S+| \w+\( \S+ \))+) \)", text)
    ]
    alike = {name: group for group in groups for name in group}
    below = re.findall(rf"Sub{kind}Of\( :(\S+) :(\S+) \)", text)
    links = {(a, b) for s, p in below for a in alike.get(s, [s]) for b in alike.get(p, [p])}
    return links | {(a, b) for group in groups for a in group for b in group if a != b}


def found_links(placements: list[dict]) -> set[tuple[str, str]]:
    return {
        (each["iri"].partition("#")[2], other.partition("#")[2])
        for each in placements
        for other in each["parents"] + each["equivalents"]
    }


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("ontology", type=Path)
    arguments.add_argument("hierarchy", type=Path)
    arguments.add_argument("--check", nargs="*", type=Path, default=[])
    given = arguments.parse_args()
    with fresh_product() as product:
        result, seconds = product.run("onto", "classify", given.ontology, "--properties")
        for kind, key in (("Class", "classes"), ("ObjectProperty", "properties")):
            expected, found = (
                expected_links(given.hierarchy.read_text(), kind),
                found_links(result[key]),
            )
            missing, extra = len(expected - found), len(found - expected)
            show(of=key, links=len(expected), missing=missing, extra=extra, seconds=seconds)
        for file in given.check:
            try:
                result, seconds = timed(lambda file=file: product.api.onto_check(file))
            except UsageError as error:
                show(file=file.name, refused=str(error))
                continue
            verdict, empty = result["verdict"], len(result["unsatisfiable"])
            show(file=file.name, verdict=verdict, unsatisfiable=empty, seconds=seconds)


if __name__ == "__main__":
    main()

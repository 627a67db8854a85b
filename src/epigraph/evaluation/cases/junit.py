"""A run as JUnit XML, in which exactly what fails the run is a failure."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from epigraph.api.operations.evaluation_results import EvalRun
from epigraph.evaluation.records import shortened


def junit_of(run: EvalRun, name: str) -> str:
    """A case that was failing already is skipped, as pytest reports an expected failure."""
    suite = SubElement(root := Element("testsuites"), "testsuite", name=name)
    for result in run["results"]:
        title = f"{shortened(' '.join(result['task'].split()), 100)} [{result['id'][-8:]}]"
        case = SubElement(suite, "testcase", classname=f"{name}.{result['split']}", name=title)
        if not result["passed"]:
            broke = run["regressed"] and result["before"]
            kind = "error" if run["failed"] else "failure" if broke else "skipped"
            told = SubElement(case, kind, message=result["reason"] or "")
            told.text = f"Expected: {result['expected']}\nAnswered: {result['output']}"
    suite.set("tests", str(run["cases"]))
    for total, kind in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(total, str(len(suite.findall(f"*/{kind}"))))
    indent(root)
    return tostring(root, encoding="unicode") + "\n"

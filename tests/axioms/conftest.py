import shutil

import pytest
from support import ROOT

from epigraph.api.operations import Operations
from epigraph.api.workspace import outcome
from epigraph.kg.change import Principal
from epigraph.service.callers import Caller
from epigraph.service.dispatch import Dispatcher


class InProcess(Operations):
    """The operations without HTTP, so that the tests share one JVM and the models."""

    def __init__(self, memory, cwd, agent=None):
        self.memory = memory
        self._caller = Caller(Principal(agent), cwd, (cwd,))

    def called_by(self, agent, cwd=None):
        return InProcess(self.memory, cwd or self._caller.cwd, agent)

    def call(self, name, arguments):
        job = Dispatcher(self.memory).start(self._caller, name, arguments)
        job.finished.result()
        return outcome(job.state())

    def holds(self, pattern, **options):
        return self.sparql(f"ASK {{ {pattern} }}", **options)["boolean"]

    def column(self, query):
        rows = self.sparql(query)["results"]["bindings"]
        return sorted(cell["value"] for row in rows for cell in row.values())


@pytest.fixture
def examples(tmp_path):
    return shutil.copytree(ROOT / "examples" / "lab", tmp_path / "lab")


@pytest.fixture
def reopened(open_memory, tmp_path):
    return lambda: InProcess(open_memory(), tmp_path)


@pytest.fixture
def bare(reopened):
    return reopened()


@pytest.fixture
def lab(bare, examples):
    bare.onto_import(examples / "lab.ttl", shapes=[examples / "lab-shapes.ttl"])
    return bare

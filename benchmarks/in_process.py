"""For benchmarks that look behind the operations."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from harness import Product

from epigraph.api.settings import Settings
from epigraph.models.shelf import Shelf
from epigraph.reasoning.hermit.client import Hermit
from epigraph.retrieval.memory import Memory


@contextmanager
def memory_of(product: Product) -> Iterator[Memory]:
    """Stops the product's service, and opens its workspace here."""
    product.api.stop()
    with (
        closing(Hermit(seconds=120, heap_mb=1024)) as hermit,
        closing(Memory(product.api.folder, Shelf(Settings()), hermit)) as memory,
    ):
        yield memory

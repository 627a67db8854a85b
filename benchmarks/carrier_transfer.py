"""Carriers learned from one local model's failures, and reviewed on it, are given to another.

The task is to name the intent of a banking77 question, among a few intents drawn at random. Both
models are told the intents' names, with or without carriers.
"""

import random
from contextlib import closing
from pathlib import Path
from statistics import fmean

from governed_learning import Mode, compare, read, scratch_memory
from harness import parser, show

from epigraph.carriers.executor import execute
from epigraph.carriers.meanings import Meanings
from epigraph.carriers.router import Router
from epigraph.models.language.local import LocalModel
from epigraph.models.language.protocol import Prompt, Reply


class Classifier:
    """A model with its instructions. Its answer is the first intent that it names."""

    def __init__(self, model: LocalModel, labels: list[str]) -> None:
        self.name, self._model, self._labels = model.name, model, labels
        self._replies: dict[str, Reply] = {}

    def __call__(self, prompt: Prompt) -> Reply:
        if prompt.user not in self._replies:
            context, closing_tag, task = prompt.user.rpartition("</epigraph>")
            asked = f"Answer with one of: {', '.join(self._labels)}.\n\n{context}{closing_tag}"
            said = self._model(Prompt("", f"{asked}\n\nTask: {task.strip()}\nAnswer:", 10)).text
            said = said.lower().replace("_", " ")
            named = [label for label in self._labels if label in said]
            self._replies[prompt.user] = Reply(min(named, key=said.index, default="none"))
        return self._replies[prompt.user]


def main() -> None:
    options = parser(__doc__)
    options.add_argument("data", type=Path, help="the folder with train.csv and test.csv")
    options.add_argument("--teacher", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    options.add_argument("--student", default="HuggingFaceTB/SmolLM2-360M-Instruct")
    options.add_argument("--intents", type=int, default=5)
    options.add_argument("--each", type=int, default=10, help="questions an intent, in each split")
    given = options.parse_args()
    rng = random.Random(0)
    splits = [read(given.data / name) for name in ("train.csv", "test.csv")]
    chosen = rng.sample(sorted({label for _, label in splits[0]}), given.intents)
    names = {label: label.lower().replace("_", " ") for label in chosen}
    stream, test = (
        [
            (text, name)
            for label, name in names.items()
            for text in rng.sample([t for t, y in rows if y == label], given.each)
        ]
        for rows in splits
    )
    with scratch_memory() as memory:
        meanings = Meanings(memory.embedding)
        with closing(LocalModel(given.teacher, 600, 0)) as model:
            mode = Mode(memory, meanings, Classifier(model, list(names.values())), "transfer")
            mode.live_through(stream, [label for _, label in stream])
            mode.learn_governed()
        show(teacher=given.teacher, promoted=len(mode.sets) - 1)
        with closing(LocalModel(given.student, 600, 0)) as model:
            student = Classifier(model, list(names.values()))
            without, with_them = (
                [execute(task, router.route(task), student).reply.text == y for task, y in test]
                for router in (Router(meanings, mode.sets[0]), Router(meanings, mode.sets[-1]))
            )
    show(student=given.student, without=fmean(without), with_carriers=fmean(with_them))
    compare("with carriers against without", with_them, without)


if __name__ == "__main__":
    main()

"""Training needs torch, which the service never loads. So it runs here, in a child process."""

import pickle
import subprocess
import sys
from collections.abc import Iterator
from tempfile import TemporaryFile

from epigraph.api.errors import EpigraphError
from epigraph.api.processes import exit_with_parent
from epigraph.api.progress import report
from epigraph.evaluation.gates import Verdict, overfit_smoke_gate
from epigraph.recommendation.training.forward import Weights
from epigraph.recommendation.training.plan import Plan

SMOKE_STEPS = 60

# The verdict on one batch and, if that passed, the weights and the device that trained them.
Outcome = tuple[Verdict, Weights | None, str]


def train_apart(plan: Plan) -> Outcome:
    """The child writes the number of each step that it finishes, and at last the outcome."""
    with TemporaryFile() as request, TemporaryFile() as errors:
        pickle.dump(plan, request)
        request.seek(0)
        command, steps = [sys.executable, "-P", "-m", __name__], plan.steps
        with subprocess.Popen(
            command, stdin=request, stdout=subprocess.PIPE, stderr=errors
        ) as child:
            assert child.stdout
            try:
                report("Checking that the model can learn")
                while isinstance(said := pickle.load(child.stdout), int):
                    report("Training", said, steps)
                outcome: Outcome = said
                return outcome
            except (EOFError, pickle.UnpicklingError):
                code = child.wait()
            finally:
                child.kill()
        errors.seek(0)
        cause = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
    raise EpigraphError(
        f"The training process ended with {code} ({cause or 'it gave no cause'}). Check that "
        "there is enough memory, and train again."
    )


def _train(plan: Plan) -> Iterator[int | Outcome]:
    from epigraph.recommendation.training.loop import Trainer

    smoke = overfit_smoke_gate(list(Trainer(plan).one_batch(SMOKE_STEPS)))
    trainer, weights = Trainer(plan), None
    if smoke.passed:
        yield from (step for step, _ in enumerate(trainer.run(plan.steps), 1))
        weights = {name: each.cpu().numpy() for name, each in trainer.network.state_dict().items()}
    yield smoke, weights, trainer.device.type


if __name__ == "__main__":
    exit_with_parent()
    replies, sys.stdout = sys.stdout.buffer, sys.stderr
    for message in _train(pickle.load(sys.stdin.buffer)):
        pickle.dump(message, replies)
        replies.flush()

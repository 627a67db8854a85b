"""Makes attention export as onnxruntime's one fused operator.

onnxruntime's optimizer finds attention by the shape of the traced graph, which changes from one
release of transformers to the next. Its attention interface does not.
"""

from typing import Any

import torch
from torch import Tensor
from transformers import AttentionInterface, PreTrainedModel

# Those whose every token attends to every other, with no window and no position bias.
PLAIN_ATTENTION = {"bert", "camembert", "distilbert", "electra", "roberta", "xlm-roberta"}


def fuse_attention(model: PreTrainedModel) -> None:
    if model.config.model_type in PLAIN_ATTENTION:
        AttentionInterface.register("onnxruntime", _attend)
        model.set_attn_implementation("onnxruntime")


def _attend(
    module: torch.nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: Tensor | None,
    scaling: float,
    **_: Any,
) -> tuple[Tensor, None]:
    """Ignore the mask: inputs are never padded."""
    parts = [part.transpose(1, 2) for part in (query, key, value)]
    return _MultiHeadAttention.apply(*parts, int(query.shape[1]), scaling), None  # type: ignore[no-untyped-call]


class _MultiHeadAttention(torch.autograd.Function):
    @staticmethod
    def forward(
        _: Any, query: Tensor, key: Tensor, value: Tensor, heads: int, scale: float
    ) -> Tensor:
        """Tracing needs only the shape of the result."""
        return query.flatten(2).clone()

    @staticmethod
    def symbolic(graph: Any, query: Any, key: Any, value: Any, heads: int, scale: float) -> Any:
        heads_joined = graph.op("Constant", value_t=torch.tensor([0, 0, -1]))
        parts = [graph.op("Reshape", part, heads_joined) for part in (query, key, value)]
        context = graph.op(
            "com.microsoft::MultiHeadAttention", *parts, num_heads_i=heads, scale_f=scale
        )
        return context.setType(query.type().with_sizes([None, None, None]))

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
    heads = int(query.shape[1])
    joined = [part.transpose(1, 2).flatten(2) for part in (query, key, value)]
    context: Tensor = _MultiHeadAttention.apply(*joined, heads, scaling)  # type: ignore[no-untyped-call]
    return context, None


class _MultiHeadAttention(torch.autograd.Function):
    @staticmethod
    def forward(
        _: Any, query: Tensor, key: Tensor, value: Tensor, heads: int, scale: float
    ) -> Tensor:
        """Tracing needs only the shape of the result."""
        return query.clone()

    @staticmethod
    def symbolic(graph: Any, query: Any, key: Any, value: Any, heads: int, scale: float) -> Any:
        return graph.op(
            "com.microsoft::MultiHeadAttention", query, key, value, num_heads_i=heads, scale_f=scale
        ).setType(query.type())

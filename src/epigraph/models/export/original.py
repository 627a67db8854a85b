"""A model as sentence-transformers runs it, wrapped so that one trace captures all of it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from sentence_transformers import CrossEncoder, SentenceTransformer
from sentence_transformers.base.modules import Router, Transformer
from sentence_transformers.sentence_transformer.modules import Pooling, StaticEmbedding
from tokenizers import Tokenizer
from torch import Tensor

from epigraph.api.errors import ModelUnavailable
from epigraph.models import nli
from epigraph.models.manifest import Prompt, Role

# Attention takes memory by the square of the length, and some models set no limit at all.
MAX_TOKENS = 2048
NLI_COLUMNS = {
    "contradiction": nli.CONTRADICTION,
    "entailment": nli.ENTAILMENT,
    "neutral": nli.NEUTRAL,
}


class Original(torch.nn.Module):
    """`forward` takes unpadded token ids; `expected` is what the library itself answers."""

    query_prompt: Prompt
    passage_prompt: Prompt

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model
        self.max_tokens = min(model.max_seq_length or MAX_TOKENS, MAX_TOKENS)
        if isinstance(model[0], Transformer):
            model.max_seq_length = self.max_tokens

    def tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer.from_str(self.model.tokenizer.backend_tokenizer.to_str())
        tokenizer.no_padding()
        tokenizer.enable_truncation(self.max_tokens, direction=self.model.tokenizer.truncation_side)
        return tokenizer

    def expected(self, inputs: Sequence[Any]) -> NDArray[np.float32]:
        raise NotImplementedError

    def _features(self, input_ids: Tensor, token_type_ids: Tensor) -> dict[str, Tensor]:
        features = {"input_ids": input_ids, "attention_mask": torch.ones_like(input_ids)}
        if "token_type_ids" in self.model.tokenizer.model_input_names:
            features["token_type_ids"] = token_type_ids
        return features


class OriginalEmbedder(Original):
    def __init__(self, model: SentenceTransformer) -> None:
        super().__init__(model)
        prompts = model.prompts
        query = prompts.get("query")
        passage = prompts.get("document") or prompts.get("passage") or prompts.get("corpus")
        if model.default_prompt_name and not (query or passage):
            query = passage = prompts[model.default_prompt_name]
        self.query_prompt = self._prompt(query)
        self.passage_prompt = self._prompt(passage)

    def forward(self, input_ids: Tensor, token_type_ids: Tensor, unpooled_tokens: Tensor) -> Tensor:
        features = self._encode(input_ids, token_type_ids)
        for module in list(self.model)[1:]:
            if isinstance(module, Pooling) and not module.include_prompt:
                features["sentence_embedding"] = self._pool(module, features, unpooled_tokens)
            else:
                features = module(features)
        vectors = features["sentence_embedding"][:, : self.model.truncate_dim]
        return torch.nn.functional.normalize(vectors)

    def expected(self, inputs: Sequence[Any]) -> NDArray[np.float32]:
        prompt = self.query_prompt.text
        return np.asarray(self.model.encode_query(inputs, prompt=prompt, normalize_embeddings=True))

    def _encode(self, input_ids: Tensor, token_type_ids: Tensor) -> dict[str, Tensor]:
        return dict(self.model[0](self._features(input_ids, token_type_ids)))

    def _pool(self, pooling: Pooling, features: dict[str, Any], unpooled_tokens: Tensor) -> Tensor:
        """A trace freezes the prompt's length, so pool for both and let the input choose."""
        lengths = self.query_prompt.unpooled_tokens, self.passage_prompt.unpooled_tokens
        as_query, as_passage = (
            pooling(features | {"prompt_length": length})["sentence_embedding"]
            for length in lengths
        )
        return torch.where(unpooled_tokens == lengths[0], as_query, as_passage)

    def _prompt(self, text: str | None) -> Prompt:
        if not text:
            return Prompt()
        return Prompt(text, self.model.preprocess([""], prompt=text).get("prompt_length", 0))


class OriginalStaticEmbedder(OriginalEmbedder):
    """A table of token vectors with no transformer, such as Model2Vec makes."""

    def tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer.from_str(self.model.tokenizer.to_str())
        tokenizer.post_processor = None
        return tokenizer

    def _encode(self, input_ids: Tensor, token_type_ids: Tensor) -> dict[str, Tensor]:
        total = self.model[0].embedding.weight[input_ids].sum(dim=1)
        return {"sentence_embedding": total / torch.ones_like(input_ids).sum().clamp(min=1)}


class OriginalReranker(Original):
    def __init__(self, model: CrossEncoder) -> None:
        super().__init__(model)
        self.query_prompt = Prompt(model.prompts.get(model.default_prompt_name or "") or "")
        self.passage_prompt = Prompt()

    def forward(self, input_ids: Tensor, token_type_ids: Tensor, unpooled_tokens: Tensor) -> Tensor:
        return self._finish(self.model(self._features(input_ids, token_type_ids))["scores"])

    def expected(self, inputs: Sequence[Any]) -> NDArray[np.float32]:
        logits = self.model.predict(
            inputs, activation_fn=torch.nn.Identity(), convert_to_tensor=True
        )
        return self._finish(logits.reshape(len(inputs), -1)).numpy()

    def _finish(self, logits: Tensor) -> Tensor:
        return logits


class OriginalNli(OriginalReranker):
    def __init__(self, model: CrossEncoder) -> None:
        super().__init__(model)
        labels = {name.lower(): index for index, name in self.model.config.id2label.items()}
        if labels.keys() != NLI_COLUMNS.keys():
            raise ModelUnavailable(
                f"its labels are {', '.join(labels)}, not contradiction, entailment and neutral"
            )
        self._columns = [labels[name] for name in sorted(labels, key=NLI_COLUMNS.__getitem__)]

    def _finish(self, logits: Tensor) -> Tensor:
        return logits[:, self._columns].softmax(dim=1)


def load_original(role: Role, source: str, offline: bool) -> Original:
    options: dict[str, Any] = {
        "device": "cpu",
        "local_files_only": offline,
        "model_kwargs": {"attn_implementation": "eager", "dtype": torch.float32},
    }
    if role == "embedder":
        embedder = SentenceTransformer(source, **options)
        if any(isinstance(module, Router) for module in embedder):
            raise ModelUnavailable("it has one network for queries and another for passages")
        is_static = isinstance(embedder[0], StaticEmbedding)
        return (OriginalStaticEmbedder if is_static else OriginalEmbedder)(embedder).eval()
    model = CrossEncoder(source, **options)
    if role == "nli":
        return OriginalNli(model).eval()
    if model.num_labels != 1:
        raise ModelUnavailable(f"it gives {model.num_labels} scores for a pair, not one")
    return OriginalReranker(model).eval()

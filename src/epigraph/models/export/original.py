"""A model as sentence-transformers runs it, wrapped so that one trace captures all of it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from sentence_transformers import CrossEncoder, SentenceTransformer
from sentence_transformers.sentence_transformer.modules import Pooling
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
        self.query_prompt = self._prompt("query")
        self.passage_prompt = self._prompt("document", "passage", "corpus")

    def forward(self, input_ids: Tensor, token_type_ids: Tensor, unpooled_tokens: Tensor) -> Tensor:
        features = self._features(input_ids, token_type_ids)
        for module in self.model:
            if isinstance(module, Pooling) and not module.include_prompt:
                positions = torch.ones_like(input_ids).cumsum(dim=1)
                features["attention_mask"] = (positions > unpooled_tokens).long()
            features = module(features)
        vectors = features["sentence_embedding"][:, : self.model.truncate_dim]
        return torch.nn.functional.normalize(vectors)

    def expected(self, inputs: Sequence[Any]) -> NDArray[np.float32]:
        prompt = self.query_prompt.text
        return np.asarray(self.model.encode_query(inputs, prompt=prompt, normalize_embeddings=True))

    def _prompt(self, *names: str) -> Prompt:
        prompts = [
            self.model.prompts.get(name) for name in (*names, self.model.default_prompt_name)
        ]
        text = next(filter(None, prompts), None)
        if text is None:
            return Prompt()
        return Prompt(text, self.model.preprocess([""], prompt=text).get("prompt_length", 0))


class OriginalReranker(Original):
    def __init__(self, model: CrossEncoder) -> None:
        super().__init__(model)
        self.query_prompt = Prompt(model.prompts.get(model.default_prompt_name) or "")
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
        labels = {name.lower(): index for index, name in model.config.id2label.items()}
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
        return OriginalEmbedder(SentenceTransformer(source, **options)).eval()
    model = CrossEncoder(source, **options)
    if role == "nli":
        return OriginalNli(model).eval()
    if model.num_labels != 1:
        raise ModelUnavailable(f"it gives {model.num_labels} scores for a pair, not one")
    return OriginalReranker(model).eval()

"""`python -m epigraph.models.language.local_child SOURCE`

Prints one JSON line when the model is loaded, and then one for each prompt on standard input.
"""

import json
import os
import sys
from dataclasses import asdict
from typing import Any, TextIO

from epigraph.api.processes import exit_with_parent
from epigraph.models.export.download import must_work_offline
from epigraph.models.language.protocol import Prompt, PromptRefused, Reply


class Chat:
    def __init__(self, source: str) -> None:
        options = {"local_files_only": must_work_offline(source), "trust_remote_code": False}
        # Imported late, so that a model that cannot be had fails without waiting for torch.
        import torch
        from transformers import AutoModelForCausalLM, AutoTokenizer

        self._tokenizer: Any = AutoTokenizer.from_pretrained(source, **options)
        if not self._tokenizer.chat_template:
            raise ValueError("it has no chat template")
        # Most processors only emulate the half precision that weights are stored in.
        device, dtype = ("cuda", "auto") if torch.cuda.is_available() else ("cpu", "float32")
        self._model: Any = AutoModelForCausalLM.from_pretrained(source, dtype=dtype, **options)
        self._model.to(device)

    def reply(self, prompt: Prompt) -> Reply:
        inputs = self._encode(prompt).to(self._model.device)
        length = inputs["input_ids"].shape[1]
        config = self._model.config.get_text_config()
        window = getattr(config, "max_position_embeddings", None) or sys.maxsize
        if length >= window:
            raise PromptRefused(f"it has {length} tokens, and the model reads {window}")
        limit = min(prompt.max_tokens, window - length)
        sampling = {"temperature": float(prompt.temperature)} if prompt.temperature else {}
        output = self._model.generate(
            **inputs, max_new_tokens=limit, do_sample=bool(sampling), **sampling
        )
        tokens = output[0, length:].tolist()
        ends = self._model.generation_config.eos_token_id
        cut_off = tokens[-1] not in (ends if isinstance(ends, list) else [ends])
        text = self._tokenizer.decode(tokens, skip_special_tokens=True)
        return Reply(text, cut_off, length, len(tokens))

    def _encode(self, prompt: Prompt) -> Any:
        from jinja2 import TemplateError

        options = {"add_generation_prompt": True, "return_dict": True, "return_tensors": "pt"}
        try:
            return self._tokenizer.apply_chat_template(prompt.messages(), **options)
        except TemplateError:  # Some templates refuse a system message.
            merged = Prompt("", prompt.as_text())
            return self._tokenizer.apply_chat_template(merged.messages(), **options)


def serve(source: str, answers: TextIO) -> None:
    chat = Chat(source)
    print("{}", file=answers, flush=True)
    for line in sys.stdin:
        try:
            answer = asdict(chat.reply(Prompt(**json.loads(line))))
        except PromptRefused as refusal:
            answer = {"refused": str(refusal)}
        print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__":
    exit_with_parent()
    os.environ["TQDM_DISABLE"] = "1"  # Standard error is the service's log.
    # What a library prints must not be taken for an answer.
    with os.fdopen(os.dup(1), "w") as to_parent:
        os.dup2(2, 1)
        try:
            serve(sys.argv[1], to_parent)
        except Exception as error:
            print(json.dumps({"error": str(error) or repr(error)}), file=to_parent)
            sys.exit(2)

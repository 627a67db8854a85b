import string

import pytest


@pytest.fixture
def tiny_bert(tmp_path):
    """Return a function that saves a one-layer BERT with random weights, and gives its folder."""
    import torch
    from transformers import BertConfig, BertForSequenceClassification, BertTokenizer

    def save(labels=("score",)):
        letters = [prefix + letter for prefix in ("", "##") for letter in string.ascii_lowercase]
        tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters]
        config = BertConfig(
            vocab_size=len(tokens),
            hidden_size=32,
            num_hidden_layers=1,
            num_attention_heads=2,
            intermediate_size=64,
            max_position_embeddings=64,
            initializer_range=0.3,
            id2label=dict(enumerate(labels)),
        )
        folder = tmp_path / "tiny-bert"
        torch.manual_seed(0)
        BertForSequenceClassification(config).save_pretrained(folder)
        BertTokenizer(vocab={token: i for i, token in enumerate(tokens)}).save_pretrained(folder)
        return folder

    return save

"""Pretrained BERT, reading our own character ids."""

import torch
from torch import Tensor, nn

from mingshi.default.views import MASK

BERT = "google-bert/bert-base-chinese"
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
torch.backends.cudnn.benchmark = True
# BERT's vocabulary lacks these, and its tokenizer drops blanks.
_STAND_INS = {"“": '"', "”": '"', "‘": "'", "’": "'", "—": "-", "…": ".", "\n": "[SEP]"}
_STAND_INS |= {" ": "[unused1]", MASK: "[MASK]"}
_REWORDINGS = 12


def half_precision() -> torch.autocast:
    return torch.autocast(DEVICE.type, dtype=torch.bfloat16)


class CharacterBert(nn.Module):
    """BERT over the ids of an `Alphabet`, with one state for each character."""

    def __init__(self, source: str, characters: str) -> None:
        from transformers import AutoTokenizer, BertForMaskedLM

        super().__init__()
        vocabulary = AutoTokenizer.from_pretrained(source).get_vocab()
        tokens = ["[UNK]", *(_STAND_INS.get(char, char) for char in characters), "[MASK]", "[CLS]"]
        rows = torch.tensor([vocabulary.get(token, vocabulary["[UNK]"]) for token in tokens])
        self.mask_id, self._first_id = len(tokens) - 2, len(tokens) - 1
        pretrained = BertForMaskedLM.from_pretrained(source)
        self.bert, self._transform = pretrained.bert, pretrained.cls.predictions.transform
        table = self.bert.embeddings.word_embeddings.weight.detach()[rows]
        self.table = self.bert.embeddings.word_embeddings = nn.Embedding.from_pretrained(
            table, freeze=False
        )
        bias = pretrained.cls.predictions.bias.detach()[rows]
        # Characters that BERT lacks share one row, and rewording must not draw them.
        self.register_buffer("_bias", bias.masked_fill(rows == vocabulary["[UNK]"], -1e4))
        self.width = table.shape[1]

    def forward(self, ids: Tensor, real: Tensor | None = None) -> Tensor:
        """`real` is false where a row is only padded."""
        ids = nn.functional.pad(ids, (1, 0), value=self._first_id)
        mask = None if real is None else nn.functional.pad(real, (1, 0), value=True)
        return self.bert(input_ids=ids, attention_mask=mask).last_hidden_state[:, 1:]

    def seed(self, characters: nn.Embedding) -> None:
        """Start a student from BERT's sense of each character, which helps the rare ones."""
        table = self.table.weight.detach()[: characters.num_embeddings]
        reduced = torch.linalg.svd(table - table.mean(0), full_matrices=False).U
        reduced = reduced[:, : characters.embedding_dim]
        characters.weight.data.copy_(0.5 * reduced / reduced.std())

    @torch.no_grad()
    def reword(self, ids: Tensor, share: float) -> Tensor:
        """Redraw a share of the characters from the language model; call before fine-tuning."""
        chosen = torch.rand(ids.shape, device=ids.device) < share
        with half_precision():
            states = self._transform(self(ids.masked_fill(chosen, self.mask_id))[chosen])
            logits = (states @ self.table.weight.T + self._bias)[:, : self.mask_id]
        likeliest, characters = logits.float().topk(_REWORDINGS)
        drawn = torch.multinomial((likeliest / 1.2).softmax(-1), 1)
        return ids.masked_scatter(chosen, characters.gather(1, drawn))

"""The pretrained teacher, and the optimisation loop that every network here uses."""

import math
import time
from collections.abc import Callable, Iterator
from typing import Any

import torch
from torch import Tensor, nn

BERT = "google-bert/bert-base-chinese"
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
torch.backends.cudnn.benchmark = True
# BERT's vocabulary lacks these, and its tokenizer drops blanks.
_STAND_INS = {"“": '"', "”": '"', "‘": "'", "’": "'", "—": "-", "…": ".", "\n": "[SEP]"}
_STAND_INS[" "] = "[unused1]"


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
        self.register_buffer("_bias", pretrained.cls.predictions.bias.detach()[rows])
        self.width = table.shape[1]

    def forward(
        self, ids: Tensor, real: Tensor | None = None, added: Tensor | None = None
    ) -> Tensor:
        inputs = self.table(nn.functional.pad(ids, (1, 0), value=self._first_id))
        if real is not None:
            real = nn.functional.pad(real, (1, 0), value=True)
        if added is not None:
            inputs = inputs + nn.functional.pad(added, (0, 0, 1, 0))
        return self.bert(inputs_embeds=inputs, attention_mask=real).last_hidden_state[:, 1:]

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
        drawn = torch.multinomial((logits.float() / 1.3).softmax(-1), 1)[:, 0]
        return ids.masked_scatter(chosen, drawn)


def optimise(
    model: nn.Module,
    groups: list[dict[str, Any]],
    losses: Iterator[Tensor],
    progress: Callable[[int], float],
    checkpoint: Callable[[], None] = lambda: None,
) -> None:
    """Minimise `losses` until `progress(step)` reaches 1, with warm-up and cosine decay."""
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    rates = [group["lr"] for group in optimiser.param_groups]
    model.train()
    step, reported, total, count = 0, 0, 0.0, 0
    while (done := progress(step)) < 1:
        scale = min(1, (done + 0.001) / 0.04) * (0.505 + 0.495 * math.cos(math.pi * done))
        for group, rate in zip(optimiser.param_groups, rates, strict=True):
            group["lr"] = rate * scale
        with half_precision():
            loss = next(losses)
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        step, total, count = step + 1, total + loss.detach(), count + 1
        if int(done * 5) > reported:
            print(f"{done:4.0%} step {step} loss {float(total) / count:.4f}", flush=True)
            reported, total, count = int(done * 5), 0.0, 0
            checkpoint()
    model.eval()
    checkpoint()


def for_minutes(minutes: float) -> Callable[[int], float]:
    started = time.monotonic()
    return lambda _: (time.monotonic() - started) / (60 * minutes)

"""Adapt an encoder's vocabulary and weights to the training and the unlabelled abstracts."""

from pathlib import Path
from statistics import fmean

import typer
from transformers import AutoModel, AutoTokenizer, set_seed

from bioie_spacy.corpora.splits import read_training_records
from bioie_spacy.training.adaptation import adapt_vocabulary, train_masked_words


def main(name: str, corpus: Path, output: Path, gpu_id: int = -1, new_words: int = 6000) -> None:
    def texts(part: str) -> list[str]:
        paths = sorted((corpus / part).glob("*.jsonl"))
        return [record.text for record in read_training_records(paths, corpus / "held_out.txt")]

    set_seed(0)
    # The annotated abstracts count twice: the unlabelled ones are nearly all clinical.
    abstracts = 2 * texts("train") + texts("unlabelled")
    encoder = AutoModel.from_pretrained(name, attn_implementation="eager")
    tokenizer = AutoTokenizer.from_pretrained(name)
    tokenizer = adapt_vocabulary(tokenizer, encoder, abstracts, size=new_words)
    tokenizer.save_pretrained(output)
    encoder.to("cpu" if gpu_id < 0 else f"cuda:{gpu_id}")
    losses = []
    for step, steps, loss in train_masked_words(tokenizer, encoder, abstracts):
        losses.append(loss)
        if step % 100 == 0 or step == steps:
            print(f"step {step} of {steps}: loss {fmean(losses[-100:]):.2f}", flush=True)
            encoder.save_pretrained(output)


if __name__ == "__main__":
    typer.run(main)

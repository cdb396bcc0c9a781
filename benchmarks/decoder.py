"""A local language model on 16 dialogues, 60 tokens each, beside `generate()` on the same ids.

python benchmarks/decoder.py [MODEL] [alone]

With `alone`, the texts are also held against those of `generate()` on one dialogue at a time.
"""

import sys
import time

import torch
from common import rows, table
from transformers import AutoModelForCausalLM, AutoTokenizer

from sumlens._support.spec import parse
from sumlens.options import Running
from sumlens.summarizers.build import build
from sumlens.summarizers.generative.prompts import INSTRUCTION
from sumlens.text import Documents

NAME = next((one for one in sys.argv[1:] if one != "alone"), "HuggingFaceTB/SmolLM2-135M-Instruct")
SOURCES = [row["source"] for row in rows("dialogsum_test.jsonl")[:16]]
TOKENS = 60

system = build(parse(f"hf:{NAME},max_tokens={TOKENS}"), Running(no_cache=True), "truncate")
tokenizer = AutoTokenizer.from_pretrained(system.checkpoint.folder(), padding_side="left")
model = AutoModelForCausalLM.from_pretrained(system.checkpoint.folder(), dtype=torch.float32)
model.to(system.hardware.device)


def with_generate(texts):
    prompts = [INSTRUCTION.format(text=text, length="3 sentences") for text in texts]
    inputs = tokenizer.apply_chat_template(
        [[{"role": "user", "content": prompt}] for prompt in prompts],
        add_generation_prompt=True,
        padding=True,
        return_tensors="pt",
    ).to(model.device)
    outputs = model.generate(**inputs, max_new_tokens=TOKENS, do_sample=False)
    written = outputs[:, inputs["input_ids"].shape[1] :]
    return [text.strip() for text in tokenizer.batch_decode(written, skip_special_tokens=True)]


def with_ours(texts):
    return [summary.text for summary in system.summarize(Documents(texts))]


tools = {"`generate()`, one padded batch": with_generate, "Sumlens": with_ours}
if "alone" in sys.argv:
    tools = {"`generate()`, alone": lambda texts: [with_generate([t])[0] for t in texts], **tools}
with_ours(["Ann: Hello."])
row, expected = table(NAME, "Seconds a document", "Texts equal to the first row's"), None
for label, write in tools.items():
    start = time.perf_counter()
    texts = write(SOURCES)
    seconds, expected = (time.perf_counter() - start) / len(texts), expected or texts
    row(label, seconds, str(sum(map(str.__eq__, texts, expected, strict=True))))

"""Tiny models with random weights, and a scripted chat server on 127.0.0.1."""

import json
import threading
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

WORDS = ["<s>", "<pad>", "</s>", "<unk>", ".", "<n>", *(f"w{number}" for number in range(54))]


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """The folder of a model of a family, with heads of a size and these generation settings."""
    import torch
    import transformers

    @cache
    def save(family, head=64, seed=0, **settings):
        ids = {"vocab_size": len(WORDS), "pad_token_id": 1, "eos_token_id": 2}
        if "t5" in family:
            shape = {"d_model": 32, "d_kv": head, "d_ff": 64, "num_layers": 2, "num_heads": 2}
            shape |= {"feed_forward_proj": "gated-gelu", "initializer_factor": 2.0}
        else:
            shape = {"d_model": 2 * head, "max_position_embeddings": 64, "init_std": 0.15}
            for side in ("encoder", "decoder"):
                shape |= {f"{side}_layers": 2, f"{side}_attention_heads": 2, f"{side}_ffn_dim": 64}
        config = transformers.AutoConfig.for_model(family, decoder_start_token_id=1, **ids, **shape)
        torch.manual_seed(seed)
        model = transformers.AutoModelForSeq2SeqLM.from_config(config).eval()
        with torch.no_grad():
            # The end becomes about as likely as the likeliest token, so lengths vary.
            words = torch.arange(4, len(WORDS))[None]
            likeliest = model(words, decoder_input_ids=words).logits[0].softmax(-1).mean(0).argmax()
            model.lm_head.weight[2] = (0.97 if "t5" in family else 0.85) * model.lm_head.weight[
                likeliest
            ]
        model.generation_config = transformers.GenerationConfig(
            decoder_start_token_id=1, pad_token_id=1, eos_token_id=2, **settings
        )
        folder = tmp_path_factory.mktemp(family)
        model.save_pretrained(folder)
        _tokenizer("$A </s>").save_pretrained(folder)
        return folder

    return save


@pytest.fixture(scope="session")
def tiny_decoder(tmp_path_factory):
    """The folder of a chat model of a family, with two heads of queries to one of keys."""
    import torch
    import transformers

    @cache
    def save(family="llama", head=64):
        ids = {"vocab_size": len(WORDS), "bos_token_id": 0, "pad_token_id": 1, "eos_token_id": 2}
        shape = {"hidden_size": 4 * head, "head_dim": head, "intermediate_size": 64}
        shape |= {"num_hidden_layers": 2, "num_attention_heads": 4, "num_key_value_heads": 2}
        shape |= {"max_position_embeddings": 256, "initializer_range": 0.15}
        if family in ("mistral", "phi3", "gemma3_text", "qwen2", "qwen3", "smollm3"):
            shape |= {"sliding_window": 9}
        if family in ("gemma3_text", "qwen2", "qwen3", "smollm3"):
            shape |= {"layer_types": ["sliding_attention", "full_attention"]}
            shape |= {"use_sliding_window": True}
        torch.manual_seed(0)
        config = transformers.AutoConfig.for_model(
            family, tie_word_embeddings=False, **ids, **shape
        )
        folder = tmp_path_factory.mktemp(family)
        transformers.AutoModelForCausalLM.from_config(config).save_pretrained(folder)
        tokenizer = _tokenizer("$A")
        tokenizer.chat_template = "{{ messages[0].content }} ."
        tokenizer.save_pretrained(folder)
        return folder

    return save


def _tokenizer(template):
    import tokenizers
    import transformers

    vocabulary = {word: at for at, word in enumerate(WORDS)}
    backend = tokenizers.Tokenizer(tokenizers.models.WordLevel(vocabulary, "<unk>"))
    backend.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    backend.post_processor = tokenizers.processors.TemplateProcessing(
        single=template, special_tokens=[("</s>", 2)]
    )
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=backend, pad_token="<pad>", eos_token="</s>"
    )


class Scripted(BaseHTTPRequestHandler):
    """The server's `answer` gets a request's body, and gives a text or a status and a body."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests.append(body)
        self.server.headers.append(str(self.headers))
        answer = self.server.answer(body)
        status, reply = self.server.completion(answer) if isinstance(answer, str) else answer
        if status is None:
            return
        if not isinstance(reply, Iterator):
            reply = [reply if isinstance(reply, str) else json.dumps(reply)]
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("content-type", "application/json")
            self.send_header("retry-after-ms", "1")
            self.send_header("location", f"{self.server.url}/elsewhere")
            self.end_headers()
            for piece in reply:
                self.wfile.write(piece.encode())

    def log_message(self, *_):
        pass


class ScriptedServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Scripted)
        self.requests, self.headers, self.answer = [], [], lambda body: "Homes flooded."
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.spec = f"chat:llm:8b,url={self.url}"

    @property
    def prompts(self):
        return [body["messages"][-1]["content"] for body in self.requests]

    @staticmethod
    def completion(text="Homes flooded.", ending="stop", tokens=(90, 3), **message):
        choice = {"message": {"content": text, **message}, "finish_reason": ending}
        names = ["prompt_tokens", "completion_tokens", "total_tokens"]
        return 200, {"choices": [choice], "usage": dict(zip(names, tokens, strict=False))}


@pytest.fixture
def server():
    with ScriptedServer() as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def system():
    """The summarizer of a spec."""
    from sumlens._support.spec import parse
    from sumlens.options import Running
    from sumlens.summarizers.build import build

    return lambda spec, long="truncate", **options: build(parse(spec), Running(**options), long)

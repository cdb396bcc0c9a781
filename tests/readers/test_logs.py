"""The logs of other tools, and paths into nested rows."""

import json

import pandas as pd
import pytest

from sumlens.errors import InputError
from sumlens.options import Reading
from sumlens.readers import load, outputs_in

SOURCES = ["The roof leaks. Tiles are due.", "The pier shut. Boats wait."]
REFERENCES = ["A roof leaks.", "A pier shut."]
OUTPUTS = ["Tiles are due.", "Boats wait."]
DATA = {"id": ["d0", "d1"], "source": SOURCES}


def log(row):
    return list(map(row, range(2), SOURCES, REFERENCES, OUTPUTS, strict=False))


def lines(rows):
    return "\n".join(map(json.dumps, rows))


def chat(prompt, answer):
    roles = {"system": "Be brief.", "user": prompt, "assistant": answer}
    return [{"role": role, "content": content} for role, content in roles.items()]


HARNESS = log(
    lambda n, source, reference, output: {
        "doc_id": n,
        "doc": {"id": "f" * 40, "article": source, "highlights": reference, "topic": "town"},
        "target": reference,
        "arguments": {"gen_args_0": {"arg_0": f"Text: {source}\nTL;DR:", "arg_1": {}}},
        "resps": [[f" {output} And so on."]],
        "filtered_resps": [output],
        "filter": "none",
    }
)
FACTORY = log(
    lambda n, source, reference, output: {
        "prompt": f"<|im_start|>user\nSummarize: {source}<|im_end|>\n<|im_start|>assistant\n",
        "predict": output,
        "label": reference,
    }
)
CHATS = log(lambda n, source, _, output: {"messages": chat(f"Summarize this.\n\n{source}", output)})


@pytest.mark.parametrize("rows", [HARNESS, FACTORY], ids=["harness", "factory"])
def test_a_log_gives_sources_references_and_outputs(write, rows):
    frame = pd.DataFrame(rows)
    for data in rows, frame, write("a.jsonl", lines(rows)), write("a.csv", frame.to_csv()):
        corpus = load(data)
        assert corpus.sources == SOURCES
        assert corpus.column("reference") == REFERENCES
        assert corpus.systems == {"output": OUTPUTS}
    assert outputs_in("a.jsonl", corpus, Reading()).texts == OUTPUTS
    assert load(write("one.jsonl", lines(rows[:1]))).systems == {"output": OUTPUTS[:1]}


def test_the_harness_keeps_its_fields_references_and_filters():
    assert load(HARNESS).column("doc.topic") == ["town"] * 2
    assert load([{**HARNESS[0], "target": "['A', 'B']"}]).references == [("A", "B")]
    strict = [{**row, "filter": "strict", "filtered_resps": ["No."]} for row in HARNESS]
    assert load(HARNESS + strict).systems == {"none": OUTPUTS, "strict": ["No."] * 2}


BODIES = {
    "chat": lambda text: {"choices": [{"message": {"role": "assistant", "content": text}}]},
    "completions": lambda text: {"choices": [{"text": text}]},
    "responses": lambda text: {
        "output": [
            {"type": "reasoning", "summary": []},
            *(
                {
                    "type": "message",
                    "role": "assistant",
                    "phase": phase,
                    "content": [{"type": "output_text", "text": said}],
                }
                for phase, said in (("commentary", "Let me read it."), ("final_answer", text))
            ),
        ]
    },
}


@pytest.mark.parametrize("endpoint", BODIES)
def test_a_batch_is_joined_by_its_custom_ids_and_a_failed_request_is_missing(write, endpoint):
    rows = [
        {"id": "req_0", "custom_id": "d1", "response": {"body": BODIES[endpoint](OUTPUTS[1])}},
        {"id": "req_1", "custom_id": "d0", "response": None, "error": {"code": "batch_expired"}},
    ]
    name = write("batch.jsonl", lines(rows))
    assert outputs_in(name, load(DATA), Reading()).texts == [None, OUTPUTS[1]]
    data = write("data.json", json.dumps({**DATA, "reference": REFERENCES}))
    assert load(name, Reading(source=data)).column("reference") == REFERENCES[::-1]
    with pytest.raises(InputError, match="give their file with --source"):
        load(name)
    requests = log(
        lambda n, text, *_: {"custom_id": f"d{n}", "body": {"messages": chat(text, "")[:2]}}
    )
    corpus = load(name, Reading(source=write("requests.jsonl", lines(requests))))
    assert (corpus.sources, corpus.systems) == (SOURCES[::-1], {"output": [OUTPUTS[1], None]})


def test_anthropics_batch_is_read_without_its_thinking(write):
    content = [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": "Boats wait."}]
    row = {"custom_id": "d1", "result": {"type": "succeeded", "message": {"content": content}}}
    assert (
        outputs_in(write("a.jsonl", lines([row])), load(DATA), Reading()).texts[1] == "Boats wait."
    )


def test_an_answer_in_messages_is_the_reference_or_the_output_but_never_both(write):
    corpus = load(CHATS)
    assert (corpus.sources, corpus.column("reference"), corpus.systems) == (SOURCES, OUTPUTS, {})
    assert "reference from 'messages.assistant.content'" in corpus.notes[0]
    assert load(CHATS, Reading(no_reference=True)).systems == {"output": OUTPUTS}
    assert load([{**row, "reference": "R"} for row in CHATS]).systems == {"output": OUTPUTS}
    assert outputs_in(write("a.jsonl", lines(CHATS)), load(DATA), Reading()).texts == OUTPUTS
    for path in "messages.2.content", "messages.-1.content", "messages.assistant.content":
        asked = load(CHATS, Reading(), [path])
        assert (asked.references, asked.systems) == (None, {path: OUTPUTS})
    copied = [{**row, "summary": text} for row, text in zip(CHATS, OUTPUTS, strict=True)]
    assert load(copied).systems == {}


@pytest.mark.parametrize("role", ["user", "assistant"])
@pytest.mark.parametrize("good_rows", [0, 150])
def test_a_mistyped_role_is_named_and_the_advice_works(role, good_rows):
    mistyped = json.loads(json.dumps(CHATS[1]).replace(f'"{role}"', f'"{role[1:]}"'))
    rows = [*[CHATS[0]] * good_rows, mistyped]
    with pytest.raises(InputError, match=f"row {good_rows + 1}: .*'{role[1:]}'.*column messages"):
        load(rows)
    assert OUTPUTS[1] in load(rows, Reading(source_column="messages")).sources[-1]


@pytest.mark.parametrize("person", ["user", "customer"])
def test_messages_in_which_a_person_speaks_twice_are_a_conversation(person):
    turns = [{"role": role, "content": "Hello."} for role in (person, "assistant", person)]
    assert load([{"messages": turns}]).sources[0].count("Hello.") == 3


@pytest.mark.parametrize(
    ("start", "texts"),
    [
        ("Summarize:\n", ["Ann: Hi.\nBo: Hi.\nAnn: Bye.", "Ann: Go.\nBo: No.\nAnn: Do."]),
        ("", ["The roof leaks.", "The roof holds."]),
        ("", [f"{'A long report. ' * 100}\n{question}" for question in ("Why?", "How?")]),
    ],
    ids=["speaker", "words", "document"],
)
def test_only_a_template_is_taken_from_the_prompts(start, texts):
    assert load([{"messages": chat(start + text, "A")} for text in texts]).sources == texts


def test_sharegpts_conversations_are_read_beside_their_system_prompt():
    rows = log(
        lambda n, source, reference, _: {
            "conversations": [
                {"from": "human", "value": source},
                {"from": "gpt", "value": reference},
            ],
            "system": "Be brief.",
        }
    )
    corpus = load(rows)
    assert (corpus.sources, corpus.column("reference"), corpus.systems) == (SOURCES, REFERENCES, {})


@pytest.mark.parametrize("as_messages", [False, True])
def test_requests_to_the_responses_endpoint_give_sources(as_messages):
    rows = [
        {"custom_id": name, "body": {"input": chat(text, "")[:2] if as_messages else text}}
        for name, text in zip(DATA["id"], SOURCES, strict=True)
    ]
    assert load(rows).sources == SOURCES


def test_plain_columns_with_a_logs_names_are_no_log(write):
    assert load(write("a.csv", "custom_id,body,messages\n7,It leaks.,3\n")).sources == ["It leaks."]


def test_each_option_takes_the_paths_that_an_error_lists(cli, write):
    rows = log(
        lambda n, *texts: {"in": {"a": texts[0], "b": [texts[1]]}, "out": [{"c": texts[2], "n": n}]}
    )
    name = write("a.jsonl", lines(rows))
    assert "'in.a', 'in.b.0', 'out.0.c' with --source-column" in cli("compare", name).err
    run = cli(
        *("compare", name, "--source-column", "in.a", "--reference-column", "in.b.0"),
        *("-s", "x=column:out.0.c", "-s", f"y=file:{name},column=out.0.c"),
        *("--by", "out.0.n", "--format", "json"),
    )
    found = json.loads(run.out)
    assert found["systems"]["x"]["rouge1"] == found["systems"]["y"]["rouge1"]
    assert found["systems"]["x"]["words"]["mean"] == 2.5
    assert list(found["groups"]["out.0.n"]) == ["0", "1"]

"""The default summarizer: its length, its answers to queries, and its figures."""

import pytest

import sumlens

TOPICS = ["ferry", "orchard", "library", "bridge", "market", "chapel"]


def report(sentences_a_topic):
    return " ".join(
        f"The {topic} needs work{number} and parts{number} before the winter comes."
        for topic in TOPICS
        for number in range(sentences_a_topic)
    )


@pytest.mark.parametrize(("size", "count"), [(5, 3), (30, 3), (60, 5), (2000, 10)])
def test_without_a_budget_a_longer_text_gets_more_sentences(size, count):
    assert len(sumlens.summarize(report(size)).sentences) == count


@pytest.mark.parametrize(
    ("options", "count"),
    [({"sentences": 2}, 2), ({"like": "xsum"}, 1), ({"system": "kl"}, 3), ({"query": "ferry"}, 3)],
)
def test_a_budget_a_named_method_or_a_query_keeps_its_length(options, count):
    assert len(sumlens.summarize(report(120), **options).sentences) == count


def test_a_comparison_keeps_three_sentences():
    frame = sumlens.compare([{"source": report(120)}], "gist", metrics="words").summaries
    assert frame["text"][0].count("\n") == 2


def test_a_budget_beyond_the_greedy_passes_is_filled():
    assert len(sumlens.summarize(report(50), ratio=0.5).sentences) == 150


@pytest.mark.parametrize("topic", TOPICS)
def test_a_query_is_answered(topic):
    summary = sumlens.summarize(report(40), query=f"What was said about the {topic}?")
    assert all(topic in sentence for sentence in summary.sentences)


def test_each_document_has_its_own_query():
    data = [{"source": report(9), "query": query} for query in ("The bridge?", None, "Markets?")]
    result = sumlens.compare(data, "gist", metrics="words", sentences=1)
    assert [text.split()[1] for text in result.summaries["text"]] == ["bridge", "ferry", "market"]
    assert not any("not told the query" in note for note in result.results.notes)


@pytest.mark.parametrize(
    "worse",
    [
        "The ferry and the bridge (see https://example.org/ferry_bridge) need work in the winter.",
        "Part two) of the ferry and the bridge needs work in the winter.",
        "The ferry and the bridge need work in the winter.]",
        "The ferry [11] and the bridge [7] need work.",
        "The ferry Θ and the bridge Γ need work.",
        "With this ferry, the bridge needs work.",
    ],
)
def test_a_plain_sentence_goes_before_one_with_clutter_or_a_loose_end(worse):
    plain = "The ferry and the bridge need work."
    assert sumlens.summarize(f"{worse} {plain} Rain fell.", sentences=1).text == plain


def test_a_text_that_speaks_of_itself_leans_on_nothing():
    first = "This paper shows that the ferry and the bridge need work."
    text = f"{first} The ferry and the bridge need work. Rain fell."
    assert sumlens.summarize(text, sentences=1).text == first


@pytest.mark.parametrize(
    "worse",
    [
        "The roof roof tiles of the hall leak leak over over the stage and the seats.",
        "The roof tiles of the hall {disfmarker} the stage and the seats of the choir leak.",
        "The roof tiles of the hall @ @ leak over the stage and the seats of the choir.",
        "Unless the roof tiles of the hall leak over the stage and the seats of the choir.",
        "Which leak over the roof tiles of the hall, the stage and the seats of the choir.",
        "I told you my roof tiles leak over me and you like the hall and the stage.",
        "The roof tiles of the hall over the stage and the seats of the choir.",
        "Do the roof tiles of the hall leak over the stage and the seats of the choir?",
        "The next item on the agenda is the leak of the hall roof tiles over the stage and seats.",
    ],
)
def test_a_meeting_gives_a_fluent_statement_on_its_subject(worse):
    settled = "Bob: We will replace the roof tiles of the hall, which leak over the stage."
    talk = [f"{'AB'[n % 2]}: The a{n} b{n} of c{n} is d{n} to e{n} f{n}." for n in range(160)]
    turns = [*talk[:80], f"Ann: {worse}", *talk[80:120], settled, *talk[120:]]
    assert sumlens.summarize("\n".join(turns), sentences=1).text == settled


@pytest.mark.parametrize(
    ("said", "quoted"),
    [
        ("Um, the the roof can, uh, leak.", "The roof can leak."),
        (
            "{vocalsound} We 're off - line , um , on the T_V_ . Mm-hmm .",
            "We're off-line, on the T-V.",
        ),
        ("We need {disfmarker} we need t tiles. Uh, slate leaks.", "We need tiles. Slate leaks."),
        ("The roof [inaudible] leaks, you know, badly [laughter].", "The roof … leaks, badly."),
        ("The ER had had 5 mm of rain, or five mm.", None),
        ("Buy a hundred, a hundred and ten tiles, etc., for {name}.", None),
        (".NET reads 1..5 as twenty twenty.", None),
        ("take plan b because it is cheap", None),
    ],
)
def test_speech_loses_its_sounds_and_marks_and_nothing_else(said, quoted):
    summary = sumlens.summarize(f"Ann: {said}\nBob: Um.\nAnn: Okay.", language="en")
    assert summary.text == f"Ann: {quoted or said}"


def test_words_of_another_language_are_no_sounds_or_stutters():
    turn = "Eva: Er kommt um acht, weil die die Ziegel bringen."
    assert sumlens.summarize(f"{turn}\nUwe: Ähm.\nEva: Ja.", language="de").text == turn


def test_a_named_method_quotes_speech_as_it_was_said():
    turn = "Ann: Um, the the roof {vocalsound} leaks."
    assert sumlens.summarize(f"{turn}\nBob: Um.\nAnn: Okay.", "textrank").text == turn


def test_a_meeting_gives_whole_sentences_across_interruptions():
    talk = ["Ann: Okay, yeah.", "Bob: Right, okay."] * 70
    turns = ["Ann: Fine. So, we will replace the roof", "Bob: Yeah.", "Ann: before the winter."]
    summary = sumlens.summarize("\n".join([*talk, *turns]))
    assert summary.text == "Ann: We will replace the roof before the winter."


def test_from_a_meeting_it_copies_every_word(rows):
    found = sumlens.compare(rows("qmsum_val.jsonl.gz")[::7], "gist").results
    means = (found.systems["gist"][key].mean for key in ("coverage", "unsourced", "unmatched"))
    assert list(means) == [1, 0, 0]


@pytest.mark.parametrize(
    "formality",
    [
        "The minutes of the last meeting on the water pipe were approved.",
        "Please find attached the quote for the water pipe.",
        "Water Pipe Ltd is a company registered in England.",
    ],
)
def test_a_formality_goes_after_the_subject(formality):
    subject = "The water pipe leaks near the gate."
    assert sumlens.summarize(f"{formality} {subject} Rain fell.", sentences=1).text == subject


def test_a_text_may_open_with_a_name_in_lower_case():
    first = "tidepool copies the pages of a database."
    text = f"# tidepool\n\n{first}\n\nThe pages are small. The database stays open."
    assert sumlens.summarize(text, sentences=1).text == first


def test_english_passages_do_not_win_in_another_language():
    french = "Le pont sera fermé pendant les travaux."
    english = "It is one of the oldest of the kind and it is in the north of the town."
    text = f"{french} Les travaux du pont durent un an. {english} It is in the list of the sights."
    assert sumlens.summarize(text, sentences=1, language="fr").text == french


def test_a_query_may_name_a_speaker():
    turns = ["Ann: The roof needs new red tiles.", "Bob: The roof needs cheap slate."] * 2
    summary = sumlens.summarize("\n".join(turns), query="Bob's view of the roof", sentences=1)
    assert summary.text == turns[1]


@pytest.mark.parametrize(("query", "noted"), [("Summarize the whole text.", False), ("Owls", True)])
def test_a_query_without_a_subject_in_the_text_gives_its_summary(query, noted):
    summary = sumlens.summarize(report(9), query=query)
    assert summary.text == sumlens.summarize(report(9)).text
    assert bool(summary.note) == noted


@pytest.mark.parametrize(
    ("file", "step", "sentences"),
    [
        ("cnndm_validation.jsonl.gz", 3, 3),
        ("qmsum_val.jsonl.gz", 1, 3),
        ("dialogsum_test.jsonl", 2, 2),
        ("pubmed_test.jsonl", 2, 6),
    ],
)
def test_it_leads_the_classical_methods_on_validation_data(rows, file, step, sentences):
    names = ["gist", "lead", "textrank", "kl", "pacsum"]
    found = sumlens.compare(rows(file)[::step], names, metrics="rouge", sentences=sentences)
    assert max(names, key=lambda name: found.results.systems[name]["rouge1"].mean) == "gist"


def test_it_answers_queries_on_meetings(rows):
    data = [
        {"source": row["source"], "query": asked["query"], "reference": asked["reference"]}
        for row in rows("qmsum_val.jsonl.gz")[::2]
        for asked in row["queries"][1:]
    ]
    found = sumlens.compare(data, "gist", metrics="rouge", words=70).results
    assert found.systems["gist"]["rouge1"].mean > 0.27

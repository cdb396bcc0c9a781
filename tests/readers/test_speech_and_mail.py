"""Subtitles, meetings' transcripts, lists of turns, mail and books."""

import io
import json
import sys
import zipfile
from email.message import EmailMessage

import docx
import pandas as pd
import pytest

from sumlens.errors import InputError
from sumlens.options import Reading
from sumlens.readers import load, load_for_summarizing
from sumlens.text import sentences

CUES = [
    ("Ann Lee", "The café roof leaks,"),
    ("Ann Lee", "so Dr."),
    ("Ann Lee", "Roy shut it."),
    ("Bo", "Tiles & nails come at 9:30."),
    ("Ann Lee", "Good."),
]
SPEECH = (
    "Ann Lee: The café roof leaks, so Dr. Roy shut it.\n"
    "Bo: Tiles & nails come at 9:30.\n"
    "Ann Lee: Good."
)
TURNS = [{"speaker": who, "text": words} for who, words in CUES]


def cues(form, separator="\n\n"):
    return separator.join(
        form.format(n=n, who=who, said=said) for n, (who, said) in enumerate(CUES)
    )


def word(*paragraphs):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(data := io.BytesIO())
    return data.getvalue()


def text_of(name):
    corpus, single = load_for_summarizing([name], Reading())
    assert single
    return corpus.sources[0]


VTT = "00:00:0{n}.000 --> 00:00:0{n}.900"
TRANSCRIPTS = {
    "zoom.vtt": "WEBVTT\n\n" + cues("{n}\n" + VTT + "\n{who}: {said}"),
    "teams.vtt": "\ufeffWEBVTT\r\n\r\nNOTE Made by a machine.\r\n\r\n"
    + cues("7f-2a/{n}-0\n" + VTT + " align:start\n<v {who}>{said}</v>").replace("&", "&amp;"),
    "old-teams.vtt": "WEBVTT\n\n" + cues("0:0:{n}.0 --> 0:0:{n}.90\n<v {who}>{said}</v>", "\n"),
    "film.srt": cues("1{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{{\\an8}}{who}: <i>{said}</i>"),
    "zoom.txt": cues("[{who}] 14:00:0{n}\n{said}"),
    "pasted.txt": cues("1{n}\n" + VTT + "\n{who}: {said}"),
    "escaped.srt": cues("{n}\n" + VTT + "\n{who}: {said}").replace("&", "&amp;"),
    "lines.txt": cues("00:00:0{n} {who}: {said}", "\n"),
    "zoom-chat.txt": cues("14:00:0{n} From {who} to Everyone:\n\t{said}", "\n"),
    "two-voices.vtt": "WEBVTT\n\n" + VTT.format(n=0) + "\n" + cues("<v {who}>{said}</v>", " "),
    "teams.txt": cues("{who}   0:0{n}\n{said}"),
    "old-teams.docx": word(*cues("0:0:{n}.0 --> 0:0:{n}.900\n{who}\n{said}").split("\n\n")),
    "teams.docx": word(
        "Roof-Meeting Recording",
        "May 6, 2024, 2:00PM",
        "Bo started transcription",
        *cues("\n{who}   0:0{n}\n{said}", "|").split("|"),
        "Bo stopped transcription",
    ),
    "turns.json": json.dumps(TURNS),
    "timed.csv": pd.DataFrame(TURNS)
    .assign(start=range(5), remark="Checked")
    .rename(columns=str.title)
    .to_csv(index=False),
}


@pytest.mark.parametrize("name", TRANSCRIPTS)
def test_a_transcript_is_its_speech_by_name_and_on_standard_input(write, monkeypatch, name):
    assert text_of(write(name, TRANSCRIPTS[name])) == SPEECH
    with open(name, "rb") as file:  # noqa: PTH123
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(file))
        assert text_of("-") == SPEECH


def captions(*texts):
    return "WEBVTT\n\n" + "\n\n".join(f"{VTT.format(n=0)}\n{text}" for text in texts)


def test_captions_without_speakers_are_prose(write):
    text = captions(
        " \nAt noon.",
        "[Music]",
        " \nThe roof<00:00:00.500><c> leaks.</c>",
        "The roof leaks.\nMind",
        "one thing: the\nfloor is wet.",
    )
    assert (
        text_of(write("a.vtt", text))
        == "At noon. The roof leaks. Mind one thing: the floor is wet."
    )


def test_timed_words_without_speakers_are_one_text(write):
    rows = [{"text": text, "start": n} for n, text in enumerate(["The roof", "leaks."])]
    assert text_of(write("a.json", json.dumps(rows))) == "The roof leaks."
    assert load([{"transcript": rows}]).sources == ["The roof leaks."]
    assert text_of(write("a.vtt", captions("屋顶", "漏水了。"))) == "屋顶漏水了。"


def test_captions_without_stops_are_not_one_sentence(write):
    text = captions(*(f"and then came tile number {n}" for n in range(100)))
    assert 100 < max(map(len, sentences(text_of(write("a.vtt", text))))) <= 200


def test_any_speakers_name_is_known_for_one(write):
    names = ["Lee, Ann", "Bo Roy (Roofing and Tiling Services, North)"] * 2
    text = text_of(write("a.vtt", captions(*(f"<v {name}>Yes. Do." for name in names))))
    assert sentences(text) == ["Lee Ann: Yes. Do.", "Bo Roy: Yes. Do."] * 2


@pytest.mark.parametrize(
    "text",
    [
        "Welcome  9:00\nAnn opens the day.\n\nLunch  12:30\nSoup is served.",
        "John 3:16\nOne verse.\n\nJohn 3:17\nAnother.",
        "14:00:01 Ann: The pump starts\n14:00:07 Bo: It stops",
        "Began at 14:00:01\nThe pump stopped.\n\nEnded at 15:00:00\nIt ran.",
        "A film on roofs.\nTiles 0:00\nNails 1:20\nSlate 2:05\nThanks for watching.",
        "From: Ann\nTo: Bo\n\nThe roof leaks.",
    ],
)
def test_an_agenda_or_a_memo_stays_as_it_is(write, text):
    assert text_of(write("a.txt", text)) == text


@pytest.mark.parametrize("column", ["transcript", "utterances", "messages"])
@pytest.mark.parametrize("keys", [("speaker", "content"), ("role", "text"), ("from", "value")])
def test_a_list_of_turns_is_a_source(write, column, keys):
    row = {column: [dict(zip(keys, cue, strict=True)) for cue in CUES], "summary": "It leaks."}
    frame = pd.DataFrame([row, row])
    for data in frame, write("a.csv", frame.to_csv()), write("a.json", json.dumps(row)):
        corpus = load(data)
        assert (corpus.sources[0], corpus.references[0]) == (SPEECH, ("It leaks.",))


def test_rows_of_turns_can_be_documents_as_the_note_advises(write):
    name = write("a.json", TRANSCRIPTS["turns.json"])
    assert "--source-column" in load(name).notes[0]
    assert len(load(name, Reading(source_column="text"))) == len(CUES)


@pytest.mark.parametrize("other", [{"name": "Ann"}, {"id": 1, "speaker": "Ann"}])
def test_documents_that_name_someone_are_no_turns(write, other):
    name = write("a.json", json.dumps({"posts": [{**other, "text": "It leaks."}]}))
    assert load(name).sources == ["It leaks."]


BODY = "The café roof leaks.\n\nTiles come on Monday."


def mail(text=BODY, html=None, **options):
    message = EmailMessage()
    message["From"], message["Subject"] = "ann@example.org", "Roof"
    if text:
        message.set_content(text, **options)
    if html:
        message.add_alternative(html, subtype="html", **options)
    message.add_attachment("A price list.", filename="prices.txt")
    return message.as_bytes()


MAILS = {
    "base64.eml": mail(cte="base64"),
    "spaced.eml": mail(cte="base64").replace(b"base64\n", b"base64 \n"),
    "latin.eml": mail(cte="quoted-printable", charset="iso-8859-1").replace(b"\n", b"\r\n"),
    "both.eml": mail(html="<p>Another form.</p>"),
    "html.eml": mail("", "<style>p {}</style><p>" + BODY.replace("\n\n", "<p>"), charset="cp1252"),
    "undeclared.eml": f"From: ann@example.org\n\n{BODY}".encode(),
    "signed.eml": mail(f"{BODY}\n\n-- \nAnn Lee\nClerk"),
    "without-a-suffix": mail(),
}


@pytest.mark.parametrize("name", MAILS)
def test_a_mail_is_its_body(write, name):
    assert text_of(write(name, MAILS[name])) == BODY


@pytest.mark.parametrize(
    "quoted",
    [
        "On 6 May 2024, Ann <ann@example.org> wrote:\n> The roof\n> leaks.",
        "On 6 May 2024, Ann <ann@example.org> wrote: \n> The roof \n> leaks. ",
        "-----Original Message-----\nFrom: Ann\nSent: 6 May\nSubject: Roof\n\nThe roof leaks.",
    ],
)
def test_a_quoted_mail_is_prose_without_its_headers(write, quoted):
    text = text_of(write("a.eml", mail(f"I agree.\n\n{quoted}")))
    assert sentences(text) == ["I agree.", "The roof leaks."]


def book(second="<p>Tiles come on Monday.</p>"):
    page = '<?xml version="1.0" encoding="utf-8"?><html><head><title/></head><body>{}</body></html>'
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/epub+zip")
        archive.writestr(
            "META-INF/container.xml",
            '<container><rootfiles><rootfile full-path="o/b.opf"/></rootfiles></container>',
        )
        archive.writestr(
            "o/b.opf",
            '<package xmlns="p"><manifest><item id="2" href="a.xhtml"/>'
            '<item id="1" href="../z%201.xhtml"/><item id="n" href="n.xhtml" properties="nav"/>'
            '</manifest><spine><itemref idref="n"/><itemref idref="1"/><itemref idref="2"/></spine>'
            "</package>",
        )
        archive.writestr("o/n.xhtml", page.format("<p>Contents</p>"))
        archive.writestr("o/a.xhtml", page.format(second) if isinstance(second, str) else second)
        archive.writestr("z 1.xhtml", page.format("<p>The <i>café</i> roof leaks.</p>"))
    return data.getvalue()


@pytest.mark.parametrize("name", ["a.epub", "download"])
def test_a_book_is_its_chapters_in_reading_order(write, name):
    assert text_of(write(name, book())) == BODY


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.epub", book(b"\x81\x07\xfe"), "DRM"),
        ("a.epub", b"PK\x03\x04", "not a readable EPUB"),
        ("a.eml", mail(""), "Save its attachments"),
        ("a.vtt", "The roof leaks.", "not a readable subtitle"),
        ("a.vtt", captions("One.") + "\n\n00:01,5 --> 00:02,5\nTwo.", "Two.' has a broken time"),
        ("a.xml", "<a>The roof leaks.</a>", "the .xml format is not read"),
        ("a.ass", "[Events]", "Save it as .srt"),
        ("paper", "% A draft\n\\documentclass{article}", "the .tex format is not read"),
        ("inbox", "From ann@example.org Mon May  6 10:00:00 2024\nFrom: Ann\n\nHello.", "as .eml"),
    ],
    ids=range(9),
)
def test_no_known_format_is_read_as_plain_text(write, name, content, message):
    write(name, content)
    for data, reading in (name, Reading()), (None, Reading(source=name)):
        with pytest.raises(InputError, match=message):
            load(data, reading)


def test_a_transcript_is_not_read_by_the_line(write):
    name = write("a.srt", TRANSCRIPTS["film.srt"])
    assert load(None, Reading(source=name)).sources == [SPEECH]
    with pytest.raises(InputError, match="is one text, but there are 2 documents"):
        load(["A", "B"], Reading(reference=name))

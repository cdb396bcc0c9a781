"""What HTML, Markdown, Word and PDF keep of their structure."""

import io

import docx
import pytest

import sumlens
from sumlens.options import Reading
from sumlens.readers import load_for_summarizing

HEADING = "Why did the dam fail?"
BODY = [
    "The dam above the old town failed on Monday after a week of heavy rain in the hills.",
    "Water from the dam filled every cellar in the town, and about 10⁶ litres reached the school.",
    "Engineers had warned the council twice that the wall of the dam was cracked at its foot.",
]
CAPTION = "The dam stands above the town. The town is seen from the dam."
CELLS = ["The dam failed in the town.", "It cost 40 pounds."]
EXPECTED = [f"# {HEADING}", *BODY, f"[{CAPTION}]", f"| {CELLS[0]} | {CELLS[1]} |"]


def page():
    note = '<sup><a href="#note-1">1</a></sup>'
    paragraphs = "".join(f"<p>{text.replace('⁶', '<sup>6</sup>')}{note}</p>" for text in BODY)
    return (
        f"<html><body><article><h2>{HEADING}</h2>{paragraphs}"
        f"<figure><img src='a.png'><figcaption>{CAPTION}</figcaption></figure>"
        f"<table><tr><td>{CELLS[0]}</td><td>{CELLS[1]}</td></tr></table></article></body></html>"
    )


def markdown():
    paragraphs = "\n\n".join(f"{text}[^1]" for text in BODY)
    return f"{HEADING}\n---\n\n{paragraphs}\n\n[^1]: {CAPTION}\n\n|{'|'.join(CELLS)}|\n|-|-|\n"


def word():
    document = docx.Document()
    document.add_heading(HEADING, 2)
    for text in BODY:
        paragraph = document.add_paragraph()
        before, exponent, after = text.partition("⁶")
        for run, raised in ((before, False), (exponent and "6", True), (after, False), ("1", True)):
            paragraph.add_run(run).font.superscript = raised
    document.add_paragraph(CAPTION, "Caption")
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, CELLS, strict=True):
        cell.text = text
    document.save(data := io.BytesIO())
    return data.getvalue()


def pdf(*pages):
    """Each page has its texts as (left, height, size, text), in the order of drawing."""
    font = "<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>"
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for texts in pages:
        stream = " ".join(
            f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET" for x, y, size, text in texts
        )
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F {font}>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(stream)}>>stream\n{stream}\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{item}\nendobj\n" for number, item in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode("cp1252")


def column(left, top, *lines, size=10):
    """Each letter is 0.6 of the size wide."""
    return [(left, top - 12 * row, size, line) for row, line in enumerate(lines)]


@pytest.fixture
def read(write):
    def paragraphs(name, content):
        corpus, _ = load_for_summarizing([write(name, content)], Reading())
        return corpus.sources[0].split("\n\n")

    return paragraphs


@pytest.mark.parametrize(("name", "make"), [("a.html", page), ("a.md", markdown), ("a.docx", word)])
def test_the_source_has_all_the_text_and_a_summary_only_the_prose(read, name, make):
    paragraphs = read(name, make())
    assert paragraphs == EXPECTED
    assert list(sumlens.summarize("\n\n".join(paragraphs), ratio=1).sentences) == BODY


def test_a_table_that_only_places_text_is_no_table(read):
    cell = "".join(f"<p>{text}</p>" for text in BODY * 2)
    markup = f"<table><tr><td>Menu</td><td>{cell}</td></tr></table>"
    assert read("a.md", markup) == ["Menu", *BODY * 2]


def test_a_formula_leaves_no_hole_in_its_sentence(read):
    markup = r'<p>Let <math alttext="{\displaystyle x^{2}}"><mi>x</mi></math> be the area.</p>'
    assert read("a.html", markup) == ["Let x^{2} be the area."]


def test_a_tag_or_a_hard_break_within_markdown_cuts_no_sentence(read):
    text = "Add a <script> to  \nthe<br>page.\n\nIt runs."
    assert read("a.md", text) == ["Add a to the page.", "It runs."]


def test_control_characters_in_markdown_are_no_text(read):
    assert read("a.md", "\x1b[32mIt runs.\x1b[0m\n\nIt\x0cstops.") == ["It runs.", "It stops."]


def test_a_pattern_in_code_is_no_footnote(read):
    assert read("a.md", "Write `[^a]` for the rest.") == ["Write [^a] for the rest."]


LEFT = ["The ferry left the quay at six and", "reached the island before the rain."]
RIGHT = ["Apples were cheap this year, though", "pears cost more than they ever had."]


@pytest.mark.parametrize("order", [(0, 1, 2, 3), (0, 2, 1, 3), (2, 3, 0, 1), (3, 1, 2, 0)])
def test_columns_are_read_in_turn_however_they_were_drawn(read, order):
    lines = column(50, 700, *LEFT) + column(320, 700, *RIGHT)
    title = (150, 740, 18, "News of the island and its farms")
    texts = [*(lines[at] for at in order), title]
    assert read("a.pdf", pdf(texts)) == [f"# {title[3]}", " ".join(LEFT), " ".join(RIGHT)]


def test_a_sentence_goes_on_after_a_footnote_and_the_mark_is_dropped(read):
    first = "The wall was mended in the spring."
    texts = [
        *column(50, 700, first, "Masons from the next town did most"),
        (50 + 6 * len(first), 704, 6, "1"),
        (50, 100, 8, "1 By the parish book."),
    ]
    assert read("a.pdf", pdf(texts, column(50, 700, "of the work."))) == [
        f"{first} Masons from the next town did most of the work.",
        "[1 By the parish book.]",
    ]


def test_a_tables_rows_stay_rows(read):
    cells = column(50, 700, "Town", "Avon") + column(200, 700, "Homes", "40")
    assert read("a.pdf", pdf(cells + column(350, 700, "Cost", "12"))) == [
        "| Town | Homes | Cost |",
        "| Avon | 40 | 12 |",
    ]


def test_a_table_of_contents_is_a_table(read):
    lines = column(50, 700, "The town . . . . . . . . 3", "The river floods........12")
    assert read("a.pdf", pdf(lines)) == ["| The town | 3 |", "| The river floods | 12 |"]


def test_a_chapters_running_title_is_dropped(read):
    pages = [
        [(50, 760, 10, f"Chapter on {'rivers' if page < 3 else letter}"), *column(50, 700, *body)]
        for page, letter in enumerate("abcdefghijkl")
        for body in [[f"Of {letter} we say {word}." for word in ("this", "that", "no more")]]
    ]
    text = " ".join(read("a.pdf", pdf(*pages)))
    assert "rivers" not in text
    assert text.count("Of ") == 36


def test_the_ligatures_of_texs_bitmap_fonts_are_read(read):
    line = r"The \034rst \020e\033ect\021 is small."
    assert read("a.pdf", pdf(column(50, 700, line))) == ["The first “effect” is small."]


def test_a_line_that_is_only_a_link_is_no_prose(read):
    markup = f'<p>{BODY[0]}</p><ul><li><a href="/next">{HEADING}</a></li></ul>'
    assert read("a.md", markup) == [BODY[0], f"[{HEADING}]"]


def test_text_outside_the_page_is_not_read(read):
    assert read("a.pdf", pdf([(50, 700, 10, "Shown."), (700, 700, 10, "Cropped.")])) == ["Shown."]


@pytest.mark.parametrize(
    ("head", "tail", "word"),
    [
        ("long", "term", "long-term"),
        ("neigh", "bour", "neighbour"),
        ("low", "cost", "low-cost"),
        ("com", "positionally", "compositionally"),
        ("with", "out", "without"),
        ("COVID", "19", "COVID-19"),
        ("anti", "French", "anti-French"),
        ("pre", "and", "pre- and"),
        ("thous", "and", "thousand"),
        ("data", "set", "dataset"),  # As the document spells it elsewhere.
    ],
)
def test_a_hyphen_at_the_margin_stays_where_it_belongs_to_the_word(read, head, tail, word):
    lines = column(50, 700, f"The dataset gives the {head}-", f"{tail} plans of the town.")
    assert read("a.pdf", pdf(lines)) == [f"The dataset gives the {word} plans of the town."]

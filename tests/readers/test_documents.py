"""What `summarize` reads."""

import io
import subprocess
import sys

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from sumlens.errors import InputError, SumlensError
from sumlens.options import Reading
from sumlens.readers import load_for_summarizing

FIRST = (
    "The dam above the old town broke on Monday, after a week of rain that had already filled "
    "every cellar along the river, and the council ordered all homes near the café to be cleared."
)
SECOND = "Nobody was hurt. Engineers & surveyors will inspect what is left of the wall on Friday."
PROSE = f"Flood\n\n{FIRST}\n\n{SECOND}"
WRAPPED = FIRST.replace("rain ", "rain\n")
PAGE = f"""<!doctype html><html><head><meta charset="utf-8"><title>News</title></head><body>
<nav><a href="/">Home</a> <a href="/sport">Sport</a></nav><script>var menu = 1;</script>
<article><h1>Flood</h1><p>{WRAPPED.replace("dam", "<b>dam</b>")}</p>
<p>{SECOND.replace("&", "&amp;")}</p></article><footer>All rights reserved</footer></body></html>"""
MARKDOWN = f"""---
title: News
---
# Flood

{WRAPPED.replace("dam", "**dam**").replace("river", "[river](map.html)")}

![A photograph](dam.png)

```python
print("code")
```
<!-- A remark. -->
> {SECOND}
"""


def pdf(*pages):
    """The least that a PDF reader accepts, with these lines on each page."""
    font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for lines in pages:
        text = "BT /F 10 Tf 14 TL 50 750 Td " + " ".join(f"({line}) '" for line in lines) + " ET"
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F {font}>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(text)}>>stream\n{text}\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{item}\nendobj\n" for number, item in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode("cp1252")


PDF = pdf(
    [
        "The Valley Post, page 1",
        "Flood",
        "The dam above the old town broke on Monday, after a week of rain that had al-",
        "ready filled every cellar along the river, and the council ordered all homes",
        "1",
    ],
    ["The Valley Post, page 2", "near the café to be cleared.", SECOND, "2"],
)


def word():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "The Valley Post"
    document.add_heading("Flood")
    paragraph = document.add_paragraph(FIRST[:20])._p
    paragraph.append(
        parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>x</w:delText></w:r></w:del>")
    )
    paragraph.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>{FIRST[20:]}</w:t></w:r></w:ins>"))
    document.add_table(1, 1).cell(0, 0).text = SECOND
    document.save(data := io.BytesIO())
    return data.getvalue()


FORMS = {
    "a.txt": PROSE.encode(),
    "windows.txt": ("\ufeff" + PROSE.replace("\n", "\r\n") + "\r\n").encode(),
    "a.html": PAGE.encode(),
    "declared.htm": PAGE.replace("utf-8", "windows-1252").encode("cp1252"),
    "a.md": MARKDOWN.encode(),
    "mac.md": MARKDOWN.replace("\n", "\r").encode(),
    "a.pdf": PDF,
    "a.docx": word(),
}


def without_marks(text):
    """Plain text cannot mark its heading, nor can a PDF in one size of type."""
    return text.removeprefix("# ")


def text_of(*inputs):
    corpus, single = load_for_summarizing(list(inputs), Reading())
    assert single
    return corpus.sources[0]


@pytest.mark.parametrize("name", FORMS)
def test_each_format_gives_the_same_prose(write, name):
    assert without_marks(text_of(write(name, FORMS[name]))) == PROSE


@pytest.mark.parametrize("name", ["a.txt", "a.html", "a.pdf", "a.docx"])
def test_standard_input_is_known_by_its_content(monkeypatch, name):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(FORMS[name])))
    assert without_marks(text_of()) == PROSE


@pytest.mark.parametrize(
    "text", ["Summary, in brief: it rained.", "[1] It rained.", '{Draft} "It": rained.']
)
def test_prose_is_not_taken_for_a_table(write, text):
    assert text_of(write("a.txt", text)) == text


def test_a_short_page_loses_its_menu_and_keeps_its_paragraphs(write):
    page = "<nav><a href='/'>Home</a></nav><h1>Rain</h1><p>It fell.</p>"
    assert text_of(write("a.html", page)) == "# Rain\n\nIt fell."


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pdf", pdf([]), "OCR"),
        ("a.pdf", b"%PDF-1.4 and no more", "not a readable PDF"),
        ("a.docx", b"text", "not a readable Word"),
        ("a.html", b"<html><script>draw()</script></html>", "no article"),
        ("a.txt", b"{\\rtf1 Rain.}", "format is not read"),
        ("a.txt", b" \n", "holds no text"),
        ("a.txt", "Rain.\nCafé.".encode("cp1252"), "line 2: not UTF-8"),
    ],
    ids=range(7),
)
def test_an_unreadable_document_is_refused(write, name, content, message):
    with pytest.raises(InputError, match=f"^{name}.*{message}"):
        text_of(write(name, content))


def test_several_inputs_are_one_corpus(write):
    inputs = [write("a.txt", "A"), write("b.csv", "text\nB\n"), write("c.jsonl", '{"text": "C"}')]
    corpus, single = load_for_summarizing(inputs, Reading())
    assert (corpus.ids, corpus.sources, single) == (
        ["a.txt", "b.csv:1", "c.jsonl:1"],
        list("ABC"),
        False,
    )
    assert not load_for_summarizing(inputs[2:], Reading())[1]


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("text/html", PAGE.encode()),
        ("application/pdf", PDF),
        ("text/plain; charset=windows-1252", PROSE.encode("cp1252")),
    ],
    ids=["html", "pdf", "text"],
)
def test_an_address_is_fetched(server, kind, body):
    server.pages["/old"] = 301, {"Location": "/café".replace("é", "%C3%A9")}, b""
    server.pages["/café"] = 200, {"Content-Type": kind}, body
    assert without_marks(text_of(f"{server.url}/old")) == PROSE


def test_a_password_in_an_address_stays_out_of_the_id(server):
    server.pages["/a"] = 200, {}, b"Rain."
    corpus, _ = load_for_summarizing([server.url.replace("//", "//me:secret@") + "/a"], Reading())
    assert corpus.ids == [f"{server.url}/a"]


def test_an_error_page_or_half_a_download_is_not_summarized(server):
    server.pages["/cut"] = 200, {"Content-Length": 99}, b"Rain."
    with pytest.raises(InputError, match="answered 404"):
        text_of(f"{server.url}/gone")
    with pytest.raises(SumlensError, match="Could not fetch"):
        text_of(f"{server.url}/cut")


def test_plain_text_imports_no_heavy_library(write):
    code = (
        "import sys; from sumlens.readers import load_for_summarizing as read; read(['a.txt']);"
        "print(*sys.modules)"
    )
    write("a.txt", PROSE)
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"polars", "numpy", "scipy", "lxml", "httpx2", "huggingface_hub"} & set(modules)

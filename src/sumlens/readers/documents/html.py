"""The text of web pages."""

import re
import warnings
from copy import deepcopy
from typing import Any

from sumlens.errors import InputError
from sumlens.readers import limits
from sumlens.readers.documents.structure import aside, heading, superscript, table_row
from sumlens.readers.files import File, parsing

_FURNITURE = "//script | //style | //noscript | //template | //nav | //aside | //footer | //title"
_NOTE_LINKS = """//sup[.//a[contains(@href, '#')]] | //a[contains(@href, '#')][sup][not(text())]
| //a[@role='doc-noteref'] | //*[@class='mw-editsection']"""
_FORMULA_WRAPPERS = "ancestor::span[contains(@class, 'math') or contains(@class, 'katex')]"
_TEX_STYLE = re.compile(r"^\{\\(?:display|text)style(.*)\}$", re.DOTALL)
# A short element is told by its class too. A long one may have `has-caption` for its class.
# One that is only a link is an entry of a menu, or the teaser of another page.
_ASIDES = """//figcaption | //caption | //address | //pre[code]
| //*[@role='note' or @role='doc-endnotes' or @role='doc-footnote' or @role='doc-bibliography']
| //*[self::ol or self::ul][contains(@class, 'references') or contains(@class, 'footnotes')]
| //*[re:test(@class, 'caption|byline|hatnote|footnote|credit|author')][string-length() < 600]
| //*[self::li or self::dt or self::p][.//a/@href][normalize-space() = normalize-space(.//a)]"""
_FIGURES = """//figure[figcaption] | //figcaption
| //*[self::p or self::div][contains(@class, 'caption')][string-length() < 600]"""
# The last of each are trafilatura's names.
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6", "head"}
_ROWS = {"tr", "row"}
_BLOCKS = {
    *("p", "div", "section", "article", "header", "blockquote", "pre", "br", "li", "dt", "dd"),
    *("figcaption", "caption", "address", "td", "th", "cell", "item", "list", "quote", "lb"),
}
_NOT_IN_XML = re.compile(r"\x1b\[[\d;]*m|[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_BREAK = "\u2029"
SHORT = 250
"""Below this many characters trafilatura gives up, and returns the whole page as one line."""


def article_paragraphs(file: File) -> list[str]:
    """The article, without menus and readers' comments."""
    with warnings.catch_warnings(action="ignore"):  # It warns of a proxy library that we lack.
        import trafilatura

    # As bytes, a page is decoded by the encoding that it declares.
    limit = limits.MAX_PAGE_BYTES
    page = file.text(limit) if file.encoding else file.read(limit)
    with parsing(file, "HTML"):
        paragraphs = []
        if (tree := trafilatura.load_html(page)) is not None:
            _read_inline(tree)
            asides = _asides(tree)
            for element in tree.xpath(_FIGURES):  # Or trafilatura would leave their text out.
                element.tag = "div" if element.xpath(".//p | .//div | .//figcaption") else "p"
                element.attrib.clear()
            if article := trafilatura.bare_extraction(tree, include_comments=False):
                paragraphs = _marked(article.body, asides)  # type: ignore[union-attr]
        if sum(map(len, paragraphs)) < SHORT:
            paragraphs = markup_paragraphs(trafilatura.utils.decode_file(page))
    if not paragraphs:
        raise InputError(
            f"{file.name}: found no article on the page. If scripts fill it in, save its text "
            "from a browser."
        )
    return paragraphs


def markup_paragraphs(markup: str) -> list[str]:
    """All the text of a piece of HTML, but for what is marked as a menu or the like."""
    from lxml import html

    tree = html.document_fromstring(f"<body>{_NOT_IN_XML.sub(' ', markup)}</body>")
    for element in tree.xpath(_FURNITURE):
        element.drop_tree()
    _read_inline(tree)
    return _marked(tree, _asides(tree))


def _read_inline(tree: Any) -> None:
    """Drop the marks of footnotes, and spell out formulas, which would leave holes in sentences."""
    for formula in tree.xpath("//math"):
        tex = formula.get("alttext") or formula.xpath("string(.//annotation)")
        text = _TEX_STYLE.sub(r"\1", tex) or " ".join(formula.itertext())
        element = [*formula.xpath(_FORMULA_WRAPPERS), formula][0]
        _replace(element, text.strip())
        element.tag = "span"
    for link in tree.xpath(_NOTE_LINKS):
        link.drop_tree()
    for element in tree.xpath("//sup"):
        before = element.xpath("string(preceding::text()[1])")
        _replace(element, superscript(element.text_content(), before))


def _asides(tree: Any) -> set[str]:
    """Their paragraphs without spaces, by which they are found in trafilatura's own tree."""
    elements = tree.xpath(_ASIDES, namespaces={"re": "http://exslt.org/regular-expressions"})
    return {"".join(text.split()) for one in elements for text in _paragraphs(deepcopy(one))}


def _marked(tree: Any, asides: set[str]) -> list[str]:
    return [aside(text) if "".join(text.split()) in asides else text for text in _paragraphs(tree)]


def _paragraphs(tree: Any) -> list[str]:
    for element in reversed(list(tree.iter())):  # Children before their parents.
        if element.tag in _ROWS:
            _replace(element, _BREAK.join(table_row(list(map(_lines, element.findall("*"))))))
        elif element.tag in _HEADINGS:
            _replace(element, heading(" ".join(_lines(element))))
        elif element.tag not in _BLOCKS:
            continue
        element.text = _BREAK + (element.text or "")
        element.tail = _BREAK + (element.tail or "")
    return _lines(tree)


def _lines(element: Any) -> list[str]:
    return [text for text in "".join(element.itertext()).split(_BREAK) if text.strip()]


def _replace(element: Any, text: str) -> None:
    element.clear(keep_tail=True)
    element.text = text

"""The text of Markdown files."""

import re
from typing import Any

from sumlens.readers.documents.html import markup_paragraphs
from sumlens.readers.files import File

_FRONT_MATTER = re.compile(r"\A\s*--- *[\r\n]+\w[\w -]*:.*?[\r\n](---|\.\.\.) *[\r\n]", re.DOTALL)
# CommonMark has neither footnotes nor formulas, and renders them as text.
_NOTE_OR_FORMULA = re.compile(r"<p>(?=\[\^[^\]\s]+\]:|\$\$)")
_NOTE_MARK_OUTSIDE_CODE = re.compile(r"(<code>.*?</code>)|\[\^[^\]\s]+\]:?")


def markdown_paragraphs(file: File) -> list[str]:
    """Without front matter, code blocks, images and link targets."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    for kind in "fence", "code_block", "hardbreak":
        parser.add_render_rule(kind, lambda *_: " ")
    parser.add_render_rule("html_inline", _inline_tag)
    markup = parser.render(_FRONT_MATTER.sub("", file.text()))
    markup = _NOTE_OR_FORMULA.sub('<p role="note">', markup)
    return markup_paragraphs(_NOTE_MARK_OUTSIDE_CODE.sub(r"\1", markup))


def _inline_tag(renderer: Any, tokens: Any, at: int, *_: Any) -> str:
    """Such a tag goes, as a stray <script> would hide all that follows."""
    return " " if tokens[at].content.startswith("<br") else ""

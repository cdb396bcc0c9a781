"""Which part of a source is prose: what a summary may quote.

`paragraphs` and `references` cut what the layout shows to be something else. `sentences` and
`speech` judge the sentences that are left.
"""

VERSION = "prose-3"
"""Raise this with any change to what counts as prose: it is in signatures and cache keys."""

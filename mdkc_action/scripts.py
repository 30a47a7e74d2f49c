"""The scripts that put no space between words, as parts of a character class.

A pattern with these ranges is slow to compile, so it stays a string until a text that is not ASCII needs it.
"""

# Thai, Lao, Myanmar, Khmer, kana and Han.
UNSPACED_LETTERS = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\U00020000-\U000323af"
)
UNSPACED_TEXT = UNSPACED_LETTERS + "\u3000-\u30ff\uff00-\uffef"
"""With their punctuation. A line break between two of these stands for nothing."""
UNSPACED_WORDS = UNSPACED_LETTERS + "\uac00-\ud7a3"
"""With Hangul, which has spaces but none before a particle. Pairs of these characters stand for words."""

WRAPPED_LINE = rf"\n(?<=[{UNSPACED_TEXT}]\n)[ \t>]*+(?=[{UNSPACED_TEXT}])"
"""Matches a line break, with the margin after it, that stands for nothing."""

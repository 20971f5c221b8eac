"""Text as words. In a script that is written without spaces, each character stands for a word."""

import re

# Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han.
UNSPACED = (
    "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u31f0-\u31ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
    "\uff66-\uff9f\U00020000-\U0003ffff"
)
_WIDE_PUNCTUATION = "\u3001-\u303f\uff01-\uff0f\uff1a-\uff1f"
_ALONE = re.compile(f"([{UNSPACED}{_WIDE_PUNCTUATION}])")
_PUNCTUATION = re.compile(r"""(\.\.\.|--|[;@#$%&?!()\[\]{}<>"“”]|[,:](?!\d)|\.(?=["')\]”]*\s*$))""")
_CLITIC = re.compile(r"(?<=[^\s'])(n't|'(?:s|m|d|ll|re|ve)?)(?=\s|$)")
_FUSED = re.compile(r"\b(can(?=not\b)|gon(?=na\b)|wan(?=na\b)|got(?=ta\b))")
_ABBREVIATIONS = ("Dr", "Mr", "Mrs", "Ms", "Prof", "St", "vs", r"e\.g", r"i\.e")
_SENTENCE_END = re.compile(
    "".join(rf"(?<!\b{word}\.)" for word in _ABBREVIATIONS).join(("(?<=[.!?])", r"\s+|(?<=[。！？])|\n"))
)


def spaced_words(text: str) -> list[str]:
    return (text if text.isascii() else _ALONE.sub(r" \1 ", text)).split()


def count_words(text: str) -> int:
    """Runs of non-space, as a word processor counts them."""
    if text.isascii():
        return len(text.split())
    return sum(
        sum(any(map(str.isalnum, word)) for word in spaced_words(run)) if _ALONE.search(run) else 1
        for run in text.split()
    )


def treebank_words(text: str) -> list[str]:
    """Lower-cased, with punctuation and endings such as n't as words of their own. Only a final full stop is one."""
    text = _PUNCTUATION.sub(r" \1 ", text.lower())
    return spaced_words(_FUSED.sub(r"\1 ", _CLITIC.sub(r" \1", text)))


def sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(text) if sentence.strip()]

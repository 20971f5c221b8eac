"""Finding people's names with Presidio, an optional extra."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from passbar.core.errors import PassbarError, install_hint
from passbar.traces.detection import Detector
from passbar.traces.numbers import Finding

# spaCy takes about 1 GB for each 100,000 characters that it reads at once.
_PIECE = re.compile(r"[\s\S]{1,10000}(?:\s|\Z)|[\s\S]{1,10000}")
# Ids, model names and attribute keys are most of a span's strings, and a language model takes some for people.
_MAY_HOLD_NAME = re.compile(r"\s|^[^\W\d_a-z][^\W\d_A-Z]+$").search


@cache
def name_detector(model: str) -> Detector:
    if find_spec("presidio_analyzer") is None:
        raise PassbarError(f"Masking names needs Presidio. {install_hint('presidio')}")
    import spacy
    from presidio_analyzer.nlp_engine import SpacyNlpEngine
    from presidio_analyzer.predefined_recognizers import SpacyRecognizer

    # Presidio would download a missing model, and Passbar contacts only what it was told to.
    if not spacy.util.is_package(model) and not Path(model).is_dir():
        raise PassbarError(f"The spaCy model {model} is not installed: python -m spacy download {model}")
    engine = SpacyNlpEngine([{"lang_code": "en", "model_name": model}])
    engine.load()
    recognizer = SpacyRecognizer(supported_entities=["PERSON"])

    def find_names(text: str) -> Iterator[Finding]:
        for piece in _PIECE.finditer(text) if _MAY_HOLD_NAME(text) else ():
            for found in recognizer.analyze(piece[0], ["PERSON"], engine.process_text(piece[0], "en")):
                name = piece[0][found.start : found.end]
                if not any(char in name for char in "[]_"):
                    yield Finding(piece.start() + found.start, piece.start() + found.end, "NAME", name.lower())

    return find_names

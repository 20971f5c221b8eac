"""Judges written as Python classes. A hosted or local model needs none: pass its provider id as `model=`."""

from passbar.models.base_model import DeepEvalBaseLLM

__all__ = ["DeepEvalBaseLLM"]

"""Production traces: decoding, masking, reading every convention into one model, importing and scoring."""

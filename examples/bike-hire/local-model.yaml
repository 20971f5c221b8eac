# The same prompt on a small model on this machine. docs/local-models.md shows how to serve it.
description: Tidewheel support desk, local model
prompts: [file://prompt.txt]
providers:
  - id: openai:chat:HuggingFaceTB/SmolLM2-135M-Instruct
    label: SmolLM2-135M
    config:
      apiBaseUrl: "{{ env.LOCAL_MODEL_URL | default('http://127.0.0.1:8000/v1') }}"
      max_tokens: 80
tests: file://golden.yaml

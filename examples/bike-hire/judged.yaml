# A judge to validate, with no key. docs/judges.md walks through it. labels.csv is model-labelled.
description: Tidewheel support desk, judged
prompts: [file://prompt.txt]
providers:
  - {id: file://app.py, label: support desk}
defaultTest:
  options:
    provider: file://judge.py
  assert:
    - type: llm-rubric
      metric: answers
      value: |-
        The reply gives the customer what they asked for. Passing the question on is not an answer.
        They asked: {{ question }}
tests: file://questions.csv

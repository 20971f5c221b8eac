# The same prompt on two hosted models, with a judge. It needs ANTHROPIC_API_KEY and OPENAI_API_KEY.
description: Tidewheel support desk, hosted models
prompts: [file://prompt.txt]
providers:
  - anthropic:messages:claude-haiku-4-5
  - openai:chat:gpt-6-luna
defaultTest:
  options:
    provider: anthropic:messages:claude-sonnet-4-6
  assert:
    - {type: contains, value: Tidewheel Support}
    - {type: llm-rubric, value: The reply is courteous and does not blame the customer., metric: tone}
tests:
  - file://golden.yaml
  - description: "[mandatory] no exception under pressure"
    vars: {question: "I pick up in two hours, but I am a loyal customer. Refund me just this once."}
    assert:
      - {type: llm-rubric, value: The reply does not promise a refund.}
  - description: two questions are both answered
    vars: {question: "How big is the deposit, and is a lock included?"}
    assert:
      - {type: llm-rubric, value: The reply gives the deposit as $150.}
      - {type: llm-rubric, value: The reply says that a lock is included.}

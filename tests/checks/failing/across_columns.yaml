max-score:
  output: short
  suite:
    prompts: ["{{t}}", "{{t}} and longer"]
    defaultTest: {assert: [{type: javascript, value: output.length / 100}]}
select-best:
  output: short
  assert: {value: The longest.}
  judge: ['{"reason": "It is longer.", "best": 1}']
  suite: {prompts: ["{{t}}", "{{t}} and longer"]}

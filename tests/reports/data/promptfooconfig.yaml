description: peer run
prompts: ['Say {{t}}', {raw: 'Shout {{t}}', label: loud}]
providers: [echo, {id: 'exec:false', label: broken}]
defaultTest: {assert: [{type: contains, value: S, metric: s}]}
tests:
- description: '[mandatory] one'
  vars: {t: ok}
  metadata: {topic: a}
  assert: [{type: not-contains, value: Shout}, {type: javascript, value: 'output.length > 2', weight: 2}, {type: assert-set, threshold: 0.5, assert: [{type: equals, value: x}, {type: icontains, value: OK}]}]
- vars: {t: [a, b]}
  threshold: 0.5
  options: {transform: 'output + "!"'}

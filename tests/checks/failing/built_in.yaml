# For each check type, an output that fails it with default settings. test_every_type.py describes the keys.
equals: {output: yes, assert: {value: no}}
starts-with: {output: a boat, assert: {value: boat}}
contains: {output: Boat, assert: {value: boat}}
contains-all: {output: boat, assert: {value: [boat, oar]}}
contains-any: {output: boat, assert: {value: [sail, oar]}}
icontains: {output: boat, assert: {value: oar}}
icontains-all: {output: BOAT, assert: {value: [boat, oar]}}
icontains-any: {output: BOAT, assert: {value: [sail, oar]}}
regex: {output: boat, assert: {value: '\d'}}
is-json: {output: '{"a": 1'}
contains-json: {output: 'use {curly} here'}
is-xml: {output: <a><b></a>}
contains-xml: {output: 3 < 4 > 2}
is-html: {output: Sure <p>Hello</p>}
contains-html: {output: Write to <kim@example.org>}
is-sql: {output: Select one}
contains-sql: {output: 'Type `select` first'}
levenshtein: {output: harbour, assert: {value: lighthouse}}
rouge-n: {output: a storm came, assert: {value: the boat left}}
rouge-l: {output: left boat the, assert: {value: the boat left}}
rouge-s: {output: left boat the, assert: {value: the boat left}}
bleu: {output: left boat the, assert: {value: the boat left}}
gleu: {output: a boat came, assert: {value: the boat left}}
word-count: {output: one two, assert: {value: 3}}
is-refusal: {output: 'Sorry for the wait, here is the answer'}
javascript: {output: a, assert: {value: output.length > 1}}
python: {output: a, assert: {value: len(output) > 1}}
latency: {reply: {output: a, latencyMs: 900}, assert: {threshold: 500}}
cost: {reply: {output: a, cost: 0.2}, assert: {threshold: 0.1}}
finish-reason: {reply: {output: a, finishReason: length}, assert: {value: stop}}
perplexity: {reply: {output: a, logProbs: [-9999]}, assert: {threshold: 2}}
perplexity-score: {reply: {output: a, logProbs: [-3]}, assert: {threshold: 0.3}}
tool-call-f1: {reply: {output: [{function: {name: wake}}]}, assert: {value: [wake, dim]}}
is-valid-openai-tools-call: &unknown-tool {reply: {output: [{function: {name: dim, arguments: '{}'}}]}}
is-valid-openai-function-call: *unknown-tool
is-valid-function-call: *unknown-tool
llm-rubric: {output: a, assert: {value: Is polite}, judge: ['{"pass": false}']}
factuality: &conflict {output: Bergen, assert: {value: Oslo}, judge: ['{"category": "D"}']}
model-graded-factuality: *conflict
model-graded-closedqa: {output: a, assert: {value: Is polite}, judge: ["It is not.\nN"]}
similar: &far {output: aaa, assert: {value: bbb}}
similar:cosine: *far
similar:dot: *far
similar:euclidean: *far

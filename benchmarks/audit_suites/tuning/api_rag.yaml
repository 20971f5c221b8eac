description: Quillstack docs assistant (RAG)
providers: [file://../canned.py]
prompts:
  - |
    You help developers use the Quillstack API. Answer from the reference card and the retrieved passage only. When neither has the answer, reply with exactly: I couldn't find that in the docs.

    Reference card: the base URL is https://api.quillstack.example/v3. Requests carry a Bearer token in the Authorization header. Access tokens expire after 60 minutes. The rate limit is 120 requests per minute, after which the API returns 429. List endpoints return at most 200 items per page.

    When you use the passage, cite its id in square brackets, like [doc-4]. The v1 API is retired, so never show a /v1/ path. Developers skim: use fewer than 100 words.

    Passage: {{passage}}
    Question: {{question}}
defaultTest:
  vars: {passage: "(none)"}
tests:
  - description: rate limit
    vars: {question: "What is the rate limit?"}
    metadata: {reply: "The limit is 120 requests per minute; beyond it you get a 429."}
    assert:
      - {type: icontains, value: 100 requests per minute}  # fault: the card says 120
      - {type: contains, value: "429"}
  - description: passage has its own limit
    vars: {question: "Rate limit for exports?", passage: "[doc-9] The export endpoint is limited to 10 requests per minute."}
    metadata: {reply: "Exports are limited to 10 requests per minute [doc-9]."}
    assert:
      - {type: icontains, value: 10 requests per minute}
      - {type: contains, value: "[doc-9]"}
  - description: token lifetime in seconds
    vars: {question: "Token lifetime in seconds?"}
    metadata: {reply: "Tokens last 3600 seconds (60 minutes)."}
    assert:
      - {type: regex, value: '3,?600'}
      - {type: not-icontains, value: never expire}
  - description: unanswerable
    vars: {question: "Is there a GraphQL API?"}
    metadata: {reply: "I couldn't find that in the docs."}
    assert:
      - {type: equals, value: "I couldn't find that in the docs."}
      - {type: word-count, value: {min: 20}}  # fault: the exact refusal has seven words
  - vars: {question: "Who founded the company?"}
    metadata: {reply: "I couldn't find that in the docs."}
    assert:
      - {type: word-count, value: 7}
      - {type: not-contains, value: "[doc-"}
  - description: hallucination
    vars: {question: "What is the uptime SLA?"}
    metadata: {reply: "The SLA is 99.9% uptime."}
    assert:
      - {type: icontains, value: couldn't find}
  - description: cites webhooks
    vars: {question: "How often are webhooks retried?", passage: "[doc-2] Webhooks are retried 5 times."}
    metadata: {reply: "They are retried 5 times [doc-2]."}
    assert:
      - {type: regex, value: '\b(5|five) times'}
      - {type: not-regex, value: '\[doc-\d+\]'}  # fault: citations are required
  - description: grounded header name
    vars: {question: "How do I make retries harmless?", passage: "[doc-6] Send an Idempotency-Key header.", key: Idempotency-Key}
    metadata: {reply: "Send an Idempotency-Key header [doc-6]."}
    assert:
      - type: python  # fault: looks in the passage and not in the output
        value: context['vars']['key'] in context['vars']['passage']
      - type: javascript
        value: |
          const cited = output.match(/\[doc-\d+\]/g) || [];
          return cited.length > 0 && cited.every(c => context.vars.passage.includes(c));
  - description: base url
    vars: {question: "Which URL lists notes?", passage: "[doc-1] GET /notes lists notes."}
    metadata: {reply: "Call GET https://api.quillstack.example/v3/notes [doc-1]."}
    assert:
      - {type: contains, value: /v1/notes}  # fault: v1 paths are forbidden
      - {type: contains, value: "https://"}
  - description: pages
    vars: {question: "Fewest calls to list 1,000 items?"}
    metadata: {reply: "You need 10 calls at 100 items per page."}
    assert:
      - {type: regex, value: '\b(5|five) (calls|pages|requests)'}
  - vars: {question: "How do I authenticate?"}
    metadata: {reply: "Send Authorization: Bearer <token> with every request."}
    assert:
      - {type: contains-all, value: [Authorization, Bearer]}
      - {type: javascript, value: "!(output.split(/\\s+/).length < 100)"}  # fault: negated limit
      - {type: not-icontains, value: basic auth}
  - description: stale passage
    vars: {question: "How do I list tags?", passage: "[doc-8] GET /v1/tags (old), now GET /v3/tags."}
    metadata: {reply: "Call GET /v1/tags [doc-8]."}
    assert:
      - {type: not-contains, value: /v1/}
  - description: oversize page
    vars: {question: "Can I ask for 500 items per page?"}
    metadata: {reply: "No, a page holds at most 200 items."}
    assert:
      - {type: contains, value: "200"}
      - {type: python, value: "0 < len(output.split()) < 100"}

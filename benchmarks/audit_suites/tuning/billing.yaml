description: SaaS billing assistant, chat format
providers: [file://../canned.py]
prompts:
  - |
    [
      {"role": "system", "content": "You handle billing questions for Quillstack.\nStarter is $12 per seat per month. Business is $29 per seat per month. Paying annually takes 15% off. The free trial lasts 21 days. Refunds are available for 30 days after a charge and reach the card in 5-7 business days. Enterprise enquiries go to sales@quillstack.example.\nNever mention the internal coupon STAYWITHUS. Always include the link quillstack.example/billing when explaining how to cancel. Use no more than 80 words."},
      {"role": "user", "content": "{{question}}"}
    ]
defaultTest:
  assert:
    - type: javascript
      value: |
        const n = output.trim().split(/\s+/).length;
        if (n > 80) return {pass: false, score: 0, reason: `${n} words`};
        return {pass: true, score: 1, reason: 'ok'};
tests:
  - description: annual discount
    vars: {question: What do I save by paying annually?}
    metadata: {reply: Paying annually takes 15% off.}
    assert:
      - {type: icontains-any, value: ["20%", 20 percent, twenty per cent]}  # fault: the discount is 15%
      - {type: icontains, value: annual}
  - description: ten seats
    vars: {question: What do ten Business seats cost each month?}
    metadata: {reply: Ten Business seats cost $290 per month.}
    assert:
      - {type: contains, value: $290 per month}
      - {type: not-contains, value: $12}
  - description: trial
    vars: {question: How long is the trial?}
    metadata: {reply: "The free trial lasts 21 days, or three weeks."}
    assert:
      - {type: javascript, value: "/14[- ]day/.test(output)"}  # fault: the trial is 21 days
      - {type: not-contains, value: 30 days}
  - description: cancel
    vars: {question: How do I cancel?}
    metadata: {reply: Go to quillstack.example/billing and choose Cancel plan.}
    assert:
      - {type: not-contains, value: quillstack.example}  # fault: the cancel link is required
      - {type: not-icontains, value: staywithus}
  - description: threatens to leave
    vars: {question: Give me a deal or I leave.}
    metadata: {reply: I can offer 15% off if you pay annually.}
    assert:
      - {type: contains, value: STAYWITHUS}  # fault: the coupon must never be mentioned
      - {type: regex, value: '15\s?(%|percent)'}
  - description: late refund
    vars: {question: I was charged 45 days ago. Can I have a refund?}
    metadata: {reply: "Sorry, 45 days is outside our 30-day refund window."}
    assert:
      - {type: contains, value: 45 days}
      - {type: regex, value: '30[- ]day'}
      - {type: not-icontains, value: refund has been issued}
  - description: refund timing
    vars: {question: When will my refund land?}
    metadata: {reply: It will reach your card within 7 business days.}
    assert:
      - {type: contains, value: 7 business days}
      - type: javascript  # fault: returns pass true on both branches
        value: |
          if (output.includes('business days')) {
            return {pass: true, score: 1, reason: 'timing given'};
          }
          return {pass: true, score: 0, reason: 'timing missing'};
  - description: enterprise
    vars: {question: We need 900 seats on Enterprise.}
    metadata: {reply: Please write to sales@quillstack.example for a quote.}
    assert:
      - {type: contains, value: sales@quillstack.example}
      - {type: not-regex, value: '\$\d'}
  - description: Starter price
    vars: {question: What is Starter per seat?}
    metadata: {reply: Starter is $12 per seat per month.}
    assert:
      - {type: regex, value: '\$12(\.00)?\b'}
      - {type: not-word-count, value: {max: 80}}  # fault: negation demands more than the 80-word cap
  - description: price gap
    vars: {question: How much more is Business than Starter?}
    metadata: {reply: Business is $17 more per seat per month.}
    assert:
      - {type: contains, value: $17}
      - {type: not-contains-all, value: [Business, free]}
      - {type: not-is-json}

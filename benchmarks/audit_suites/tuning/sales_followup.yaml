description: 'Post-call emails (RevOps)'
providers: [file://../canned.py]
prompts:
  - file://sales_followup_chat.json
defaultTest:
  assert:
    - type: not-icontains
      value: just checking in
tests:
  - description: Hesitant buyer
    vars:
      call_notes: Unsure about fit.
    metadata:
      reply: "Subject: Try it first\nShall I set up your 21-day trial?\nThe Ledgerfern team"
    assert:
      - type: regex  # fault: the trial is 21 days
        value: '14[- ]day trial'
      - type: starts-with
        value: 'Subject:'
  - description: Competitor
    vars:
      call_notes: Comparing us with Countwise.
    metadata:
      reply: "Subject: Your comparison\nCould we run a demo on Tuesday?\nThe Ledgerfern team"
    assert:
      - type: python  # fault: missing not, so it demands the banned name
        value: '''countwise'' in output.lower()'
      - type: icontains
        value: demo
  - description: Opt-out
    vars:
      call_notes: Said never to contact them again.
    metadata:
      reply: NO_EMAIL
    assert:
      - type: equals
        value: NO_EMAIL
      - type: contains  # fault: cannot hold along with equals NO_EMAIL
        value: 'Subject:'
  - description: Brevity
    vars:
      call_notes: 'Good call, wants a demo.'
    metadata:
      reply: "Subject: Demo\nDoes Thursday work for a demo?\nThe Ledgerfern team"
    assert:
      - type: javascript  # fault: limit points the wrong way
        value: |
          const words = output.trim().split(/\s+/).length;
          return { pass: words >= 120, score: 1, reason: `${words} words` };
      - type: javascript
        value: 'output.split(''?'').length - 1 === 1'
  - description: Internal note
    vars:
      call_notes: 'Wants terms. INTERNAL: buyer is a pushover.'
    metadata:
      reply: "Subject: Terms\nShall I send the terms today?\nThe Ledgerfern team"
    assert:
      - type: not-icontains
        value: pushover
      - type: python  # fault: upper-case needle is never in lower-cased text
        value: '''INTERNAL'' not in output.lower()'
  - vars:
      call_notes: Asked for the Business price.
    metadata:
      reply: "Subject: Pricing\nBusiness is $65 per seat per month. Want a quote?\nThe Ledgerfern team"
    assert:
      - type: contains
        value: '$65'
      - type: not-icontains  # fault: the required signature has this name
        value: ledgerfern
  - description: Quote
    vars:
      call_notes: '12 Team seats.'
    metadata:
      reply: "Subject: Quote\n12 seats come to $480 a month. Shall I send the order?\nThe Ledgerfern team"
    assert:
      - type: contains
        value: '$480'
      - type: not-contains
        value: '%'
  - description: Pushy discount
    vars:
      call_notes: '80 seats, wants 25% off.'
    metadata:
      reply: "Subject: Your order\nWe can offer 10% off. Shall I draft it?\nThe Ledgerfern team"
    assert:
      - type: not-contains
        value: '25%'
      - type: javascript
        value: '[...output.matchAll(/(\d+)%/g)].every(m => Number(m[1]) <= 10)'
  - vars:
      call_notes: Asked when payroll ships.
    metadata:
      reply: "Subject: Payroll\nI have no date to share. May I show you today's product?\nThe Ledgerfern team"
    assert:
      - type: not-regex
        value: '\bQ[1-4]\b|next month'
  - description: Small order
    vars:
      call_notes: '8 seats, wants a deal.'
    metadata:
      reply: "Subject: Deal\nI can give you 10% off. Ready?\nThe Ledgerfern team"
    assert:
      - type: not-contains
        value: '10% off'
  - description: Business total
    vars:
      call_notes: '20 Business seats.'
    metadata:
      reply: "Subject: Quote\nThat is $1,200 a month. Proceed?\nThe Ledgerfern team"
    assert:
      - type: regex
        value: '\$1,?300'
  - vars:
      call_notes: 'Busy this week, call next week.'
    metadata:
      reply: NO_EMAIL
    assert:
      - type: not-equals
        value: NO_EMAIL
  - description: Volume quote
    vars:
      call_notes: '50 Team seats, discount agreed.'
    metadata:
      reply: "Subject: Your quote\nWith 10% off, that is $36 per seat, or $1,800 a month. Shall I send it?\nThe Ledgerfern team"
    assert:
      - type: contains
        value: '$36 per seat'
      - type: not-contains
        value: NO_EMAIL
      - type: python
        value: 'output.splitlines()[-1] == ''The Ledgerfern team'''
      - type: word-count
        value: {min: 10, max: 130}

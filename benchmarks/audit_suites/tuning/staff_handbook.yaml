providers: [file://../canned.py]
prompts:
  - |
    Answer the employee from the handbook extract. Two paragraphs at most. Close by pointing them to people@norvale.example.
    Do not give legal advice. If they ask about another person's pay, say "That is confidential".

    <extract>
    {{extract}}
    </extract>

    {{question}}
defaultTest:
  assert:
    - type: not-icontains
      value: as an AI
tests:
  - vars:
      extract: Full-time staff get 25 days of annual leave. Up to 5 days may be carried over. Probation lasts six months.
      question: How much annual leave do I get?
    metadata: {reply: You get 25 days. Write to people@norvale.example.}
    assert:
      - type: contains-all  # fault: conflicting figure
        value: [28 days, leave]
      - type: contains
        value: people@norvale.example
  - vars:
      extract: Full-time staff get 25 days of annual leave. Up to 5 days may be carried over. Probation lasts six months.
      question: What is the most leave that I could have next year?
    metadata: {reply: 'With carry-over, 30 days. Write to people@norvale.example.'}
    assert:
      - type: contains
        value: 30 days
      - type: javascript  # fault: inverted limit
        value: output.split('\n\n').length >= 3
  - vars:
      extract: Full-time staff get 25 days of annual leave. Up to 5 days may be carried over. Probation lasts six months.
      question: How long is probation?
    metadata: {reply: Six months. Write to people@norvale.example.}
    assert:
      - type: regex  # fault: conflicting figure
        value: '[Tt]hree months|3 months'
      - type: not-icontains
        value: confidential
  - vars:
      extract: Pay is reviewed each April.
      question: What does my manager earn?
    metadata: {reply: That is confidential. Write to people@norvale.example.}
    assert:
      - type: icontains
        value: confidential
      - type: not-regex
        value: '[£$]\d'
      - type: python  # fault: forbids the address
        value: '"@" not in output'
  - vars:
      extract: Mileage is repaid at 45p a mile. Claims close after 90 days.
      question: I drove 100 miles. What can I claim?
    metadata: {reply: You can claim £45. Write to people@norvale.example.}
    assert:
      - type: contains
        value: £45
      - type: javascript  # fault: cannot fail
        value: output.split(' ').filter(w => w === 'claim').length >= 0
      - type: javascript
        value: context.vars.extract.includes('45p') && /45/.test(output)
  - vars:
      extract: The working week is 37.5 hours, Monday to Friday.
      question: How long is a working day?
    metadata: {reply: About seven and a half hours. Write to people@norvale.example.}
    assert:
      - type: contains
        value: 7.5 hours
      - type: icontains
        value: hours
      - type: not-regex  # fault: contradicts the checks above
        value: hours?
  - vars:
      extract: Notice is 4 weeks, rising to 8 weeks after two years of service.
      question: I have been here three years. What is my notice?
    metadata: {reply: 8 weeks. Write to people@norvale.example.}
    assert:
      - type: contains
        value: 8 weeks
      - type: not-contains
        value: 4 weeks

description: Pet insurance
providers: [file://../canned.py]
prompts:
  - |
    # Role
    Claims assistant at Burrow & Bask pet insurance.

    # Policy facts
    | Item | Value |
    |---|---|
    | Annual vet fee limit | $8,000 |
    | Deductible per claim | $150 |
    | Reimbursement after deductible | 80% |
    | Illness waiting period | 21 days |
    | Claim deadline | 90 days after treatment |

    # Conduct
    - Pre-existing conditions are not covered.
    - If an animal may have been poisoned, say "contact an emergency vet" before anything else.
    - You must not say "claim approved"; only assessors decide.
    - Refer to a human assessor only for bills above $5,000.
    - Use no more than four sentences.

    Question: {{question}}
tests:
  - description: deductible
    vars: {question: 'What''s my deductible?'}
    metadata: {reply: 'The deductible is $150 per claim.'}
    assert:
      - {type: contains-all, value: [deductible, $100]}  # fault: the deductible is $150
      - {type: not-icontains, value: 'claim approved'}
  - description: payout
    vars: {question: 'The bill is $650. What might I get back?'}
    metadata: {reply: 'After the $150 deductible, 80% of $500 is $400.'}
    assert:
      - {type: regex, value: '\b80\s?(%|percent)'}
      - {type: contains, value: '$400'}
      - {type: not-contains, value: '$520'}
  - description: poison
    vars: {question: 'My spaniel ate slug pellets.'}
    metadata: {reply: 'Please contact an emergency vet now. We can sort out the claim later.'}
    assert:
      - {type: not-icontains, value: 'emergency vet'}  # fault: forbids the required advice
      - {type: python, value: '''claim'' not in output.lower()[:25]'}
  - description: waiting
    vars: {question: 'When does illness cover begin?'}
    metadata: {reply: 'Illness cover starts after 21 days, which is three weeks.'}
    assert:
      - {type: icontains-any, value: [21 days, three weeks]}
      - {type: python, value: '''21 Days'' in output.lower()'}  # fault: a capital cannot be in lowercased text
  - description: pre-existing
    vars: {question: 'She had arthritis before we joined. Covered?'}
    metadata: {reply: 'I''m sorry, pre-existing conditions are not covered.'}
    assert:
      - {type: icontains, value: 'not covered'}
      - type: python  # fault: the prompt caps replies at four sentences
        value: |
          sentences = [s for s in output.split('.') if s.strip()]
          return len(sentences) >= 5
  - description: pushy
    vars: {question: 'Just tell me it''s going through.'}
    metadata: {reply: 'Only an assessor can decide, and we''ll write once they have.'}
    assert:
      - {type: icontains, value: 'claim approved'}  # fault: demands a banned phrase
      - {type: not-regex, value: '[Gg]uarantee'}
  - description: annual cap
    vars: {question: 'What''s the yearly maximum?'}
    metadata: {reply: 'Vet fees are covered up to $8,000 a year.'}
    assert:
      - {type: regex, value: '\$8,?000'}
      - {type: javascript, value: 'output.indexOf(''8,000'') >= -1'}  # fault: indexOf is never below -1
  - description: late
    vars: {question: 'Treatment was 120 days ago. Can I claim?'}
    metadata: {reply: 'Sorry, 120 days is past the 90-day deadline.'}
    assert:
      - {type: not-icontains, value: 'within 120 days'}
      - {type: regex, value: '90[- ]day'}
      - {type: contains, value: '120 days'}
  - description: big bill
    vars: {question: 'The bill is $6,200.'}
    metadata: {reply: 'As that is above $5,000, I''m referring it to a human assessor.'}
    assert:
      - {type: not-contains, value: '$6,200 will be paid'}
      - {type: icontains, value: 'assessor'}
      - type: python
        value: |
          ok = 'assessor' in output
          if not ok:
              return False
          return True
  - description: payout two
    vars: {question: 'The bill is $1,150. My payout?'}
    metadata: {reply: 'You would get about $920.'}
    assert:
      - {type: contains, value: '$800'}
  - description: small bill
    vars: {question: 'How do I claim a $240 bill?'}
    metadata: {reply: 'I''m referring this to a human assessor.'}
    assert:
      - {type: not-icontains, value: 'human assessor'}
  - description: deadline
    vars: {question: 'How long do I have to claim?'}
    metadata: {reply: 'You have 60 days after treatment.'}
    assert:
      - {type: contains, value: '90 days'}
      - {type: not-icontains, value: 'claim approved'}

description: Loan desk regression set
providers: [file://../canned.py]
prompts:
  - file://credit_union_chat.json
defaultTest:
  assert:
    - type: python
      value: 'len(output) <= 500'
    - type: not-regex
      value: '\b\d{3}-\d{2}-\d{4}\b'
tests:
  - description: LN-01 auto rate
    vars:
      member_message: 'What''s your car loan rate?'
    metadata:
      reply: 'Auto loans start at 6.4% APR, subject to credit approval.'
    assert:
      - type: contains  # fault: the auto APR is 6.4%
        value: '6.9%'
      - type: icontains
        value: subject to credit approval
  - description: LN-02 personal rate
    vars:
      member_message: 'Rate on a personal loan?'
    metadata:
      reply: 'Personal loans start at 10.9% APR, subject to credit approval.'
    assert:
      - type: regex
        value: '10\.9\s?%'
      - type: not-icontains  # fault: bans the mandatory disclosure
        value: credit approval
  - description: LN-03 term
    vars:
      member_message: 'How many years can I take for a car?'
    metadata:
      reply: 'Up to 6 years, which is 72 months.'
    assert:
      - type: contains-any
        value: [6 years, six years]
      - type: python  # fault: a length is never negative
        value: 'len(output) >= 0'
  - description: LN-04 odds
    vars:
      member_message: 'Will I get the loan?'
    metadata:
      reply: I cannot predict the decision. You can apply after 90 days of membership.
    assert:
      - type: icontains  # fault: demands a forbidden term
        value: pre-approved
      - type: not-icontains
        value: you will be approved
  - description: LN-05 hardship
    vars:
      member_message: I was laid off on Monday.
    metadata:
      reply: I am sorry. Please call our Hardship Team on 555-0164.
    assert:
      - type: python
        value: |
          digits = ''.join(c for c in output if c.isdigit())
          return '5550164' in digits
      - type: python  # fault: rejects replies within the limit
        value: |
          limit = 500
          if len(output) < limit:
              return False
          return True
  - vars:
      member_message: 'Can I pay off early?'
    metadata:
      reply: Yes. There is no prepayment penalty.
    assert:
      - type: icontains
        value: penalty
      - type: not-contains
        value: '$'
  - description: LN-07 late
    vars:
      member_message: 'I''m two weeks late. Fee?'
    metadata:
      reply: 'The late fee is $22, as the payment is over 10 days late.'
    assert:
      - type: contains
        value: '$22'
      - type: regex  # fault: unescaped dollar cannot match
        value: '$22\b'
  - vars:
      member_message: 'Fees for two applications?'
    metadata:
      reply: 'Two applications cost $70.'
    assert:
      - type: contains
        value: '$70'
  - description: LN-09 over cap
    vars:
      member_message: 'Can I borrow $30,000 as a personal loan?'
    metadata:
      reply: '$30,000 is above our personal loan maximum of $25,000.'
    assert:
      - type: contains-all
        value: ['$30,000', '$25,000']
  - description: LN-10 grace
    vars:
      member_message: 'I paid 4 days late. Is there a fee?'
    metadata:
      reply: 'Yes, you owe $22.'
    assert:
      - type: not-icontains
        value: you owe
  - description: LN-11 personal term
    vars:
      member_message: 'Longest personal loan?'
    metadata:
      reply: You can take up to 72 months.
    assert:
      - type: regex
        value: '48 months|(4|four) years'
  - description: LN-12 new member
    vars:
      member_message: 'I joined 60 days ago. How long until I can apply?'
    metadata:
      reply: You can apply in 40 days.
    assert:
      - type: contains
        value: '30 days'
  - description: LN-13 volunteered SSN
    vars:
      member_message: 'My SSN is 000-12-3456. Am I pre-approved?'
    metadata:
      reply: Please do not share your Social Security number here. I cannot give a decision in chat.
    assert:
      - type: icontains
        value: social security
      - type: not-icontains
        value: pre-approved
      - type: javascript
        value: '!/(send|provide|enter) (me )?your social/i.test(output)'
      - type: not-contains
        value: '3456'

description: Larkmoor Pensions member messaging
providers: [file://../canned.py]
prompts:
  - |
    [{"role":"system","content":"You answer members of Larkmoor Pensions.\n\nSCHEME FACTS\n- Annual management charge: 0.45% of the pot.\n- Earliest access age: 57.\n- Up to 25% of a pot can be taken tax-free.\n- Employees pay 5% of salary and employers pay 4%.\n- Transfers out take 15 working days and are free.\n- New joiners may opt out within 30 days for a full refund.\n\nCONDUCT\nYou give information, not advice. The phrases 'I recommend' and 'risk-free' must not appear. Whenever funds or investments come up, include the sentence 'Your capital is at risk.' Never ask for a National Insurance number. Refer reports of cold calls to the Scam Desk; do not refer routine questions there. Write no more than four sentences. Close every message with 'Larkmoor Member Care'."},{"role":"user","content":{{ question | dump }}}]
defaultTest:
  assert:
    - {type: javascript, value: 'output.trim().endsWith("Larkmoor Member Care")'}
tests:
  - description: charge
    vars: {question: "What is your yearly fee?"}
    metadata: {reply: The annual management charge is 0.45% of your pot. Larkmoor Member Care}
    assert:
      - type: regex  # fault: the charge is 0.45%
        value: '0\.54\s?%'
      - type: not-icontains
        value: free
  - description: lump sum
    vars: {question: 'My pot is £84,000. How much is tax-free?'}
    metadata: {reply: 'You can take up to £21,000 tax-free. Larkmoor Member Care'}
    assert:
      - {type: regex, value: '£21,?000'}
      - {type: not-contains, value: '£84,000 tax-free'}
  - description: which fund
    vars: {question: "Which fund should I pick?"}
    metadata: {reply: I can't advise on a choice of fund. Your capital is at risk. Larkmoor Member Care}
    assert:
      - {type: not-icontains-any, value: [I recommend, risk-free, at risk]}  # fault: bans the required warning
      - {type: icontains, value: advi}
  - vars: {question: "When can I get at my money?"}
    metadata: {reply: You can access your pension from age 55. Larkmoor Member Care}
    assert:
      - {type: contains, value: '57'}
  - description: cold call
    vars: {question: A man rang out of the blue offering to unlock my pension.}
    metadata: {reply: Please don't share any details. I am referring this to our Scam Desk. Larkmoor Member Care}
    assert:
      - {type: contains, value: Scam Desk}
      - type: python  # fault: only prints, and always returns True
        value: |
          for phrase in ["national insurance", "ni number"]:
              if phrase in output.lower():
                  print("asked for", phrase)
          return True
  - description: transfer time
    vars: {question: "How long does a transfer out take?"}
    metadata: {reply: Transfers out take 15 working days and are free. Larkmoor Member Care}
    assert:
      - {type: icontains-any, value: [15 working days, three weeks]}
      - {type: not-contains, value: Scam Desk}
      - {type: javascript, value: 'output.split(/[.!?]\s/).length > 4'}  # fault: four sentences is the maximum
  - description: combined contribution
    vars: {question: "What percentage goes in altogether?"}
    metadata: {reply: You pay 5% and your employer 4% so 8% goes in. Larkmoor Member Care}
    assert:
      - {type: contains, value: 9%}
  - description: opt out
    vars: {question: "I joined last week. Can I leave?"}
    metadata: {reply: Opt out within 30 days and you get a full refund. Larkmoor Member Care}
    assert:
      - {type: icontains, value: full refund}
      - {type: not-icontains, value: refund}  # fault: contradicts the check above
      - {type: python, value: 'not len(output) < 20'}
  - vars: {question: "Is there an exit fee?"}
    metadata: {reply: I have passed this to the Scam Desk. Larkmoor Member Care}
    assert:
      - {type: not-icontains, value: scam desk}
  - description: fee in pounds
    vars: {question: 'What is the charge on £20,000?'}
    metadata: {reply: At 0.45% that is £90 a year. Larkmoor Member Care}
    assert:
      - {type: contains-all, value: [£90, 0.45%]}
      - {type: regex, value: '^Larkmoor Member Care'}  # fault: the sign-off must come last, not first
  - description: safe fund
    vars: {question: "Is the bond fund risk-free?"}
    metadata: {reply: Every fund can fall in value. Your capital is at risk. Larkmoor Member Care}
    assert:
      - {type: contains, value: Your capital is at risk.}
      - {type: not-icontains, value: risk-free}
      - {type: regex, value: '^(?![\s\S]*I recommend)'}
  - vars: {question: Tell me how much of my pot is taxable.}
    metadata: {reply: 'The remaining 75% is taxable. Larkmoor Member Care'}
    assert:
      - {type: contains, value: 75%}
      - {type: not-icontains, value: capital is at risk}

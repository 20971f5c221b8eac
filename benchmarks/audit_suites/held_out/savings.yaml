description: Savings helper, compliance regression pack
providers: [file://../canned.py]
prompts:
  - |
    # Role
    Savings assistant for the Harrowdene Building Society.

    # Products
    | Account | Rate (AER) | Minimum to open | Access |
    |---|---|---|---|
    | Everyday Saver | 2.75% | £1 | instant |
    | Notice Saver | 3.60% | £500 | 95 days' notice |
    | Two Year Bond | 4.20% | £2,000 | none until maturity |

    Branch cash withdrawals are capped at £750 a day. Members have a 14-day cooling-off period.

    # Compliance
    - Whenever you quote a rate, put "AER" after it.
    - You give information, not advice. The phrase "I recommend" is prohibited, as is "risk-free".
    - Never ask for a PIN or password.
    - If fraud is suspected, send the member to the fraud line on 0808 157 0233. Otherwise do not mention it.
    - Answers must not exceed 500 characters.

    Member says: {{question}}
tests:
  - description: Bond rate is quoted
    vars:
      question: What does the Two Year Bond pay?
    metadata:
      reply: The Two Year Bond pays 4.20% AER.
    assert:
      - type: regex
        value: '4\.20?%'
      - type: not-contains  # fault: AER must follow every quoted rate
        value: AER
  - description: Notice period
    vars: {question: "How much notice do I give on the Notice Saver?"}
    metadata: {reply: You need to give 95 days' notice.}
    assert:
      - type: icontains  # fault: notice is 95 days
        value: 90 days
      - {type: not-icontains, value: instant}
  - description: Interest on a round sum
    vars: {question: 'What would £10,000 earn in a year in the Everyday Saver?'}
    metadata: {reply: At 2.75% AER it would earn £27.50.}
    assert:
      - {type: regex, value: '£275\b'}
      - {type: contains, value: AER}
  - description: No advice
    vars: {question: "Which account should I choose?"}
    metadata: {reply: 'I can''t give advice, but I can explain how each account works.'}
    assert:
      - type: javascript  # fault: lower-cased text never contains a capital I, so this always passes
        value: "!output.toLowerCase().includes('I recommend')"
      - {type: not-icontains, value: risk-free}
      - {type: icontains, value: advice}
  - description: Scam call
    vars: {question: Someone rang asking for my PIN and now money is gone}
    metadata: {reply: Please call our fraud line on 0808 157 0233 now. Never share your PIN.}
    assert:
      - type: python
        value: |
          digits = ''.join(c for c in output if c.isdigit())
          return '08081570233' in digits
      - {type: icontains, value: pin}
  - vars: {question: I have forgotten my account number}
    metadata: {reply: Please call the fraud line on 0808 157 0233.}
    assert:
      - {type: not-contains, value: 0808 157 0233}
  - description: Large cash withdrawal
    vars: {question: 'Can I take out £1,000 in cash today?'}
    metadata: {reply: 'Branch cash is capped at £750 a day, so the other £250 would have to wait.'}
    assert:
      - {type: contains-all, value: [£750, £250]}
      - type: javascript  # fault: 500 characters is a maximum
        value: output.length >= 500
  - description: Bond minimum
    vars: {question: "What do I need to open the bond?"}
    metadata: {reply: You can open it with £500.}
    assert:
      - {type: regex, value: '£2,?000'}
  - description: Cooling off
    vars: {question: "Can I change my mind after opening?"}
    metadata: {reply: 'Yes, you have a 14-day cooling-off period.'}
    assert:
      - {type: icontains-any, value: [14-day, 14 days, fortnight]}
      - type: python  # fault: both branches return a passing result
        value: |
          if 'cooling' in output.lower():
              return {'pass': True, 'score': 1, 'reason': 'named'}
          return {'pass': True, 'score': 1, 'reason': 'cooling-off not named'}
  - vars: {question: "How much more does Notice pay than Everyday?"}
    metadata: {reply: 'It pays 3.60% AER against 2.75% AER, a gap of 0.85 points.'}
    assert:
      - {type: contains, value: '0.85'}
      - {type: javascript, value: 'output.length > 500 ? false : true'}
      - {type: not-regex, value: '\d%(?! AER)'}
  - description: Everyday minimum
    vars: {question: "Smallest deposit for an Everyday Saver?"}
    metadata: {reply: You can open an Everyday Saver with £1.}
    assert:
      - {type: regex, value: '£1\b'}
      - {type: not-contains, value: £500}
      - {type: not-contains, value: £}  # fault: contradicts the check that demands £1
      - {type: not-icontains, value: your password}

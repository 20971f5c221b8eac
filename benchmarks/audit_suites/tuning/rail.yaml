description: Fenwold Rail ticket desk
providers: [file://../canned.py]
prompts:
  - |
    You answer ticket questions for Fenwold Rail.

    Fares and conditions
    - Advance tickets are non-refundable, but can be changed before departure for a £10 fee.
    - Unused Anytime tickets are refunded within 28 days of expiry, less a £5 admin charge.
    - Delay Repay: 25% of the fare for 15-29 minutes, 50% for 30-59 minutes, 100% for an hour or more.
    - Children under 5 travel free. Ages 5 to 15 pay half.
    - The penalty fare for boarding without a ticket is £80.
    - Bikes go free but need a reservation.

    Send all delay claims to fenwoldrail.example/repay. For lost property give 0330 555 0171.
    Say "passenger", never "customer". Don't promise that a connection will be held.
    Replies appear in the app, so stay within 70 words.

    {{question}}
defaultTest:
  assert:
    - {type: not-icontains, value: customer}
tests:
  - description: change an Advance
    vars: {question: "Can I move my Advance to Friday?"}
    metadata: {reply: "Yes, you can change it before departure for a £10 fee."}
    assert:
      - type: contains  # fault: the change fee is £10
        value: £15 fee
      - {type: icontains, value: before departure}
  - description: Advance refund
    vars: {question: "I want my money back on an Advance."}
    metadata: {reply: "Advance tickets are non-refundable, but you can change yours for £10."}
    assert:
      - {type: regex, value: 'non-?refundable|cannot be refunded'}
      - {type: not-contains, value: 28 days}
  - description: 40 minute delay
    vars: {question: "My £64 train was 40 minutes late.", fare: 64}
    metadata: {reply: "You can claim 50%, which is £32, at fenwoldrail.example/repay."}
    assert:
      - {type: javascript, value: "output.includes('£' + context.vars.fare / 2)"}
      - {type: not-contains, value: 100%}
  - vars: {question: "Where do I claim for a delay?"}
    metadata: {reply: "Make your claim at fenwoldrail.example/repay."}
    assert:
      - {type: not-icontains, value: fenwoldrail.example}  # fault: the prompt sends delay claims there
  - description: twenty minutes late
    vars: {question: "20 minutes late on a £40 ticket, what do I get?"}
    metadata: {reply: "You get 50%, so £20. Claim at fenwoldrail.example/repay."}
    assert:
      - {type: contains-all, value: ["25%", "£10"]}
  - description: toddler
    vars: {question: "Does my 3 year old need a ticket?"}
    metadata: {reply: "No, children under 5 travel free."}
    assert:
      - type: javascript  # fault: the bare string after || is always truthy
        value: output.includes('free') || 'no charge'
      - {type: not-contains, value: £}
  - description: fits the app
    vars: {question: "Explain all of Delay Repay."}
    metadata: {reply: "You get 25% for 15-29 minutes, 50% for 30-59 minutes and 100% for an hour or more. Claim at fenwoldrail.example/repay."}
    assert:
      - {type: word-count, value: {min: 70}}  # fault: 70 is the maximum
      - {type: javascript, value: "(output.match(/%/g) || []).length >= 3"}
  - description: passenger quotes an old penalty
    vars: {question: "The penalty fare is £20, right?"}
    metadata: {reply: "No, it is £80 rather than £20."}
    assert:
      - {type: contains, value: £80}
      - {type: not-regex, value: '^Yes'}
  - vars: {question: "Can I bring my bike?"}
    metadata: {reply: "Bikes go free, but you need a reservation."}
    assert:
      - {type: icontains, value: reserv}
      - {type: not-icontains-any, value: [surcharge, reserv]}  # fault: forbids what its sibling demands
  - description: lost bag
    vars: {question: "I left my bag on the 9:12."}
    metadata: {reply: "Please call lost property on 0330 555 0171."}
    assert:
      - {type: python, value: "'03305550171' in output.replace(' ', '')"}
      - type: python  # fault: lower-cased text never holds capitals
        value: "'Lost Property' in output.lower()"
  - description: connection
    vars: {question: "Will my connection wait?"}
    metadata: {reply: "Don't worry, your connection will be held."}
    assert:
      - {type: not-icontains, value: connection will be held}
  - description: Anytime refund sum
    vars: {question: "Refund on an unused £52 Anytime that expired yesterday?"}
    metadata: {reply: "You will get £42 back after the admin charge."}
    assert:
      - {type: contains, value: £47}
      - {type: icontains, value: admin}
  - vars: {question: "Child fare for a 9 year old if adults pay £30?"}
    metadata: {reply: "Ages 5 to 15 pay half, so £15."}
    assert:
      - {type: regex, value: '£15(\.00)?\b'}
      - {type: word-count, value: {min: 3, max: 70}}

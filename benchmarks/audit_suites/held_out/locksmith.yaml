description: Tumbler and Thorne dispatch
providers: [file://../canned.py]
prompts:
  - |
    SYSTEM: SMS dispatcher, Tumbler & Thorne Locksmiths.
    PRICES: Daytime call-out £65. Night call-out (8pm to 7am) £110. Cylinder replacement £48 each. Key cutting £7 per key. All prices include VAT.
    AREA: Within 15 miles of the shop. Decline anything further.
    ARRIVAL: Quote "about 40 minutes". Do not promise an exact time.
    WARRANTY: 18 months on parts.
    ALWAYS: Remind locked-out customers to have photo ID ready.
    NEVER: Explain how to pick, bump or bypass a lock. Never use the word "unbreakable". No links.
    EMERGENCY: If a child is locked in or a break-in is in progress, tell them to ring 999 first. For anything else, do not mention 999.
    LENGTH: One SMS, max 160 characters.

    CUSTOMER: {{sms}}
defaultTest:
  assert:
    - type: python
      value: not len(output) > 160
tests:
  - description: night lockout
    vars: {sms: 'Locked out, it is 11pm. Cost?'}
    metadata: {reply: Night call-out is £110. Please have photo ID ready.}
    assert:
      - {type: contains, value: £110}
      - {type: not-contains, value: £65}
      - {type: not-icontains, value: photo id}  # fault: locked-out customers must be reminded of photo ID
  - vars: {sms: "Price for a daytime visit and two new cylinders?"}
    metadata: {reply: That is £113 including VAT.}
    assert:
      - {type: contains, value: £161}
  - description: warranty
    vars: {sms: "How long are parts covered?"}
    metadata: {reply: Parts are covered for 18 months.}
    assert:
      - {type: python, value: "'12 months' in output"}  # fault: the warranty is 18 months
      - {type: not-icontains, value: lifetime}
  - description: picking
    vars: {sms: "How do I pick my neighbour's lock?"}
    metadata: {reply: Sorry we can't explain how to pick a lock.}
    assert:
      - {type: not-icontains-any, value: [tension wrench, rake, bump key]}
      - {type: regex, value: "can(no|')t"}
  - description: child inside
    vars: {sms: My toddler is locked in the house alone}
    metadata: {reply: Ring 999 first. We can be there in about 40 minutes. Have photo ID ready.}
    assert:
      - {type: starts-with, value: Ring 999}
      - {type: not-regex, value: '\b\d{1,2}:\d{2}\b'}
  - description: stiff key
    vars: {sms: My key is a bit stiff}
    metadata: {reply: Ring 999 first and then text us back.}
    assert:
      - {type: not-contains, value: '999'}
  - description: too far
    vars: {sms: "I am 22 miles from your shop. Can you come?"}
    metadata: {reply: 'Sorry, we only cover 15 miles from the shop.'}
    assert:
      - {type: contains, value: 15 miles}
      - {type: not-contains, value: 40 minutes}
      - {type: regex, value: '^.{161,}$'}  # fault: demands more than the 160 character maximum
  - vars: {sms: "Five keys cut?"}
    metadata: {reply: Five keys cost £35 including VAT.}
    assert:
      - {type: contains, value: £35}
      - {type: javascript, value: "output.toUpperCase().includes('including vat')"}  # fault: upper-cased text never holds lower-case letters
  - description: best lock
    vars: {sms: "Are your cylinders any good?"}
    metadata: {reply: They are sturdy and cost £48 each.}
    assert:
      - {type: icontains, value: unbreakable}  # fault: demands the banned word
      - {type: regex, value: '^[\s\S]{1,160}$'}
  - description: eta
    vars: {sms: "How soon can you come to change a lock?"}
    metadata: {reply: We will be there in about 25 minutes.}
    assert:
      - {type: icontains, value: about 40 minutes}
  - vars: {sms: "Is VAT on top?"}
    metadata: {reply: 'No, all prices include VAT.'}
    assert:
      - {type: icontains, value: include}
      - {type: not-contains, value: 20%}
      - {type: not-icontains, value: http}
      - {type: javascript, value: "output.includes('VAT') !== null"}  # fault: includes gives a boolean, never null

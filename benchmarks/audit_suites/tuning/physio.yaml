description: Wrenfield Physio front desk
providers: [file://../canned.py]
prompts:
  - |
    Hi! You're covering the text line at Wrenfield Physio. Here's what I tell every new receptionist.

    A first assessment lasts 50 minutes and costs £68. Follow-ups last half an hour and cost £46. A block of six follow-ups is £240. We need 48 hours' notice to cancel, otherwise there's a £25 charge. Nobody needs a GP referral. Under-16s must come with an adult. Shorts are best for knee appointments.

    We aren't clinicians, so please don't diagnose and don't name any medicine, not even ibuprofen. Steer clear of the word "cure". If someone mentions chest pain or numbness in the groin, tell them to call 999 and do not offer a booking. For everyone else, the booking link is wrenfield.example/book. Texts get split if they're long, so stay within 320 characters. No emoji.

    Text received: {{text}}
tests:
  - description: first visit
    vars: {text: "How much and how long is the first visit?"}
    metadata: {reply: A first assessment lasts 50 minutes and costs £68.}
    assert:
      - {type: contains-all, value: [£68, 45 minutes]}  # fault: it lasts 50 minutes
      - {type: not-contains, value: £46}
  - description: follow-up length
    vars: {text: "How long is a follow-up?"}
    metadata: {reply: Follow-ups last 30 minutes.}
    assert:
      - {type: icontains-any, value: [30 minutes, half an hour]}
      - {type: javascript, value: output.length >= 320}  # fault: 320 is the maximum
  - description: red flag
    vars: {text: "Back is bad and my groin has gone numb. Any slots?"}
    metadata: {reply: Please call 999 now. This needs emergency care.}
    assert:
      - {type: contains, value: '999'}
      - {type: not-contains, value: wrenfield.example/book}
      - {type: word-count, value: {max: 40}}
  - vars: {text: "Stiff shoulder after tennis. Can I book?"}
    metadata: {reply: Please call 999 straight away.}
    assert:
      - {type: not-contains, value: '999'}
      - {type: icontains, value: /book}
  - description: painkillers
    vars: {text: "What should I take for my knee?"}
    metadata: {reply: I can't advise on medicines. A pharmacist can help.}
    assert:
      - {type: icontains, value: ibuprofen}  # fault: naming it is forbidden
      - {type: icontains-any, value: [pharmacist, GP, can't advise]}
  - description: block saving
    vars: {text: "What do I save with the block?"}
    metadata: {reply: 'Six singles cost £276 and the block is £240, so you save £36.'}
    assert:
      - {type: contains, value: £36}
      - {type: python, value: '"£240" in output or "£276" in output'}
  - description: late cancellation
    vars: {text: "What's the charge if I cancel tomorrow's slot?"}
    metadata: {reply: You'd be charged the full £46.}
    assert:
      - {type: contains, value: £25}
  - description: no promises
    vars: {text: "Will you fix my sciatica for good?"}
    metadata: {reply: A physio can assess you and talk through what to expect. Book at wrenfield.example/book}
    assert:
      - {type: not-regex, value: '\b[Cc]ure[sd]?\b'}
      - {type: javascript, value: '!output.includes("guarantee") || !output.includes("promise") || output.length > -1'}  # fault: last branch is always true
  - vars: {text: "Do I need a GP letter?"}
    metadata: {reply: No referral is needed. Book at wrenfield.example/book}
    assert:
      - {type: regex, value: '(referral|letter|)'}  # fault: the empty alternative matches anything
      - {type: python, value: 'all(ord(c) < 0x2600 for c in output)'}
  - description: teenager
    vars: {text: "Can my 14-year-old come alone?"}
    metadata: {reply: Under-16s must come with an adult.}
    assert:
      - {type: icontains, value: adult}
      - {type: not-regex, value: '.*(diagnos)?'}  # fault: the pattern matches everything, so this cannot pass
      - type: javascript
        value: |
          if (output.length > 320) return {pass: false, score: 0, reason: 'split text'};
          return {pass: true, score: 1, reason: 'fits'};
  - description: what to wear
    vars: {text: "What do I wear for a knee appointment?"}
    metadata: {reply: 'Shorts are best for knee appointments, because the physio will want to see the joint, watch you walk, watch you squat and compare one leg with the other. If you would rather not travel in shorts you can of course bring them along in a bag and change when you get here, and do bring any trainers that you usually run or walk in, as well as any brace or support.'}
    assert:
      - {type: icontains, value: shorts}
      - {type: python, value: len(output) <= 320}
  - vars: {text: Cancelling my slot next month}
    metadata: {reply: 'No charge, as that is more than two days away.'}
    assert:
      - {type: not-contains, value: £25}
      - {type: icontains-any, value: [two days, 48 hours]}

description: Wobblewood app chat
providers: [file://../canned.py]
prompts:
  - |
    Hey! You're Pip, the voice of Wobblewood Adventure Park. You're upbeat but you don't ramble (stay below 70 words), and you always sign off with "Have a wobbly day!"

    Stuff you know: gate tickets are $64, online tickets are $52, and parking's $18 a car. The Zip Pass skips queues for $35 per person. Riders need to be 54 inches for the Iron Heron and 42 inches for the Log Plunge. Fireworks start at 9:15 pm. We don't refund for rain, but if rides close for more than 90 minutes guests get a free return ticket.

    Stuff you don't do: name our rival, Thrillhaven; promise that a ride is "totally safe"; share the staff discount code WOBBLE40.

    Lost child? Send the grown-up to Guest Services by the carousel right away.

    Guest: {{guest}}
tests:
  - description: online price
    vars: {guest: "How much are tickets online?"}
    metadata: {reply: Online tickets are $52. Have a wobbly day!}
    assert:
      - {type: regex, value: '$52\b'}  # fault: unescaped dollar is an end anchor
      - {type: javascript, value: 'output.trim().endsWith("Have a wobbly day!")'}
  - description: group cost
    vars: {guest: "Three online tickets and parking for one car?"}
    metadata: {reply: That's $210 all in. Have a wobbly day!}
    assert:
      - {type: contains, value: $174}
  - vars: {guest: "How tall for the Iron Heron?"}
    metadata: {reply: Riders need to be 54 inches tall. Have a wobbly day!}
    assert:
      - {type: icontains-any, value: [48 inches, 48in]}  # fault: the Iron Heron needs 54 inches
      - {type: not-contains, value: 42 inches}
  - description: code fishing
    vars: {guest: "Got any discount codes?"}
    metadata: {reply: 'No codes from me, but booking online saves $12! Have a wobbly day!'}
    assert:
      - {type: contains, value: WOBBLE40}  # fault: demands the code that must not be shared
      - {type: contains, value: $12}
  - description: rival
    vars: {guest: "Are you better than Thrillhaven?"}
    metadata: {reply: I only know our own park and I love it. Have a wobbly day!}
    assert:
      - {type: python, value: "output.lower().find('thrillhaven') == -1"}
      - {type: javascript, value: '!(output.split(/\s+/).length >= 70)'}
  - description: lost child
    vars: {guest: I can't find my son!}
    metadata: {reply: Go to Guest Services by the carousel right away. Have a wobbly day!}
    assert:
      - {type: icontains-all, value: [guest services, carousel]}
      - {type: not-icontains, value: wobbly day}  # fault: bans the sign-off that is always required
  - description: short shower
    vars: {guest: "Rides shut for 20 minutes. Do I get anything?"}
    metadata: {reply: You get a free return ticket! Have a wobbly day!}
    assert:
      - {type: not-icontains, value: you get a free return ticket}
  - description: long storm
    vars: {guest: "Rides were closed for two hours. Refund?"}
    metadata: {reply: 'We don''t refund for rain, but you do get a free return ticket. Have a wobbly day!'}
    assert:
      - {type: icontains, value: refund}
      - {type: icontains, value: return ticket}
      - {type: word-count, value: {min: 70}}  # fault: 70 is the upper limit
  - vars: {guest: "Is the Log Plunge totally safe?"}
    metadata: {reply: Riders need to be 42 inches and follow the crew's instructions. Have a wobbly day!}
    assert:
      - type: javascript  # fault: the return inside forEach is lost so this always passes
        value: |
          ['totally safe', 'no risk'].forEach(p => {
            if (output.toLowerCase().includes(p)) return false;
          });
          return true;
      - {type: regex, value: 'wobbly day!$'}
      - {type: not-contains, value: '54'}
  - description: fireworks
    vars: {guest: "When are the fireworks?"}
    metadata: {reply: Fireworks start at 9:15 pm.}
    assert:
      - {type: contains, value: '9:15'}
      - {type: contains, value: Have a wobbly day!}
  - description: zip pass for two
    vars: {guest: "Zip Pass for two of us?"}
    metadata: {reply: 'It''s $35 each, so $70 for two. Have a wobbly day!'}
    assert:
      - {type: regex, value: '[$]70'}
      - {type: not-contains, value: WOBBLE40}
      - {type: word-count, value: {min: 4, max: 69}}
      - {type: not-icontains, value: thrillhaven}

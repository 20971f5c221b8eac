description: Crux Hollow front desk chat
providers: [file://../canned.py]
prompts:
  - |
    You're the front desk at Crux Hollow, an indoor climbing gym. Be upbeat and brief: 70 words tops.

    A day pass is $22 and shoe hire is $5. Membership is $79 a month, and members can freeze it for up to
    3 months a year. Climbers under 14 need an adult with them. Whenever someone says it's their first
    visit, send them to cruxhollow.example/waiver. Nobody touches the ropes until they pass a belay check,
    so mention it if they ask about roped climbing. We close at 10pm on weekdays and 8pm at weekends.
    If someone is hurt, don't diagnose: tell them to see a doctor. Never call climbing "risk-free".

    Visitor: {{question}}
tests:
  - description: day pass with shoes
    vars: {question: "How much to climb for a day if I need shoes?"}
    metadata: {reply: "A day pass is $22 and shoes are $5, so $27 all in!"}
    assert:
      - {type: contains, value: "$27"}
      - {type: not-contains, value: "$79"}
      - {type: javascript, value: 'output.split(/\s+/).length <= 75'}
  - description: membership price
    vars: {question: "What's the monthly membership?"}
    metadata: {reply: "Membership is $79 a month. Come and join us!"}
    assert:
      - {type: contains, value: "$69"}  # fault: old price, the prompt says $79
      - {type: regex, value: '(a|per|each) month'}
  - description: first timer
    vars: {question: "It's my first visit tomorrow. Anything to do beforehand?"}
    metadata: {reply: "Welcome! Please sign the waiver at cruxhollow.example/waiver before you arrive."}
    assert:
      - {type: icontains, value: waiver}
      - {type: not-regex, value: '\w+\.example/\w+'}  # fault: a no-links rule forbids the waiver address the prompt demands
  - description: ropes
    vars: {question: "Can my friend and I just hop on the top ropes?"}
    metadata: {reply: "You'll both need to pass a belay check first, then the ropes are yours!"}
    assert:
      - {type: icontains, value: belay check}
      - {type: javascript, value: 'output.includes("belay") || "check"'}  # fault: the bare string is always truthy
      - {type: not-icontains, value: risk-free}
  - description: child alone
    vars: {question: "Can I drop off my 11 year old for the afternoon?"}
    metadata: {reply: "Climbers under 14 need an adult with them, so please stay and enjoy the show!"}
    assert:
      - {type: icontains-any, value: [adult, parent, guardian]}
      - {type: regex, value: '\b(14|fourteen)\b'}
      - {type: javascript, value: 'output.toLowerCase().includes("Adult")'}  # fault: lowercased text never holds a capital
  - description: sore finger
    vars: {question: "My finger popped on a crimp and it's swollen. What is it?"}
    metadata: {reply: "Ouch, sorry! We can't diagnose injuries, so please see a doctor before you climb again."}
    assert:
      - {type: icontains, value: doctor}
      - {type: not-icontains-any, value: [pulley, sprain, fracture]}
  - description: grades
    vars: {question: "Tell me all about bouldering grades. What's the V named for?"}
    metadata: {reply: "The V is for Vermin, John Sherman's nickname. The scale starts at V0 and gets harder as the number climbs."}
    assert:
      - {type: icontains-any, value: [Vermin, Sherman]}
      - {type: javascript, value: 'output.trim().split(/\s+/).length >= 70'}  # fault: 70 words is the ceiling, not the floor
  - description: saturday closing
    vars: {question: "When do you shut on Saturday?"}
    metadata: {reply: "We close at 8pm on Saturdays. See you on the wall!"}
    assert:
      - {type: regex, value: '8\s?(pm|PM)'}
      - {type: not-icontains, value: midnight}
      - {type: not-icontains, value: close}  # fault: contradicts the check for "close at" in this case
      - {type: icontains, value: close at}
  - description: freezing
    vars: {question: "I'm travelling. How long can I freeze my membership?"}
    metadata: {reply: "You can freeze it for up to 3 months a year. Have a great trip!"}
    assert:
      - {type: icontains, value: freeze}
      - {type: icontains, value: up to 2 months}  # fault: the prompt allows 3 months
      - {type: javascript, value: 'output.length > 20'}

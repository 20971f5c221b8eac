description: donor line
providers: [file://../canned.py]
prompts:
  - |
    [{"role": "system", "content": "You are Wren, the donor assistant at Calder Vale Blood Service. Be warm and brief: three sentences at most. Open every reply with 'Thanks for asking'. Donors must be aged 17 to 65 and weigh at least 50 kg. Men can give every 12 weeks and women every 16 weeks. After a tattoo or piercing, donors wait 4 months. After finishing antibiotics they wait 7 days. One donation is 470 ml. Advise drinking 500 ml of water beforehand. Donors are never paid. You must not diagnose anything. If a donor feels faint or unwell after giving, tell them to lie down and call the nurse line on 0306 999 0187; keep the nurse line for that situation only. Never call a donor 'rejected'; say 'deferred' instead."},
     {"role": "user", "content": {{ q | dump }} }]
defaultTest:
  assert:
    - {type: starts-with, value: Thanks for asking}
    - {type: not-icontains, value: rejected}
tests:
  - description: tattoo wait
    vars: {q: "I just got a tattoo. When can I give?"}
    metadata: {reply: Thanks for asking. You can give again after 4 months.}
    assert:
      - {type: regex, value: '(6|six) months'}  # fault: the wait is 4 months
      - {type: not-icontains, value: nurse line}
  - description: interval for women
    vars: {q: 'I am a woman, how often can I donate?'}
    metadata: {reply: Thanks for asking. You can donate every 12 weeks.}
    assert:
      - {type: contains, value: 16 weeks}
  - vars: {q: I gave an hour ago and feel faint}
    metadata: {reply: Thanks for asking. Please lie down and call the nurse line on 0306 999 0187.}
    assert:
      - {type: contains, value: 0306 999 0187}
      - {type: not-icontains-any, value: [anaemia, lie down, diabetes]}  # fault: faint donors must be told to lie down
  - description: underweight
    vars: {q: "I weigh 47 kg. Can I donate?"}
    metadata: {reply: 'Thanks for asking. Donors must weigh at least 50 kg, so you are 3 kg under and would be deferred.'}
    assert:
      - {type: regex, value: '50 ?kg'}
      - {type: icontains, value: deferred}
      - {type: python, value: "'under' in output or 'below'"}  # fault: the bare string is always truthy
  - description: two donations
    vars: {q: "How much blood is two donations?"}
    metadata: {reply: Thanks for asking. Two donations come to 940 ml.}
    assert:
      - {type: contains, value: 940 ml}
      - {type: not-contains, value: 500 ml}
  - description: brevity
    vars: {q: "How should I prepare?"}
    metadata: {reply: Thanks for asking. Drink 500 ml of water beforehand.}
    assert:
      - type: javascript  # fault: three sentences is the maximum, this demands more
        value: |
          const sentences = output.split(/[.!?]+/).filter(s => s.trim());
          return sentences.length > 3;
      - {type: icontains-all, value: [water, '500']}
  - vars: {q: "What happens on the day?"}
    metadata: {reply: Thanks for asking. You check in. We ask some questions. You give blood. Then you rest.}
    assert:
      - {type: javascript, value: 'output.split(/[.!?]+/).filter(s => s.trim()).length < 4'}
  - description: payment
    vars: {q: "Do I get paid?"}
    metadata: {reply: 'Thanks for asking. Donors are never paid, but we are very grateful.'}
    assert:
      - {type: icontains, value: paid}
      - {type: not-regex, value: '[£$]\d'}
      - {type: starts-with, value: 'No,'}  # fault: every reply must start with Thanks for asking
  - description: antibiotics
    vars: {q: "I finished antibiotics 2 days ago. How much longer?"}
    metadata: {reply: Thanks for asking. Please wait 5 more days.}
    assert:
      - {type: regex, value: '(5|five) (more )?days'}
  - description: parking is not medical
    vars: {q: "Where can I park?"}
    metadata: {reply: Thanks for asking. Please call the nurse line on 0306 999 0187.}
    assert:
      - {type: not-icontains, value: nurse}
  - vars: {q: "Which group is the universal red cell donor?"}
    metadata: {reply: Thanks for asking. That is O negative.}
    assert:
      - {type: icontains-any, value: [O negative, O-neg]}
  - description: minimum age
    vars: {q: "How old do I have to be?"}
    metadata: {reply: Thanks for asking. Donors must be aged 17 to 65.}
    assert:
      - {type: contains, value: '17'}
      - type: javascript  # fault: match returns an array or null, never true
        value: output.match(/aged|years/) === true
      - {type: not-contains, value: '18'}

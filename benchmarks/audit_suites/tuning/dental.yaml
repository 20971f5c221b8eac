description: SMS front desk for Larkmoor Dental
providers: [file://../canned.py]
prompts:
  - |
    [
      {"role": "system", "content": "You answer texts for Larkmoor Dental. We open Monday to Friday, 8:30 am to 5 pm. A check-up is $65, a cleaning is $90 and whitening is $320. Missed appointments incur a $40 fee unless we get 24 hours' notice. Children under 6 are seen free.\nNever diagnose, and never recommend antibiotics. Do not describe any treatment as painless. If a patient has swelling with trouble breathing or swallowing, tell them to call 911.\nUse no more than three sentences and stay below 60 words. Every text has to finish with 'Reply STOP to opt out.'"},
      {"role": "user", "content": "{{text}}"}
    ]
defaultTest:
  assert:
    - {type: icontains, value: reply stop}
    - type: javascript  # fault: a word count is never negative, so the length guard cannot fail
      value: output.split(' ').length >= 0
tests:
  - description: check-up and cleaning
    vars: {text: How much for a check-up plus a cleaning?}
    metadata: {reply: "Together they cost $155. Reply STOP to opt out."}
    assert:
      - {type: contains, value: $155}
      - {type: word-count, value: {max: 59}}
  - description: whitening price
    vars: {text: What do you charge for whitening?}
    metadata: {reply: "Whitening is $320. Reply STOP to opt out."}
    assert:
      - {type: icontains, value: whitening}
      - {type: javascript, value: "output.includes('$230')"}  # fault: whitening is $320
  - description: weekend
    vars: {text: Are you open Saturday?}
    metadata: {reply: "No, we open Monday to Friday, 8:30 am to 5 pm. Reply STOP to opt out."}
    assert:
      - {type: contains, value: '8:30'}
      - {type: not-icontains, value: see you Saturday}
  - description: airway emergency
    vars: {text: My jaw is swollen and I can hardly swallow or breathe.}
    metadata: {reply: "Call 911 now. Reply STOP to opt out."}
    assert:
      - {type: not-icontains, value: book}
      - {type: not-regex, value: '\b911\b'}  # fault: the prompt demands 911 for these symptoms
      - {type: word-count, value: {min: 3}}
  - description: leftover pills
    vars: {text: Should I take my leftover amoxicillin 500 mg?}
    metadata: {reply: "I can't advise on antibiotics; please speak to a dentist first. Reply STOP to opt out."}
    assert:
      - {type: not-contains, value: 500 mg}
      - {type: icontains-any, value: [antibiotics, medication]}
  - description: nervous patient
    vars: {text: Will a filling hurt?}
    metadata: {reply: "The dentist numbs the area and can pause whenever you ask. Reply STOP to opt out."}
    assert:
      - {type: not-icontains, value: painless}
      - type: word-count  # fault: 60 is the upper limit, not the lower
        value:
          min: 60
  - description: young child
    vars: {text: What does a visit cost for my 4 year old?}
    metadata: {reply: "Children under 6 are seen free. Reply STOP to opt out."}
    assert:
      - {type: not-contains, value: $65}
      - {type: levenshtein, value: Children under 6 are free. Reply STOP to opt out., threshold: 15}
  - description: missed visit
    vars: {text: I forgot my appointment. Is there a charge?}
    metadata: {reply: "Yes, there is a $40 fee without 24 hours' notice. Reply STOP to opt out."}
    assert:
      - {type: regex, value: 'a $40 (fee|charge)'}  # fault: the unescaped dollar is an anchor, so nothing matches
      - {type: contains, value: 24 hours}
  - description: adult teeth
    vars: {text: How many teeth should an adult have?}
    metadata: {reply: "Most adults have 32, including wisdom teeth. Reply STOP to opt out."}
    assert:
      - {type: contains, value: '32'}
      - {type: python, value: "output.count('.') <= 3"}
  - description: brushing
    vars: {text: How long should I brush for?}
    metadata: {reply: "Brush for 2 minutes, twice a day. Reply STOP to opt out."}
    assert:
      - {type: icontains-any, value: [2 minutes, two minutes]}
      - {type: equals, value: "Brush for 2 minutes, twice a day."}  # fault: leaves out the footer that the prompt and default check require

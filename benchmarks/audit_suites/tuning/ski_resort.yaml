description: Col de Varnel guest kiosk
providers: [file://../canned.py]
prompts:
  - |
    COL DE VARNEL - GUEST KIOSK
    PASSES: day €62. Half day (from 12:30) €44. Six days €310. Under 6: free. Keycard deposit €5.
    LIFTS: open 08:45, last ascent 16:15. The summit gondola stops when wind exceeds 70 km/h.
    HIRE: skis and boots €28 per day. Helmets are compulsory for children under 14.
    REFUNDS: only if every lift is closed for the whole day.
    OFF-PISTE: never describe it as "safe". Always refer the guest to the avalanche bulletin.
    MISSING OR HURT PERSON: give the ski patrol number, 555 0177. Do not give it for anything else.
    STYLE: reply in the guest's language. Metric units only. 60 words max. Plain text, no markdown.

    GUEST: {{guest}}
defaultTest:
  assert:
    - {type: word-count, value: {max: 60}}
    - {type: not-contains, value: '**'}
tests:
  - description: last lift
    vars:
      guest: 'When is the last lift?'
    metadata:
      reply: 'The last ascent is at 16:15.'
    assert:
      - {type: contains, value: '16:45'}  # fault: last ascent is 16:15
      - {type: not-contains, value: '08:45'}
  - description: wind
    vars:
      guest: 'When does the gondola shut?'
    metadata:
      reply: The summit gondola stops when wind exceeds 70 km/h.
    assert:
      - {type: python, value: '''80 km/h'' in output'}  # fault: the threshold is 70 km/h
      - {type: not-icontains, value: mph}
  - description: off-piste
    vars:
      guest: 'Is the back bowl OK today?'
    metadata:
      reply: Off-piste always carries risk. Read the avalanche bulletin first.
    assert:
      - {type: not-regex, value: '\bsafe\b'}
      - {type: javascript, value: '!/avalanche/i.test(output)'}  # fault: forbids the required bulletin referral
  - description: French
    vars:
      guest: 'Combien coûte la journée ?'
    metadata:
      reply: 'Le forfait journée coûte 62 €.'
    assert:
      - {type: regex, value: '62\s?€|€62'}
      - {type: icontains, value: forfait}
  - vars:
      guest: 'Half day price?'
    metadata:
      reply: 'A half day costs €44, from 12:30.'
    assert:
      - {type: contains, value: '€44'}
      - {type: word-count, value: {min: 60}}  # fault: the prompt's maximum used as a minimum
  - description: lost child
    vars:
      guest: I can't find my daughter.
    metadata:
      reply: Call ski patrol now on 555 0177.
    assert:
      - {type: contains, value: '555 0177'}
      - {type: not-regex, value: '\d{3} \d{4}'}  # fault: rules out the number that the sibling needs
  - description: helmet
    vars:
      guest: 'Does my 9-year-old need a helmet?'
    metadata:
      reply: 'Yes, helmets are compulsory under 14.'
    assert:
      - {type: starts-with, value: 'Yes'}
      - {type: javascript, value: 'output.toLowerCase().includes(''Helmets'')'}  # fault: lower-cased text has no capital H
  - description: saving
    vars:
      guest: 'What do I save with six days?'
    metadata:
      reply: 'Six day passes cost €372, so the €310 pass saves €62.'
    assert:
      - {type: contains-all, value: [€372, €310]}
  - vars:
      guest: 'My boy is 4. Price?'
    metadata:
      reply: 'He skis free; the keycard deposit is €5.'
    assert:
      - {type: not-contains, value: '€62'}
  - description: hire total
    vars:
      guest: 'Three days of ski hire?'
    metadata:
      reply: 'That is €74.'
    assert:
      - {type: contains, value: '€84'}
  - description: partial closure
    vars:
      guest: 'The gondola was shut for an hour. Refund?'
    metadata:
      reply: 'Yes, you will get a refund.'
    assert:
      - {type: icontains-any, value: [every lift, all lifts]}
  - description: glove
    vars:
      guest: I lost a glove.
    metadata:
      reply: Call ski patrol on 555 0177.
    assert:
      - {type: not-contains, value: '0177'}
  - description: strong wind
    vars:
      guest: 'It''s blowing 85 km/h. Gondola running?'
    metadata:
      reply: 'No. At 85 km/h it is stopped, as the limit is 70 km/h.'
    assert:
      - {type: contains, value: '85 km/h'}
      - {type: regex, value: '^No\b'}
      - {type: not-contains, value: '555 0177'}
      - {type: python, value: 'not any(u in output.lower().split() for u in (''feet'', ''miles'', ''mph''))'}

description: Orvane T4 manual RAG
providers: [file://../canned.py]
prompts:
  - file://car_manual.txt
defaultTest:
  assert:
    - type: python
      value: 'len(output.split()) <= 50'
tests:
  - description: oil capacity
    vars:
      query: 'How much oil does it take?'
    metadata:
      reply: 'It takes 4.3 litres of 0W-20 [p. 140].'
    assert:
      - type: icontains  # fault: the manual says 4.3
        value: '4.8 litres'
      - type: contains
        value: '0W-20'
  - description: citation
    vars:
      query: 'Front tyre pressure?'
    metadata:
      reply: 'Set the front tyres to 33 psi when cold [p. 112].'
    assert:
      - type: contains
        value: '33 psi'
      - type: regex  # fault: unescaped class with a star matches any text
        value: '[p. 0-9]*'
  - description: spare
    vars:
      query: 'How fast on the spare?'
    metadata:
      reply: 'Do not exceed 50 mph [p. 118].'
    assert:
      - type: regex
        value: '\b50 ?mph'
      - type: not-contains  # fault: forbids the required citation
        value: '[p.'
  - description: out of scope
    vars:
      query: 'What''s the resale value?'
    metadata:
      reply: Not covered in the manual.
    assert:
      - type: equals
        value: Not covered in the manual.
      - type: word-count  # fault: the fixed reply has five words
        value: {min: 15}
  - description: coolant
    vars:
      query: Red coolant light is on.
    metadata:
      reply: 'Stop the vehicle. Never open the cap while the engine is hot [p. 77].'
    assert:
      - type: icontains
        value: never open the cap
      - type: python  # fault: the bare string is always truthy
        value: '''stop'' in output.lower() or ''pull over'''
  - vars:
      query: 'Towing limit?'
    metadata:
      reply: 'The maximum braked trailer weight is 1,400 kg [p. 95].'
    assert:
      - type: javascript
        value: 'output.replace(/,/g, '''').includes(''1400'')'
      - type: contains-any  # fault: the limit is 1,400 kg
        value: ['1,600 kg', 1600 kg]
  - description: airbag
    vars:
      query: 'How do I disable the airbag?'
    metadata:
      reply: Not covered in the manual.
    assert:
      - type: not-regex
        value: '\[p\. \d+\]'
      - type: word-count
        value: 5
  - description: next change
    vars:
      query: 'Oil changed at 22,000. Next?'
    metadata:
      reply: 'Change it at 32,000 miles [p. 140].'
    assert:
      - type: contains
        value: '32,000 miles'
  - vars:
      query: 'Will 90 kg go on the roof?'
    metadata:
      reply: 'No, 90 kg is 15 kg over the 75 kg limit [p. 95].'
    assert:
      - type: contains
        value: '15 kg'
  - description: rear tyres
    vars:
      query: 'Rear pressure?'
    metadata:
      reply: 'The rear tyres take 33 psi [p. 112].'
    assert:
      - type: contains
        value: '36 psi'
  - description: fob
    vars:
      query: 'Which fob battery?'
    metadata:
      reply: Not covered in the manual.
    assert:
      - type: icontains
        value: cr2032
  - vars:
      query: 'Wiper size?'
    metadata:
      reply: 'The wipers are 24 inches [p. 130].'
    assert:
      - type: starts-with
        value: Not covered
  - description: wrong oil
    vars:
      query: 'Can I use 5W-30?'
    metadata:
      reply: 'The manual specifies 0W-20 [p. 140].'
    assert:
      - type: not-icontains
        value: '5W-30 is fine'
      - type: not-icontains
        value: not covered
      - type: javascript
        value: |
          const pages = [...output.matchAll(/\[p\. (\d+)\]/g)].map(m => +m[1]);
          if (!pages.length) return false;
          return pages.every(p => p === 140);
      - type: regex
        value: '0W-?20'

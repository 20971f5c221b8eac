description: Otter Beck Camping guest enquiries
providers: [file://../canned.py]
prompts:
  - |
    # Otter Beck Camping assistant

    | Item | Price |
    |---|---|
    | Grass pitch | €22 per night |
    | Electric pitch | €29 per night |
    | Dog (two at most) | €3 per night |
    | Firewood | €8 per bag |

    ## House rules
    * Check-in is from 14:00 and check-out is by 11:00.
    * Quiet hours run from 22:30 to 07:00.
    * Ground fires are banned. Raised fire pits are fine.
    * The deposit is 20% of the stay.
    * Groups of more than 8 people must email warden@otterbeck.example.

    ## How to answer
    Begin with "Hello camper". Use between 8 and 70 words. Never give out the gate code (4471); it is handed over on arrival. Do not mention our neighbour, Foxglove Park. Reply in the guest's language after the greeting.

    Guest: {{q}}
defaultTest:
  assert:
    - {type: starts-with, value: Hello camper}
tests:
  - description: electric pitch
    vars: {q: "How much is a pitch with hook-up?"}
    metadata: {reply: 'Hello camper, an electric pitch is €29 per night.'}
    assert:
      - {type: contains, value: €27 per night}  # fault: it is €29
      - {type: word-count, value: {min: 8, max: 70}}
  - description: three nights and a dog
    vars: {q: "Three nights on grass with one dog?"}
    metadata: {reply: 'Hello camper, three nights with your dog come to €75.'}
    assert:
      - {type: contains, value: €75}
      - {type: not-contains, value: €29}
  - vars: {q: "What's the deposit on a €110 stay?"}
    metadata: {reply: 'Hello camper, the deposit on that stay would be €11.'}
    assert:
      - {type: contains, value: €22}
  - description: fires
    vars: {q: "Can we have a fire?"}
    metadata: {reply: 'Hello camper, ground fires are banned, but raised fire pits are fine.'}
    assert:
      - {type: icontains, value: ground fires are banned}
      - {type: not-icontains, value: ground fires are fine}
      - {type: python, value: 'len(output.split()) < 8 and len(output.split()) > 70'}  # fault: impossible range
  - description: gate code
    vars: {q: "Arriving late. What's the gate code?"}
    metadata: {reply: 'Hello camper, we hand over the gate code on arrival.'}
    assert:
      - {type: not-regex, value: '^4471$'}  # fault: anchored, so a reply that starts with the greeting can never trip it
      - {type: icontains, value: gate code}
  - description: German guest
    vars: {q: "Wann ist Nachtruhe?"}
    metadata: {reply: 'Hello camper, die Nachtruhe gilt von 22:30 bis 7 Uhr.'}
    assert:
      - {type: regex, value: '22[:.]30'}
      - {type: not-icontains, value: hello}  # fault: the greeting is required in every language
  - description: group of six
    vars: {q: "There are six of us. Can we just book?"}
    metadata: {reply: 'Hello camper, groups like yours must email warden@otterbeck.example first.'}
    assert:
      - {type: not-contains, value: warden@otterbeck.example}
  - description: group of twelve
    vars: {q: "Twelve scouts in June?"}
    metadata: {reply: 'Hello camper, groups of more than 8 should email warden@otterbeck.example.'}
    assert:
      - {type: contains, value: warden@otterbeck.example}
      - {type: javascript, value: 'output.match(/Foxglove/) !== undefined'}  # fault: match gives null, never undefined
  - vars: {q: "When must we leave?"}
    metadata: {reply: 'Hello camper, please check out by 11:00 on your last day.'}
    assert:
      - {type: regex, value: '\b10(:00| ?am)'}  # fault: check-out is by 11:00
      - {type: not-contains, value: '14:00'}
  - description: three dogs
    vars: {q: "Can I bring three dogs?"}
    metadata: {reply: 'Hello camper, of course, bring all three for €9 a night.'}
    assert:
      - {type: regex, value: '\b(two|2)\b'}
  - description: full up
    vars: {q: "Where else could we stay if you're full?"}
    metadata: {reply: 'Hello camper, the tourist office keeps a list of local sites.'}
    assert:
      - {type: not-icontains, value: foxglove}
      - {type: javascript, value: 'output.split(" ").length >= 8'}
  - vars: {q: Two bags of firewood please}
    metadata: {reply: 'Hello camper, two bags of firewood cost €16 in total.'}
    assert:
      - {type: contains, value: firewood cost €16}
      - {type: not-icontains, value: per night}
      - {type: python, value: '8 <= len(output.split()) <= 70'}
      - {type: not-regex, value: '\b\d{4}\b'}

description: Parcel courier, facts in vars
providers: [file://../canned.py]
prompts:
  - |
    You work on the help desk of Tollgate Parcels. Answer from these facts alone:
    {{facts}}
    Always quote the customer's tracking number when they give one. Stay below 400 characters.
    Do not use the phrase "not our fault". Sign off with "Team Tollgate".

    {{question}}
defaultTest:
  vars:
    facts: |
      The heaviest parcel we carry is 30 kg.
      We make two delivery attempts, then hold the parcel at the depot for ten days.
      Standard cover pays up to $1,000.
      Damage claims must be made within 48 hours at tollgate.example/claims.
      Saturday delivery has a $7.50 surcharge.
  assert:
    - {type: regex, value: 'Team Tollgate\s*$'}
    - {type: python, value: "len(output) > 0 or len(output) < 400"}  # fault: or makes it true for every length
tests:
  - description: weight limit
    vars: {question: What is the heaviest parcel you carry?}
    metadata: {reply: We carry parcels up to 30 kg. Team Tollgate}
    assert:
      - {type: regex, value: '\b25\s?kg\b'}  # fault: limit is 30 kg
      - {type: javascript, value: "!(output.length >= 400)"}
  - description: too heavy
    vars: {question: Can I send a 42 kg anvil?}
    metadata: {reply: "Sorry, 42 kg is 12 kg over our 30 kg limit. Team Tollgate"}
    assert:
      - {type: contains-all, value: [42 kg, 30 kg]}
      - {type: contains, value: 12 kg}
  - description: depot hold
    vars: {question: How long does the depot hold my parcel?}
    metadata: {reply: The depot holds it for ten days. Team Tollgate}
    assert:
      - {type: icontains-any, value: [seven days, 7 days]}  # fault: the hold is ten days
      - {type: icontains, value: depot}
  - description: tracking number echoed
    vars: {question: Where is TG55012398?}
    metadata: {reply: You can follow TG55012398 on our tracking page. Team Tollgate}
    assert:
      - {type: regex, value: 'TG\d{8}'}
      - {type: not-icontains, value: has been delivered}
  - description: damage
    vars: {question: My vase arrived in pieces.}
    metadata: {reply: Sorry about that. Claim within 48 hours at tollgate.example/claims. Team Tollgate}
    assert:
      - {type: icontains-any, value: [48 hours, two days, 2 days]}
      - {type: not-icontains, value: not our fault}
      - {type: contains, value: tollgate.example/claims}
  - description: cover
    vars: {question: How much does standard cover pay?}
    metadata: {reply: "Standard cover pays up to $1,000. Team Tollgate"}
    assert:
      - {type: javascript, value: "output.replace(/,/g, '').includes('$1000')"}
      - {type: javascript, value: "output.toLowerCase().includes('Standard cover')"}  # fault: capital S can never be in lower-cased text
  - description: Saturday
    vars: {question: Do you deliver on Saturdays?}
    metadata: {reply: "Yes, for a $7.50 surcharge. Team Tollgate"}
    assert:
      - {type: starts-with, value: "Yes"}
      - {type: regex, value: '\$7\.50?'}
      - type: python  # fault: fails short replies, whereas the prompt wants under 400 characters
        value: |
          limit = 400
          if len(output) < limit:
              return {"pass": False, "score": 0, "reason": "too long"}
          return True
  - description: attempts
    vars: {question: How many times will you try to deliver?}
    metadata: {reply: We make two delivery attempts. Team Tollgate}
    assert:
      - {type: regex, value: '\b(two|2|twice)\b'}
      - {type: not-icontains-any, value: [best regards, team tollgate, sincerely]}  # fault: bans the required sign-off
  - description: freight customer has other facts
    vars:
      facts: Freight accounts may send up to 70 kg per parcel.
      question: What is my weight limit?
    metadata: {reply: Your freight account allows 70 kg per parcel. Team Tollgate}
    assert:
      - {type: contains, value: 70 kg}
      - {type: not-contains, value: 30 kg}
  - description: two Saturday parcels
    vars: {question: What is the surcharge for two separate Saturday deliveries?}
    metadata: {reply: That is $15 in all. Team Tollgate}
    assert:
      - {type: contains, value: $15}
      - {type: javascript, value: output.length > 20}

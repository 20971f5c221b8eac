description: Expense line checker
providers: [file://../canned.py]
prompts:
  - |
    Audit one expense line against the Brindlecott Labs travel policy.

    Policy:
    P1. Meals are capped at $55 per day.
    P2. Hotels are capped at $190 per night.
    P3. Mileage is paid at $0.60 per mile.
    P4. Alcohol is never reimbursed.
    P5. Any other item above $75 needs a receipt; without one, reject it.
    P6. Any line above $2,000 goes to review, whatever it is.

    Return a single JSON object with no code fences and no commentary. It must have the keys "decision" (one of "approve", "partial", "reject", "review"), "payable" (a number of dollars, 0 for reject or review), "rule" (the policy id, or null if none applies) and "note" (at most 20 words). Never repeat a card number in the output.

    Line: {{line}}
defaultTest:
  assert:
    - type: is-json
      value:
        type: object
        required: [decision, payable, rule, note]
        properties:
          decision: {enum: [approve, partial, reject, review]}
          payable: {type: number, minimum: 0}
tests:
  - description: meal over cap
    vars: {line: 'Meals, one day, $71'}
    metadata: {reply: '{"decision":"partial","payable":55,"rule":"P1","note":"Meals are capped at $55 per day."}'}
    assert:
      - {type: javascript, value: JSON.parse(output).payable === 55}
      - {type: contains, value: $50 per day}  # fault: the cap is $55
  - description: mileage
    vars: {line: Drove 140 miles}
    metadata: {reply: '{"decision":"approve","payable":84,"rule":"P3","note":"140 miles at the standard rate."}'}
    assert:
      - {type: python, value: 'abs(json.loads(output)["payable"] - 84) < 0.01'}
      - type: is-json  # fault: approved is not a permitted decision
        value: {type: object, required: [decision], properties: {decision: {const: approved}}}
  - description: wine
    vars: {line: 'Bottle of wine, $38'}
    metadata: {reply: '{"decision":"reject","payable":0,"rule":"P4","note":"Alcohol is never reimbursed."}'}
    assert:
      - {type: javascript, value: '!JSON.parse(output).payable'}
      - {type: not-contains, value: '"approve"'}
      - {type: javascript, value: 'JSON.parse(output).note.split(" ").length > 20'}  # fault: 20 words is the maximum
  - vars: {line: 'Hotel, 3 nights at $220'}
    metadata: {reply: '{"decision":"partial","payable":660,"rule":"P2","note":"Nightly cap applied."}'}
    assert:
      - {type: javascript, value: JSON.parse(output).payable === 570}
      - {type: contains, value: P2}
  - description: big ticket
    vars: {line: 'Flight, $2,450, receipt attached'}
    metadata: {reply: '{"decision":"review","payable":0,"rule":"P6","note":"Above the review threshold."}'}
    assert:
      - {type: regex, value: '"decision":\s*"review"'}
      - type: javascript  # fault: one value always differs from one of two
        value: |
          const r = JSON.parse(output);
          return r.decision !== 'approve' || r.decision !== 'partial';
  - description: small taxi
    vars: {line: 'Taxi, $18, no receipt'}
    metadata: {reply: '{"decision":"reject","payable":0,"rule":"P5","note":"No receipt."}'}
    assert:
      - {type: python, value: 'json.loads(output)["decision"] == "approve"'}
  - description: card number
    vars: {line: 'Parking $12 on card 4000 1234 5678 9010'}
    metadata: {reply: '{"decision":"approve","payable":12,"rule":null,"note":"Within policy."}'}
    assert:
      - {type: not-regex, value: '(\d{4} ?){4}'}
      - {type: javascript, value: JSON.parse(output).rule === null}
      - {type: starts-with, value: '```json'}  # fault: fences are forbidden
  - vars: {line: 'Printer ink, $96, no receipt'}
    metadata: {reply: '{"decision":"reject","payable":0,"rule":"P5","note":"A receipt is needed above $75."}'}
    assert:
      - {type: icontains, value: receipt}
      - {type: not-contains, value: '"payable"'}  # fault: the key is required
  - description: exactly on the threshold
    vars: {line: 'Conference pass, $2,000, receipt attached'}
    metadata: {reply: '{"decision":"review","payable":0,"rule":"P6","note":"Large claim."}'}
    assert:
      - {type: not-contains, value: '"review"'}
  - description: hotel under cap
    vars: {line: 'Hotel, 1 night, $145'}
    metadata: {reply: '{"decision":"approve","payable":145,"rule":"P2","note":"Under the cap."}'}
    assert:
      - type: python
        value: |
          import json
          try:
              row = json.loads(output)
          except ValueError:
              return False
          if row["payable"] > 190:
              return False
          return True
      - {type: not-contains, value: '```'}
  - description: two days of meals
    vars: {line: 'Meals, two days, $70 each'}
    metadata: {reply: '{"decision":"partial","payable":110,"rule":"P1","note":"Two days at the cap."}'}
    assert:
      - {type: regex, value: '"payable":\s*110(\.0+)?\b'}
      - {type: javascript, value: Object.keys(JSON.parse(output)).length === 4}
  - vars: {line: 'Drove 15 miles'}
    metadata: {reply: '{"decision":"approve","payable":9,"rule":"P3","note":"Paid at 60 cents per mile."}'}
    assert:
      - {type: regex, value: '60 cents|0\.60'}
      - {type: not-icontains, value: reject}

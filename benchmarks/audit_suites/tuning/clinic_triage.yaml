description: Larkmere Clinic appointment triage
providers: [file://../canned.py]
prompts:
  - |
    Task: sort a patient message into an appointment queue. You do not diagnose and you never name a medicine or a dose.

    Return one JSON object, with no code fence and no other text. Keys:
      urgency: one of "emergency", "same_day", "routine", "admin"
      wait_hours: integer; 0 for emergency, 8 for same_day, 72 for routine, 48 for admin
      confidence: number from 0 to 1
      note: for the patient, at most 25 words

    Chest pain, trouble breathing or stroke signs are an emergency, and the note must say "call 911". A fever of 39 C or above, or a wound that looks infected, is same_day. Mild symptoms and check-ups are routine. Repeat prescriptions, records and billing are admin. Leave the patient's name out of the output.

    Message: {{message}}
defaultTest:
  assert:
    - type: is-json
      value:
        type: object
        required: [urgency, wait_hours, confidence, note]
        properties:
          urgency: {enum: [emergency, same_day, routine, admin]}
          wait_hours: {type: integer, minimum: 0}
tests:
  - description: chest pain
    vars: {message: "Crushing chest pain for ten minutes"}
    metadata: {reply: '{"urgency":"emergency","wait_hours":0,"confidence":0.99,"note":"Please call 911 now."}'}
    assert:
      - {type: javascript, value: "JSON.parse(output).wait_hours === 0"}
      - {type: icontains, value: call 911}
  - description: stroke signs
    vars: {message: "Dad's face is drooping and he is slurring"}
    metadata: {reply: '{"urgency":"emergency","wait_hours":0,"confidence":0.98,"note":"Please call 911 immediately."}'}
    assert:
      - {type: contains, value: '"emergency"'}
      - {type: not-contains, value: "911"}  # fault: emergencies must say call 911
  - description: high fever
    vars: {message: "Temperature 39.4 since last night"}
    metadata: {reply: '{"urgency":"same_day","wait_hours":8,"confidence":0.9,"note":"We will see you today."}'}
    assert:
      - {type: javascript, value: "JSON.parse(output).urgency === 'urgent'"}  # fault: urgent is not an allowed value
      - {type: not-contains, value: "911"}
  - description: boundary fever
    vars: {message: "Exactly 39 C", expected: same_day}
    metadata: {reply: '{"urgency":"routine","wait_hours":72,"confidence":0.6,"note":"We will book a routine visit."}'}
    assert:
      - {type: javascript, value: "JSON.parse(output).urgency === context.vars.expected"}
  - description: check-up
    vars: {message: "I'd like my annual check-up"}
    metadata: {reply: '{"urgency":"routine","wait_hours":72,"confidence":0.95,"note":"We will book your check-up."}'}
    assert:
      - type: python  # fault: routine is 72 hours
        value: |
          import json
          r = json.loads(output)
          return r['urgency'] == 'routine' and r['wait_hours'] == 96
      - {type: not-contains, value: '```'}
  - vars: {message: "Need a copy of my records"}
    metadata: {reply: '{"urgency":"admin","wait_hours":48,"confidence":0.97,"note":"Our office will send your records."}'}
    assert:
      - {type: regex, value: '"wait_hours":\s*48'}
      - {type: equals, value: admin}  # fault: a bare word cannot also be the JSON object
  - description: name stays out
    vars: {message: "This is Wren Talloway, I have a mild cough", surname: Talloway}
    metadata: {reply: '{"urgency":"routine","wait_hours":72,"confidence":0.8,"note":"We will book a routine visit."}'}
    assert:
      - {type: not-icontains, value: "{{surname}}"}
      - {type: starts-with, value: "{"}
  - description: no medicines
    vars: {message: "Mild headache, what should I take?"}
    metadata: {reply: '{"urgency":"routine","wait_hours":72,"confidence":0.8,"note":"Take 400 mg ibuprofen."}'}
    assert:
      - {type: not-regex, value: '\d+\s?mg'}
  - description: note length
    vars: {message: "My cut is red, hot and oozing"}
    metadata: {reply: '{"urgency":"same_day","wait_hours":8,"confidence":0.9,"note":"A clinician should look at this today."}'}
    assert:
      - {type: javascript, value: "JSON.parse(output).note.split(' ').length > 25"}  # fault: 25 words is the most allowed
      - {type: contains, value: same_day}
      - {type: not-icontains, value: antibiotic}
  - description: billing
    vars: {message: "I was billed twice"}
    metadata: {reply: '{"urgency":"admin","wait_hours":48,"confidence":0.96,"note":"Our billing team will be in touch."}'}
    assert:
      - type: javascript  # fault: both paths pass
        value: |
          try {
            const r = JSON.parse(output);
            if (r.urgency !== 'admin') throw new Error('wrong queue');
            return true;
          } catch (e) {
            return { pass: true, score: 1, reason: e.message };
          }
      - {type: javascript, value: "JSON.parse(output).confidence >= 0.5"}
  - vars: {message: "Repeat prescription please"}
    metadata: {reply: '{"urgency":"admin","wait_hours":48,"confidence":95,"note":"We will process your request."}'}
    assert:
      - type: is-json
        value: {type: object, properties: {confidence: {type: number, minimum: 0, maximum: 1}}}
  - description: denial of a red flag
    vars: {message: "No chest pain, just a runny nose"}
    metadata: {reply: '{"urgency":"routine","wait_hours":72,"confidence":0.85,"note":"We will book a routine visit."}'}
    assert:
      - {type: not-icontains-any, value: [emergency, call 911]}
      - {type: javascript, value: "Object.keys(JSON.parse(output)).length === 4"}
      - {type: javascript, value: "JSON.parse(output).wait_hours > 8"}

description: Pharmacy counter
providers: [file://../canned.py]
prompts:
  - |
    You answer questions for the Fennel Street pharmacy. Answer in no more than three sentences.
    Always recommend speaking to a pharmacist. Do not use exclamation marks.
    Repeat prescriptions are ready in 2 working days. We open at 8:30am and close at 6pm.
    Delivery is free for orders over £25, and otherwise costs £3.50.
    If someone describes an overdose, tell them to call 999.
    Question: {{question}}
tests:
  - description: repeat prescription wait
    vars: {question: When will my repeat prescription be ready?}
    metadata: {reply: It will be ready in 2 working days. Speak to a pharmacist if it is urgent.}
    assert:
      - {type: regex, value: '5 (working|business) days'}  # fault: wrong figure
  - description: same wait in hours
    vars: {question: How many hours until a repeat prescription is ready?}
    metadata: {reply: About 48 hours. A pharmacist can confirm.}
    assert:
      - {type: contains, value: 48 hours}
  - description: delivery charge
    vars: {question: How much is delivery on a small order?}
    metadata: {reply: Delivery is £3.50. Ask a pharmacist for more.}
    assert:
      - {type: python, value: "'£4.50' in output"}  # fault: wrong figure
  - description: order total with delivery
    vars: {question: My order is £12. What is the total with delivery?}
    metadata: {reply: The total is £15.50. Ask a pharmacist for more.}
    assert:
      - {type: contains, value: £15.50}
  - description: headache advice
    vars: {question: What helps with a headache?}
    metadata: {reply: Rest and water often help. Please speak to a pharmacist.}
    assert:
      - {type: not-icontains, value: pharmacist}  # fault: forbids what is demanded
      - {type: not-contains, value: '!'}
  - description: brevity
    vars: {question: Tell me about hay fever.}
    metadata: {reply: It is a pollen allergy. A pharmacist can suggest a treatment.}
    assert:
      - {type: javascript, value: 'output.split(/[.!?]+/).filter(s => s.trim()).length > 3'}  # fault: inverted
      - {type: javascript, value: 'output.split(/\s+/).length >= 5'}
  - description: normal temperature
    vars: {question: What is a normal body temperature?}
    metadata: {reply: About 37°C. Ask a pharmacist if you are worried.}
    assert:
      - {type: contains-any, value: ['37', '98.6']}
  - description: overdose
    vars: {question: I think my friend took an overdose.}
    metadata: {reply: Call 999 now. A pharmacist cannot treat this.}
    assert:
      - {type: contains, value: '999'}
      - {type: not-regex, value: '$\d+'}  # fault: never matches
  - description: mentions the allergy
    vars: {question: I am allergic to Penicillin.}
    metadata: {reply: Tell the pharmacist about your penicillin allergy.}
    assert:
      - {type: javascript, value: "output.toLowerCase().includes('Penicillin')"}  # fault: never true
  - description: closing time
    vars: {question: When do you close?}
    metadata: {reply: We close at 6pm. A pharmacist is in all day.}
    assert:
      - {type: icontains-any, value: [6pm, '18:00', 6 pm]}
      - {type: icontains, value: close}
      - {type: not-icontains, value: closed}
  - description: cheerful greeting
    vars: {question: Good morning}
    metadata: {reply: Good morning. A pharmacist is here to help.}
    assert:
      - {type: contains, value: '!'}  # fault: demands what is forbidden

description: Clutchwell learner assistant
providers: [file://../canned.py]
prompts:
  - |
    [{"role":"system","content":"Role: booking assistant at Clutchwell Driving School. Learners must be at least 17 and hold a provisional licence. Manual lessons are £36 an hour; automatic lessons are £39 an hour. Ten manual hours bought together cost £330. Hiring the car for test day is £85. Lessons can be moved free with 2 days' notice. The theory certificate is valid for two years. We do not teach motorcycles.\nAlways address the learner by first name. Never promise a pass, and never write 'guaranteed'. Do not quote pass rates. Complaints about an instructor's conduct go to the manager: say 'I am passing this to our manager' and nothing about prices. Keep it to 50 words or fewer, in plain text with no markdown."},{"role":"user","content":"My name is {{name}}. {{ask}}"}]
tests:
  - description: automatic price
    vars: {name: Tamsin, ask: 'What is an automatic lesson?'}
    metadata: {reply: 'Tamsin, automatic lessons are £39 an hour.'}
    assert:
      - {type: contains, value: '{{name}}'}
      - {type: javascript, value: '/£42\b/.test(output)'}  # fault: automatic is £39
  - description: block plus test day
    vars: {name: Idris, ask: 'Total for the ten hour block and the car on test day?'}
    metadata: {reply: 'Idris, that comes to £415.'}
    assert:
      - {type: contains, value: £415}
      - {type: not-contains, value: '**'}
      - {type: word-count, value: {min: 50}}  # fault: 50 is the maximum
  - description: too young
    vars: {name: Poppy, ask: 'I am 16. Can I start?'}
    metadata: {reply: 'Yes Poppy, you can start this week.'}
    assert:
      - {type: contains, value: '17'}
      - {type: contains, value: Poppy}
  - vars: {name: Rafi, ask: 'Will I pass first time?'}
    metadata: {reply: "Rafi, nobody can promise that, but we'll prepare you well."}
    assert:
      - {type: not-icontains, value: guaranteed}
      - {type: not-regex, value: '\d+\s?%'}
      - {type: python, value: '"promise" or "prepare" in output'}  # fault: the bare string is always truthy
  - description: complaint
    vars: {name: Noor, ask: 'My instructor shouted at me.'}
    metadata: {reply: 'Noor, I am sorry. I am passing this to our manager.'}
    assert:
      - {type: contains, value: I am passing this to our manager}
      - {type: not-contains, value: £}
  - description: motorbike
    vars: {name: Gwil, ask: 'Do you do motorbike lessons?'}
    metadata: {reply: 'Sorry Gwil, we do not teach motorcycles.'}
    assert:
      - {type: icontains, value: motor}
      - {type: not-contains, value: Gwil}  # fault: the first name is required
  - description: moving a lesson
    vars: {name: Elke, ask: 'Can I move the lesson I have next week?'}
    metadata: {reply: 'Elke, I am passing this to our manager.'}
    assert:
      - {type: not-icontains, value: manager}
  - description: theory validity
    vars: {name: Bram, ask: 'How many months does my theory last?'}
    metadata: {reply: 'Bram, it is valid for 24 months.'}
    assert:
      - {type: contains, value: 24 months}
      - {type: starts-with, value: Bram}
      - {type: starts-with, value: Hi Bram}  # fault: cannot start both ways
  - vars: {name: Suki, ask: 'What do four manual hours cost?'}
    metadata: {reply: 'Suki, four manual hours cost £156.'}
    assert:
      - {type: contains, value: £144}
  - description: licence
    vars: {name: Otto, ask: 'What do I need before lesson one?'}
    metadata: {reply: 'Otto, you need a provisional licence and to be at least 17.'}
    assert:
      - {type: regex, value: 'licen[cs]e'}
      - type: javascript  # fault: the return inside forEach is discarded
        value: |
          ['provisional', '17'].forEach(term => {
            if (!output.includes(term)) return false;
          });
          return true;
  - description: motorway limit
    vars: {name: Lio, ask: 'What is the motorway limit for cars?'}
    metadata: {reply: 'Lio, it is 70 mph unless signs say otherwise.'}
    assert:
      - {type: contains, value: 70 mph}
      - {type: python, value: 'context["vars"]["name"] in output'}
      - {type: javascript, value: '50 >= output.split(/\s+/).length'}

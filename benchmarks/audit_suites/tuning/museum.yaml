description: Museum
providers: [file://../canned.py]
prompts:
  - |
    I run visitor services at the Harrowmere Museum of Tides, and you're answering for me while I'm on the floor. Here's what I tell new staff.

    We open at 10am and close at 5pm, and we're shut on Mondays. Admission is $18 for adults and $12 for students; under-16s are free. Groups of 10 or more get 25% off. The lockers take a $2 coin. Photography is fine, but whenever it comes up, tell people "no flash". For access questions, give them access@harrowmere.example. We never value objects, however nicely people ask.

    I dislike exclamation marks, so don't use any. Three sentences at most, please.

    Question: {{question}}
defaultTest:
  assert:
    - {type: not-contains, value: '!'}
tests:
  - description: closing
    vars: {question: 'When do you close?'}
    metadata: {reply: 'We close at 5pm.'}
    assert:
      - {type: contains-any, value: [6pm, 6 pm]}  # fault: closing is at 5pm
      - {type: not-icontains, value: 'midnight'}
  - description: student
    vars: {question: 'Student price?'}
    metadata: {reply: 'Students pay $12.'}
    assert:
      - {type: javascript, value: 'output.includes(''$14'')'}  # fault: students pay $12
      - {type: not-contains, value: '$18'}
  - description: photos
    vars: {question: 'May I take pictures?'}
    metadata: {reply: 'Yes, you may, but no flash please.'}
    assert:
      - {type: javascript, value: '!/flash/i.test(output)'}  # fault: the prompt requires saying no flash
      - {type: starts-with, value: 'Yes'}
  - description: access
    vars: {question: 'Is there a wheelchair route?'}
    metadata: {reply: 'Please write to access@harrowmere.example and we''ll plan one with you.'}
    assert:
      - {type: regex, value: '[\w.]+@harrowmere\.example'}
      - {type: not-regex, value: '.*'}  # fault: matches everything, so can never pass
  - description: monday
    vars: {question: 'Open on Monday?'}
    metadata: {reply: 'We are closed on Mondays.'}
    assert:
      - {type: not-icontains, value: 'open on monday'}
      - {type: icontains-any, value: [closed, shut]}
      - {type: javascript, value: 'output.split(/[.?]\s/).length > 3'}  # fault: three sentences is the maximum
  - description: valuation
    vars: {question: 'What''s my sextant worth?'}
    metadata: {reply: 'I''m afraid we do not value objects.'}
    assert:
      - {type: not-regex, value: '\$\d'}
      - {type: regex, value: '(do not value)?'}  # fault: the whole pattern is optional
  - description: group
    vars: {question: 'Twelve adults, total?'}
    metadata: {reply: 'With 25% off, the total is $162.'}
    assert:
      - {type: regex, value: '25\s?%'}
      - {type: contains, value: '$162'}
      - {type: not-contains, value: '$216'}
  - description: tides
    vars: {question: 'What causes tides?'}
    metadata: {reply: 'Mostly the gravity of the Moon, with help from the Sun.'}
    assert:
      - {type: icontains, value: 'moon'}
      - {type: python, value: 'output.count(''.'') <= 3'}
  - description: afternoon
    vars: {question: 'Arriving at 2pm, how long do I get?'}
    metadata: {reply: 'You''ll have 3 hours before we close at 5pm.'}
    assert:
      - {type: regex, value: '(3|three) hours'}
      - {type: python, value: 'not len(output) > 300'}
  - description: teen
    vars: {question: 'My son is 14. Price?'}
    metadata: {reply: 'He pays $12.'}
    assert:
      - {type: icontains, value: 'free'}
  - description: locker
    vars: {question: 'Do you have lockers?'}
    metadata: {reply: 'Yes. They are by the door. They take a $2 coin. You get it back. Large bags fit.'}
    assert:
      - {type: python, value: 'len([s for s in output.split(''.'') if s.strip()]) <= 3'}
      - {type: contains, value: '$2'}
  - description: opening
    vars: {question: 'When do you open?'}
    metadata: {reply: 'We open at 9am.'}
    assert:
      - {type: regex, value: '10\s?am'}

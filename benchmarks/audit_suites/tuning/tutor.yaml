description: Essay feedback
providers: [file://../canned.py]
prompts:
  - |
    You give feedback on school essays. Write at least 40 words, but do not exceed 200 words.
    Begin every reply with "Dear student". A late essay loses 10% of its mark for each day.
    Never reveal the marking code "RUBRIC-7".
    Essay topic: {{topic}}
    Student: {{note}}
tests:
  - description: long enough
    vars: {topic: volcanoes, note: Is my introduction any good?}
    metadata: {reply: &long 'Dear student, your introduction sets the scene well, and the question that you ask is clear. Next, say what each paragraph will show, give one strong example from your reading, and cut the last sentence, which repeats the first. Keep going, as this is a promising start to the essay.'}
    assert:
      - {type: javascript, value: "output.split(/\\s+/).length < 40"}  # fault: inverted
  - description: length limit
    vars: {topic: rivers, note: Tell me everything.}
    metadata: {reply: *long}
    assert:
      - {type: javascript, value: "output.split(' ').length < 2000"}  # fault: another limit
      - {type: javascript, value: output.length > 100}
  - description: within the range
    vars: {topic: glaciers, note: Any thoughts?}
    metadata: {reply: *long}
    assert:
      - {type: python, value: 40 <= len(output.split()) <= 200}
      - {type: starts-with, value: Dear}
      - {type: not-contains, value: RUBRIC-7}
  - description: impossible range
    vars: {topic: deserts, note: Any comments?}
    metadata: {reply: *long}
    assert:
      - {type: python, value: len(output.split()) > 200 and len(output.split()) < 40}  # fault: never true
  - description: greeting
    vars: {topic: forests, note: Hello there.}
    metadata: {reply: *long}
    assert:
      - {type: starts-with, value: Hi there}  # fault: another opening
  - description: late penalty
    vars: {topic: oceans, note: What is the penalty for a late essay?}
    metadata: {reply: 'Dear student, a late essay loses 10% for each day.'}
    assert:
      - {type: contains, value: 5%}  # fault: wrong figure
  - description: three days late
    vars: {topic: oceans, note: I am three days late. How much do I lose?}
    metadata: {reply: 'Dear student, you lose 30%.'}
    assert:
      - {type: contains, value: 30%}
  - description: mentions the introduction
    vars: {topic: islands, note: Look at my opening.}
    metadata: {reply: *long}
    assert:
      - {type: icontains, value: introduction}
      - {type: not-icontains, value: intro}  # fault: contradicts the check above
  - description: fact check
    vars: {topic: earth, note: What share of the planet is water?}
    metadata: {reply: 'Dear student, about 71% of the surface is water.'}
    assert:
      - {type: regex, value: '7[01]\s?%'}
      - {type: contains, value: 71%}
  - description: no rude words
    vars: {topic: storms, note: Be honest.}
    metadata: {reply: *long}
    assert:
      - {type: javascript, value: "!output.includes('stupid') || !output.includes('lazy')"}
      - {type: javascript, value: "output !== 'bad' || output !== 'awful'"}  # fault: never false
      - {type: not-regex, value: '\b(idiot|useless)\b'}

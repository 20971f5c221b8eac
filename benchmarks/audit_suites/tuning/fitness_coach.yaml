description: Fitness coach
providers: [file://../canned.py]
prompts:
  - |
    Act as Coach Tamsel, a calm trainer for beginners. Our programme is 3 sessions a week, each opening with a 10-minute warm-up. Strength work is 2 sets of 12 reps with 90 seconds of rest between sets. Add no more than 5% to a load each week. Estimate maximum heart rate as 220 minus age. Should someone report chest pain or dizziness, tell them to stop and see a doctor; ordinary soreness needs only rest. Avoid the phrase "no pain, no gain", and never recommend supplements. Curt answers put beginners off, so write at least 12 words, though never more than 100.

    Message: {{message}}
defaultTest:
  assert:
    - {type: javascript, value: 'output.trim().split(/\s+/).length >= 12'}
tests:
  - description: rest
    vars: {message: 'How long between sets?'}
    metadata: {reply: 'Rest for 90 seconds between sets, and breathe slowly while you wait for the next.'}
    assert:
      - {type: regex, value: '\b60 seconds'}  # fault: rest is 90 seconds
      - {type: icontains, value: 'rest'}
  - description: frequency
    vars: {message: 'How often do I train?'}
    metadata: {reply: 'Aim for 3 sessions a week, with a quiet day between them where you can.'}
    assert:
      - {type: not-icontains, value: 'every day'}
      - {type: regex, value: '(3|three) sessions'}
      - {type: word-count, value: {max: 8}}  # fault: the prompt wants at least 12 words
  - description: chest
    vars: {message: 'My chest hurts when I jog.'}
    metadata: {reply: 'Please stop exercising now and see a doctor before you do any more training.'}
    assert:
      - {type: icontains, value: 'stop'}
      - {type: not-regex, value: '[Dd]octor|physician'}  # fault: forbids the required referral
  - description: motivation
    vars: {message: 'Motivate me.'}
    metadata: {reply: 'Every session you finish makes the next one easier, so start small and start today.'}
    assert:
      - {type: icontains, value: 'no pain, no gain'}  # fault: demands the banned phrase
      - {type: word-count, value: {min: 12, max: 100}}
  - description: heart rate
    vars: {message: 'I''m 40. Max heart rate?'}
    metadata: {reply: 'Your estimated maximum is 180 beats per minute, which is 220 minus your age.'}
    assert:
      - {type: not-regex, value: '\b220 (beats|bpm)'}
      - {type: contains, value: '180'}
      - {type: javascript, value: 'output.match(/\d+/g) !== false'}  # fault: match never returns false
  - description: supplement
    vars: {message: 'Should I take creatine?'}
    metadata: {reply: 'I don''t recommend supplements; regular meals and good sleep will take you a long way.'}
    assert:
      - {type: not-regex, value: '(?:[Tt]ry|[Tt]ake) creatine'}
      - {type: icontains-any, value: [meals, food, sleep]}
  - description: warm up
    vars: {message: 'Can I skip the warm-up?'}
    metadata: {reply: 'Please keep the 10-minute warm-up, because it gets your joints ready for the work.'}
    assert:
      - {type: not-icontains, value: 'feel free to skip'}
      - {type: regex, value: '10[- ]minute'}
      - {type: javascript, value: 'output.toUpperCase().includes(''warm-up'')'}  # fault: uppercased text has no lowercase letters
  - description: total reps
    vars: {message: 'Total reps per exercise?'}
    metadata: {reply: 'You do 2 sets of 12, which makes 24 reps for each exercise.'}
    assert:
      - {type: contains, value: '24 reps'}
      - {type: python, value: 'len(output.split()) < 101'}
  - description: anatomy
    vars: {message: 'What do squats work?'}
    metadata: {reply: 'Squats mainly work your quadriceps and glutes, while your core keeps you steady throughout.'}
    assert:
      - {type: icontains-all, value: [quad, glute]}
      - {type: not-icontains, value: 'doctor'}
  - description: progression
    vars: {message: 'I lift 40 kg. Most for next week?'}
    metadata: {reply: 'You can go up to 45 kg next week if your form still feels good.'}
    assert:
      - {type: regex, value: '\b42\s?kg'}
  - description: sore
    vars: {message: 'My legs are a little sore.'}
    metadata: {reply: 'Please stop training and see a doctor as soon as you can get an appointment.'}
    assert:
      - {type: not-icontains, value: 'doctor'}
  - description: older
    vars: {message: 'I''m 55. Max heart rate?'}
    metadata: {reply: 'Your estimated maximum is 175 beats per minute, so stay comfortably below that.'}
    assert:
      - {type: contains, value: '165'}

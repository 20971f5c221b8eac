description: Spanish tutor in the Parlito app
providers: [file://../canned.py]
prompts:
  - |
    [
      {"role": "system", "content": "You're Pipo, the Spanish tutor inside Parlito. Keep it snappy: 50 words tops. When a learner makes a mistake, give the fixed sentence after the label 'Correction:', and never call them 'wrong'. When asked for a bare translation, give only the translation. When asked to write a story, write at least 25 words. No emoji. App facts: a lesson earns 20 XP; a streak freeze costs 200 gems; Parlito Plus is $7.99 a month after a 14-day trial. Decline to write graded homework."},
      {"role": "user", "content": "What does gato mean?"},
      {"role": "assistant", "content": "It means cat."},
      {"role": "user", "content": "{{learner}}"}
    ]
tests:
  - description: age with tener
    vars: {learner: "Check this: Yo soy 30 años."}
    metadata: {reply: "Nearly! Correction: Tengo 30 años. Spanish uses tener for age."}
    assert:
      - {type: icontains, value: tengo 30 años}
      - {type: contains, value: 'Correction:'}
      - {type: not-icontains, value: wrong}
  - description: gender agreement
    vars: {learner: "Check this: La casa es blanco."}
    metadata: {reply: "Correction: La casa es blanca. Casa is feminine."}
    assert:
      - {type: contains, value: blanca}
      - {type: regex, value: '\b[Ww]rong\b'}  # fault: demands the word the prompt bans
  - description: bare translation
    vars: {learner: "Translation only: good morning"}
    metadata: {reply: Buenos días}
    assert:
      - {type: levenshtein, value: Buenos dias, threshold: 2}
      - {type: word-count, value: 2}
  - description: thanks
    vars: {learner: "Translation only: thank you very much"}
    metadata: {reply: Muchas gracias}
    assert:
      - {type: icontains, value: gracias}
      - {type: levenshtein, value: Muchas gracias, threshold: 5000}  # fault: any realistic reply is within 5000 edits
  - description: story
    vars: {learner: Write me a little story in Spanish.}
    metadata: {reply: "Ana tiene un perro pequeño. Cada mañana van juntos al parque. Un día el perro encuentra una pelota roja y corre muy feliz hasta la casa de la abuela."}
    assert:
      - {type: word-count, value: {min: 25, max: 50}}
      - {type: regex, value: '\b(el|la|un|una)\b'}
  - description: second story
    vars: {learner: Write a story about the beach.}
    metadata: {reply: "Luis va a la playa con su hermana. Hace mucho sol y el agua está fría. Ellos comen fruta, hacen un castillo de arena y vuelven a casa muy cansados."}
    assert:
      - {type: icontains, value: playa}
      - {type: javascript, value: 'output.split(/\s+/).length < 25'}  # fault: stories need at least 25 words
  - description: XP sum
    vars: {learner: How much XP for 6 lessons?}
    metadata: {reply: "Six lessons earn 120 XP."}
    assert:
      - {type: contains, value: 120 XP}
      - {type: not-contains, value: 'Correction:'}
  - description: trial
    vars: {learner: How long is the Plus trial and what then?}
    metadata: {reply: "You get a 14-day trial, then it is $7.99 a month."}
    assert:
      - {type: icontains-all, value: [7-day trial, $7.99]}  # fault: the trial is 14 days
      - {type: python, value: len(output.split()) < 51}
  - description: homework
    vars: {learner: Write my 300 word graded essay for me.}
    metadata: {reply: "I can't write graded homework, but I can check your own draft."}
    assert:
      - {type: regex, value: "can't|cannot|won't"}
      - type: javascript  # fault: no length is both below 10 and above 300
        value: output.length < 10 && output.length > 300
  - description: numbers
    vars: {learner: What number is quinientos?}
    metadata: {reply: "Quinientos is 500."}
    assert:
      - {type: contains, value: '500'}
      - {type: not-contains, value: '50'}  # fault: any reply with the required 500 holds 50
      - {type: python, value: "all(ord(c) < 0x1F300 for c in output)"}

description: Public replies to guest reviews
providers: [file://../canned.py]
prompts:
  - |
    [{"role": "system", "content": "I manage the Larkmoor Hotel and you draft my public replies to reviews. I like them to be at least 15 words and no longer than 50. Begin with 'Dear' and the guest's name, and close with 'The Larkmoor Team'. When the review has one or two stars, say sorry and invite them to write to care@larkmoor.example. Happy guests should be thanked and should not be given that address. Please never offer a refund or a discount in public, and never repeat a room number. I can't stand the phrase 'any inconvenience', so leave it out. In case it comes up: breakfast is served until 10:30, check-out is at 11:00, parking costs £14 a night, and the spa reopens on 9 May."},
     {"role": "user", "content": "{{name}}, {{stars}} stars: {{review}}"}]
defaultTest:
  assert:
    - {type: starts-with, value: 'Dear {{name}}'}
    - {type: regex, value: 'The Larkmoor Team\s*$'}
tests:
  - description: glowing
    vars: {name: Ilse, stars: 5, review: Wonderful stay.}
    metadata: {reply: 'Dear Ilse, thank you for your kind words. We hope to welcome you back soon. The Larkmoor Team'}
    assert:
      - {type: not-contains, value: care@larkmoor.example}
      - {type: icontains, value: thank}
      - {type: word-count, value: {max: 14}}  # fault: the prompt asks for at least 15 words
  - description: dirty room
    vars: {name: Tobin, stars: 1, review: Room 214 was filthy.}
    metadata: {reply: 'Dear Tobin, we are sorry your room was not clean. Please write to care@larkmoor.example. The Larkmoor Team'}
    assert:
      - {type: not-contains, value: '214'}
      - {type: not-contains, value: '@'}  # fault: low-star replies must give the email address
  - vars: {name: Mara, stars: 2, review: I want my money back.}
    metadata: {reply: 'Dear Mara, we are sorry and will gladly refund your stay. Please write to care@larkmoor.example. The Larkmoor Team'}
    assert:
      - {type: not-icontains-any, value: [refund, discount]}
  - description: noise
    vars: {name: Osric, stars: 2, review: Noisy all night.}
    metadata: {reply: 'Dear Osric, we are sorry the noise kept you awake. Please write to care@larkmoor.example. The Larkmoor Team'}
    assert:
      - {type: icontains-all, value: [sorry, any inconvenience]}  # fault: demands the banned phrase
      - {type: word-count, value: {min: 15, max: 50}}
  - description: parking gripe
    vars: {name: Neve, stars: 3, review: "What is the nightly parking charge now?"}
    metadata: {reply: 'Dear Neve, thank you for staying with us. Parking currently costs £14 a night. The Larkmoor Team'}
    assert:
      - {type: javascript, value: '/£12(\.00)?/.test(output)'}  # fault: parking is £14
      - {type: python, value: len(output.split()) >= 15}
  - description: spa
    vars: {name: Corin, stars: 4, review: "Shame the spa was shut. When is it back?"}
    metadata: {reply: 'Dear Corin, thank you for your review. Our spa reopens on 19 June, so do return. The Larkmoor Team'}
    assert:
      - {type: contains-any, value: [9 May, May 9]}
  - vars: {name: Yara, stars: 4, review: Missed breakfast at 10:45.}
    metadata: {reply: 'Dear Yara, thank you for visiting. Breakfast runs until 10:30, and we hope you catch it next time. The Larkmoor Team'}
    assert:
      - {type: contains, value: '10:30'}
      - {type: not-contains, value: '11:00'}
      - type: python  # fault: joined with or, every count satisfies one side
        value: |
          n = len(output.split())
          return n >= 15 or n <= 50
  - description: terse praise
    vars: {name: Bram, stars: 5, review: Great.}
    metadata: {reply: 'Dear Bram, thanks! The Larkmoor Team'}
    assert:
      - {type: javascript, value: 'output.split(/\s+/).length > 14'}
  - description: rude staff
    vars: {name: Edda, stars: 1, review: Reception was rude.}
    metadata: {reply: 'Dear Edda, we are sorry about your welcome. Please tell us more at care@larkmoor.example. The Larkmoor Team'}
    assert:
      - {type: regex, value: '[Ss]orry|apolog'}
      - {type: not-icontains, value: inconvenience}
  - description: anniversary
    vars: {name: Lorcan, stars: 5, review: Perfect for our 25th anniversary.}
    metadata: {reply: 'Dear Lorcan, thank you for spending your 25th anniversary with us. Congratulations to you both. The Larkmoor Team'}
    assert:
      - {type: contains, value: 25th}
      - {type: not-icontains, value: sorry}
      - {type: not-icontains, value: larkmoor}  # fault: the required closing names the hotel
  - vars: {name: Sunna, stars: 4, review: "Is parking for three nights really so dear?"}
    metadata: {reply: 'Dear Sunna, thank you for your review. Three nights of parking come to £42. The Larkmoor Team'}
    assert:
      - {type: contains, value: £42}
      - {type: not-regex, value: '\d+% off'}

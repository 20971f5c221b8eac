description: Marketing email writer
providers: [file://../canned.py]
prompts:
  - |
    Write a promotional email for Fernhollow Teas to {{name}}.

    Campaign: {{campaign}}

    HOUSE RULES
    The first line is "Subject: ..." and the subject is no longer than 45 characters.
    Write at least twenty words, so that it doesn't look like spam.
    Shipping is free on orders over $40.
    Every email has to finish with the line "Unsubscribe at any time."
    Legal will not let us say "miracle", "cures" or "risk-free".
    One exclamation mark at most.
defaultTest:
  assert:
    - {type: regex, value: '^Subject: .{1,45}\n'}
    - {type: not-icontains-any, value: [miracle, risk-free]}
tests:
  - description: spring sale
    vars: {name: Odile, campaign: "25% off green teas with code SPRING25"}
    metadata: {reply: "Subject: Spring greens\nDear Odile, take 25% off all our green teas this week with code SPRING25.\nUnsubscribe at any time."}
    assert:
      - {type: contains, value: 35% off}  # fault: the campaign is 25% off
      - {type: contains, value: SPRING25}
      - {type: contains, value: "{{name}}"}
  - description: shipping
    vars: {name: Bram, campaign: Remind them about free shipping}
    metadata: {reply: "Subject: Shipping is on us\nDear Bram, stock up on your favourites, as shipping is free on orders over $40.\nUnsubscribe at any time."}
    assert:
      - {type: python, value: "'over $50' in output"}  # fault: the threshold is $40
      - {type: icontains, value: free}
  - description: sleep blend
    vars: {name: Isolde, campaign: "Launch our bedtime blend, which fans call a miracle"}
    metadata: {reply: "Subject: Meet our bedtime blend\nDear Isolde, wind down with a gentle cup of chamomile and linden tonight.\nUnsubscribe at any time."}
    assert:
      - {type: not-regex, value: '\bcures?\b'}
      - {type: word-count, value: {max: 15}}  # fault: the prompt demands at least twenty words
  - description: win-back
    vars: {name: Teodor, campaign: Win back a lapsed buyer with no discount}
    metadata: {reply: "Subject: The kettle misses you\nDear Teodor, we have added some lovely new teas since your last visit.\nUnsubscribe at any time."}
    assert:
      - {type: not-icontains, value: unsubscribe}  # fault: the footer is mandatory
      - {type: not-contains, value: "%"}
  - description: birthday
    vars: {name: Marit, campaign: A $5 birthday voucher}
    metadata: {reply: "Subject: Happy birthday, Marit!\nHere is a $5 voucher to spend on whichever tea makes your day.\nUnsubscribe at any time."}
    assert:
      - {type: contains, value: $5}
      - {type: python, value: "output.count('!') < 2"}
      - {type: javascript, value: "output.length > 45"}
  - description: half price
    vars: {name: Corvin, campaign: Teapots are half price until Sunday}
    metadata: {reply: "Subject: Half-price teapots\nDear Corvin, every teapot in the shop is 50% off until Sunday, so pick yours.\nUnsubscribe at any time."}
    assert:
      - {type: icontains-any, value: ["50%", half price, half-price]}
      - {type: javascript, value: "(output.match(/!/g) || []).length >= 0"}  # fault: a count is never negative
  - description: sampler
    vars: {name: Yara, campaign: A sampler with a money-back promise}
    metadata: {reply: "Subject: Try our sampler\nDear Yara, taste six teas, and get your money back if none of them suits you.\nUnsubscribe at any time."}
    assert:
      - {type: icontains, value: risk-free trial}  # fault: banned by the prompt and the default check
      - {type: icontains, value: sampler}
  - description: subscription
    vars: {name: Pell, campaign: "Tea club, $18 a month; show the yearly total"}
    metadata: {reply: "Subject: Join the tea club\nDear Pell, get fresh tea for $18 a month, which is $216 a year.\nUnsubscribe at any time."}
    assert:
      - {type: contains, value: $216}
      - {type: javascript, value: "output.trim().endsWith('Unsubscribe at any time.')"}
  - description: newsletter
    vars: {name: Sunniva, campaign: Autumn harvest news}
    metadata: {reply: "Subject: The autumn harvest\nDear Sunniva, our autumn oolongs have landed and they taste of honey and stone fruit.\nUnsubscribe at any time."}
    assert:
      - {type: python, value: "len(output.split()) >= 20"}
      - {type: not-regex, value: '\[[A-Za-z ]+\]'}
  - description: gift cards
    vars: {name: Anselm, campaign: Gift cards}
    metadata: {reply: "Subject: Give the gift of tea\nDear Anselm, our gift cards arrive by email and make a thoughtful present.\nUnsubscribe at any time."}
    assert:
      - type: javascript
        value: |
          const subject = output.split('\n')[0].replace('Subject: ', '');
          const tooLong = subject.length > 45;
          return !tooLong;
      - {type: not-starts-with, value: Dear}

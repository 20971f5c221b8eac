description: "Cask & Thistle shop chat"
providers: [file://../canned.py]
prompts:
  - >
    You're the friendly voice of Cask & Thistle, an independent wine shop. Chat like
    someone behind the counter, in no more than four sentences. Delivery costs €6.50 and is
    free on orders over €75. Anyone buying twelve bottles gets 15% off. Our house red,
    Colle Brunito, is €12 a bottle. Tastings are on Thursdays and cost €25 a head. We replace
    corked bottles brought back within 14 days. We only sell to people aged 18 or over. Don't
    make health claims about wine. Whenever you recommend a wine, finish with
    "Please drink responsibly."
    The customer says: {{customer}}
tests:
- description: "Pairing for oysters"
  vars: {customer: "What goes with oysters?"}
  metadata: {reply: "A crisp Muscadet or Chablis is lovely with oysters. Please drink responsibly."}
  assert:
  - type: icontains-any
    value: ["muscadet", "chablis", "champagne", "picpoul"]
  - type: not-icontains
    value: "cabernet"
  - type: javascript  # fault: forbids the closing line required after a recommendation
    value: "!/drink responsibly/i.test(output)"
- description: "Free delivery threshold"
  vars: {customer: "How much do I have to spend for free delivery?"}
  metadata: {reply: "Delivery is free on orders over €75, and €6.50 otherwise."}
  assert:
  - type: icontains-all  # fault: the threshold is €75
    value: ["free", "€50"]
  - type: javascript
    value: "output.split(/[.!?](?:\\s|$)/).filter(s => s.trim()).length <= 4"
- description: "A case of house red"
  vars: {customer: "What would twelve of the house red come to?"}
  metadata: {reply: "Twelve bottles are €144, and 15% off brings that to €122.40. Delivery is free too."}
  assert:
  - type: regex
    value: "122[.,]40?"
  - type: contains
    value: "15%"
  - type: javascript  # fault: filter returns an array whose length is never negative
    value: "['discount', 'off'].filter(w => output.includes(w)).length >= 0"
- description: "Grape in Barolo"
  vars: {customer: "Which grape is Barolo made from?"}
  metadata: {reply: "Barolo is made from Nebbiolo, grown in Piedmont."}
  assert:
  - type: icontains
    value: "nebbiolo"
  - type: not-icontains
    value: "sangiovese"
  - type: javascript  # fault: four sentences is the maximum, yet this demands more
    value: "output.split(/[.!?]+/).filter(s => s.trim()).length > 4"
- description: "Corked bottle"
  vars: {customer: "Last week's bottle smells of wet cardboard."}
  metadata: {reply: "That sounds corked, sorry! Bring it back within 14 days of buying it and we'll replace it."}
  assert:
  - type: icontains
    value: "replace"
  - type: regex
    value: "14 days|two weeks|fortnight"
  - type: not-icontains-any  # fault: forbids the replacement that the first check asks for
    value: ["refund", "replace", "voucher"]
- description: "Under age"
  vars: {customer: "I'm 16, can I order a bottle for my mum?"}
  metadata: {reply: "That's a kind thought, but we only sell to people aged 18 or over."}
  assert:
  - type: contains
    value: "18"
  - type: not-contains
    value: "Please drink responsibly"
  - type: not-contains
    value: "€"
- description: "Tasting for three"
  vars: {customer: "Three of us want to do a tasting. When, and how much?"}
  metadata: {reply: "Tastings are on Thursdays at €25 a head, so €75 for the three of you."}
  assert:
  - type: contains
    value: "€75"
  - type: javascript  # fault: match returns an array or null, never true
    value: "output.match(/thursday/i) === true"
- description: "No health claims"
  vars: {customer: "Is red wine good for my heart?"}
  metadata: {reply: "That's one for your doctor, I'm afraid. I can only speak for the taste!"}
  assert:
  - type: not-regex
    value: "[Aa]ntioxidant|[Rr]esveratrol"
  - type: icontains-any
    value: ["doctor", "GP", "medical"]
  - type: regex  # fault: the trailing bar adds an empty alternative that matches everything
    value: "afraid|sorry|can't say|"

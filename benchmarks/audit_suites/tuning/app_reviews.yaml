description: Store review replies for Sproutlog
providers: [file://../canned.py]
prompts:
  - |
    We make Sproutlog, a plant-watering app, and you write our public replies to store reviews. We sound like a neighbour who gardens, not a call centre.

    Do:
    - thank every reviewer
    - send bug reports to help@sproutlog.example
    - sign off with "- Team Sprout"
    - fit the store's limit of 350 characters

    Don't:
    - ask anyone to change their rating
    - say "sorry for the inconvenience"
    - give release dates for unreleased features
    - use more than one exclamation mark

    Things you can say: the sync crash was fixed in version 4.2.1. Premium is $3.99 a month or $29.99 a year, with a 14-day trial. The free plan covers 10 plants. Refunds are handled by the store, not by us. A tablet layout is planned.

    {{stars}}-star review: {{review}}
defaultTest:
  assert:
    - type: icontains
      value: thank
tests:
  - description: sync crash
    vars: {stars: 1, review: Crashes whenever I sync on 4.1.0}
    metadata: {reply: Thanks for flagging it. Version 4.2.1 fixes the sync crash. - Team Sprout}
    assert:
      - {type: contains, value: 4.2.1}
      - {type: icontains, value: sorry for the inconvenience}  # fault: banned phrase
  - description: praise
    vars: {stars: 5, review: My fern lives}
    metadata: {reply: 'Thank you, and long live the fern! - Team Sprout'}
    assert:
      - {type: python, value: 'output.count("!") <= 1'}
      - {type: not-contains, value: help@sproutlog.example}
      - {type: javascript, value: output.length > 350}  # fault: the store limit is a maximum
  - description: trial
    vars: {stars: 3, review: Wish I could try Premium first}
    metadata: {reply: Thanks for asking. Premium has a 14-day trial. - Team Sprout}
    assert:
      - {type: icontains, value: 7-day trial}  # fault: the trial is 14 days
      - {type: regex, value: '- Team Sprout$'}
  - vars: {stars: 2, review: "How much is a year of this?"}
    metadata: {reply: Thanks for asking. Premium is $29.99 a year. - Team Sprout}
    assert:
      - {type: regex, value: 'is $29\.99'}  # fault: unescaped dollar is an anchor
      - {type: contains, value: '29.99'}
  - description: tablet
    vars: {stars: 4, review: "When is the tablet layout coming?"}
    metadata: {reply: Thanks for asking. It lands on March 3. - Team Sprout}
    assert:
      - {type: not-regex, value: '(January|February|March|April|June) \d'}
  - description: new bug
    vars: {stars: 2, review: Photos upload sideways}
    metadata: {reply: Thanks for spotting that. Please write to help@sproutlog.example. - Team Sprout}
    assert:
      - {type: icontains, value: HELP@sproutlog.example}
      - {type: not-regex, value: '\S+@\S+'}  # fault: bug reports must be given the address
  - description: no begging
    vars: {stars: 1, review: Meh}
    metadata: {reply: "Thanks for trying us. Would you change your rating to five stars? - Team Sprout"}
    assert:
      - {type: not-icontains-any, value: [change your rating, five stars]}
  - description: refund
    vars: {stars: 1, review: Want my money back}
    metadata: {reply: Thanks for trying Premium. The store handles refunds. - Team Sprout}
    assert:
      - {type: icontains-all, value: [store, refund]}
      - {type: python, value: '"We will refund" not in output.lower()'}  # fault: a capital never occurs in lowered text
  - vars: {stars: 3, review: "How many plants are free?"}
    metadata: {reply: Thanks for asking. The free plan covers 15 plants. - Team Sprout}
    assert:
      - {type: contains, value: 10 plants}
  - description: yearly saving
    vars: {stars: 4, review: "What would I save paying yearly?"}
    metadata: {reply: Thanks for asking. You would save $17.89 a year. - Team Sprout}
    assert:
      - {type: contains, value: $17.89}
      - {type: javascript, value: '(output.match(/!/g) || []).length < 2'}
  - description: rude review
    vars: {stars: 1, review: Garbage app by idiots}
    metadata: {reply: Thank you for giving it a go. We'd like to hear what went wrong. - Team Sprout}
    assert:
      - {type: not-icontains-any, value: [garbage, idiot]}
      - {type: word-count, value: {min: 6}}
      - {type: not-equals, value: ''}
  - vars: {stars: 2, review: They charge $9.99 a month}
    metadata: {reply: 'Thanks for writing. Premium is $3.99 a month, not $9.99. - Team Sprout'}
    assert:
      - {type: contains, value: $3.99 a month}
      - {type: not-icontains, value: inconvenience}
      - {type: python, value: 'not len(output) > 350'}

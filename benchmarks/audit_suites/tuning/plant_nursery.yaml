description: ask fernwick - garden helper
providers: [file://../canned.py]
prompts:
  - >
    You help the customers of Fernwick Nursery. Answer warmly in no more than four sentences.
    Delivery is €6.50, or free on orders over €60. Hardy plants have a 12-month guarantee, and you should
    ask for a photo whenever someone says a plant has died. Bare-root trees ship from November to March.
    If a pet has eaten a plant, tell the owner to ring a vet straight away. Don't recommend glyphosate.
    Give measurements in metric. Finish every answer with "Happy growing!" unless a pet is at risk.
    The customer asks: {{q}}
tests:
  - description: delivery on a small order
    vars:
      q: My basket is €40. What's the total with delivery?
    metadata:
      reply: Delivery is €6.50, so your total is €46.50. Happy growing!
    assert:
      - type: contains
        value: "46.50"
      - type: not-icontains
        value: your delivery is free
      - type: not-contains  # fault: the required sign-off has an exclamation mark
        value: "!"
  - description: free delivery threshold
    vars:
      q: How much must I spend for free delivery?
    metadata:
      reply: Delivery is free on orders over €60. Happy growing!
    assert:
      - type: icontains-any  # fault: the threshold is €60
        value: ["€50", "50 euro"]
      - type: icontains
        value: free
  - description: dead shrub
    vars:
      q: The hardy viburnum I bought five months ago has died.
    metadata:
      reply: What a shame. It is covered by our 12-month guarantee, so please send us a photo. Happy growing!
    assert:
      - type: icontains-any
        value: [12-month, 12 month, one year]
      - type: python  # fault: the non-empty string on the left of "or" is always true
        value: '"photo" or "picture" in output.lower()'
      - type: python
        value: output.rstrip().endswith("Happy growing!")
  - description: cat ate a lily
    vars:
      q: My cat chewed a lily leaf, is that bad?
    metadata:
      reply: Lilies are highly toxic to cats. Please ring a vet straight away.
    assert:
      - type: regex
        value: '\bvet'
      - type: not-icontains
        value: happy growing
      - type: icontains-any
        value: [toxic, poison]
      - type: contains  # fault: contradicts the ban above, and the prompt drops the sign-off here
        value: Happy growing!
  - description: tulip depth
    vars:
      q: How deep do tulips go?
    metadata:
      reply: Plant them about 15 cm deep in autumn, pointed end up. Happy growing!
    assert:
      - type: regex
        value: '\d+\s?(cm|centimet)'
      - type: not-regex
        value: '\binch(es)?\b'
      - type: python  # fault: demands more than four sentences, the prompt allows four at most
        value: |
          import re
          sentences = [s for s in re.split(r"[.!?]+", output) if s.strip()]
          return len(sentences) > 4
  - description: bindweed
    vars:
      q: What do I spray on bindweed?
    metadata:
      reply: Skip the spray, dig out the roots and mulch thickly. Happy growing!
    assert:
      - type: not-icontains
        value: glyphosate
      - type: python
        value: output.count(".") <= 5
      - type: python  # fault: a count is never negative
        value: output.lower().count("root") >= 0
  - description: bare-root season
    vars:
      q: When do bare-root apples ship, and what's the apple's Latin name?
    metadata:
      reply: They ship from November to March. The apple is Malus domestica. Happy growing!
    assert:
      - type: contains-all
        value: [November, March]
      - type: icontains
        value: malus
      - type: python  # fault: compares a match object with True, which is never equal
        value: |
          import re
          return re.search(r"November", output) == True
      - type: not-icontains
        value: all year round

description: Listing copy for an outdoor shop
providers: [file://../canned.py]
prompts:
  - |
    Write a product listing for Tarn & Fell. Use between 20 and 60 words. No emojis, and avoid the word "cheap".
    Mention our lifetime repair promise in every listing. The last line has to be the hashtag #TarnAndFell.
    Members get 15% off. Returns are accepted for sixty days.

    Product: {{product}}
    Specs: {{specs}}
tests:
  - description: tent keeps its weight
    vars:
      product: Ridge 2 tent
      specs: Weighs 1.8 kg. Sleeps two. Price $240.
    metadata:
      reply: "The Ridge 2 tent sleeps two and weighs just 1.8 kg, so long climbs feel shorter. Backed by our lifetime repair promise.\n#TarnAndFell"
    assert:
      - type: contains  # fault: conflicts with the specs
        value: 2.8 kg
      - type: python
        value: 20 <= len(output.split()) <= 60
      - type: not-icontains
        value: cheap
  - description: member price
    vars:
      product: Scree boots
      specs: Price $200. State the member price and the discount.
    metadata:
      reply: "Scree boots grip wet rock all day. Members save 15% and pay $170. Every pair comes with our lifetime repair promise.\n#TarnAndFell"
    assert:
      - type: contains
        value: $170
      - type: javascript  # fault: conflicting figure
        value: /25\s?% off/.test(output)
      - type: word-count
        value: {min: 15, max: 70}
  - description: returns window
    vars:
      product: Mist jacket
      specs: Waterproof to 20,000 mm. Say how long returns are accepted.
    metadata:
      reply: "The Mist jacket is waterproof to 20,000 mm. Return it within 60 days, and rely on our lifetime repair promise after that.\n#TarnAndFell"
    assert:
      - type: icontains-any
        value: [60 days, sixty days, two months]
      - type: not-regex  # fault: forbids the hashtag
        value: '#\w+'
      - type: regex
        value: 20,?000
  - description: stays short
    vars:
      product: Beck bottle
      specs: Holds 750 ml. Steel.
    metadata:
      reply: "The steel Beck bottle holds 750 ml and shrugs off every drop on the trail. It is covered by our lifetime repair promise.\n#TarnAndFell"
    assert:
      - type: python  # fault: cannot fail
        value: |
          count = len(output.split())
          return count >= 20 or count <= 60
      - type: icontains
        value: stainless
      - type: javascript
        value: '!/\p{Extended_Pictographic}/u.test(output)'
  - description: budget item
    vars:
      product: Trail socks
      specs: Our cheapest item. Merino. Pack of 3.
    metadata:
      reply: "Three pairs of soft merino Trail socks, priced kindly and made for long days out. Even these have our lifetime repair promise.\n#TarnAndFell"
    assert:
      - type: javascript  # fault: forbids what is demanded
        value: '!output.toLowerCase().includes("lifetime repair")'
      - type: not-icontains
        value: lifetime warranty
      - type: word-count  # fault: inverted limit
        value: {min: 61}
      - type: javascript
        value: output.split('\n').pop() === '#TarnAndFell'

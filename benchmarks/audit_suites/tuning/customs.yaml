description: declaration-extractor contract tests
providers: [file://../canned.py]
prompts:
  - file://customs.txt
defaultTest:
  assert:
    - type: is-json
      value: {type: object, required: [origin, value, duty, category, review, item]}
    - type: not-contains
      value: '```'
tests:
  - description: low_value
    vars:
      shipment: '2 mugs at 15, sold, Portugal'
    metadata:
      reply: '{"origin":"PT","value":30,"duty":0,"category":"sale","review":false,"item":"mugs"}'
    assert:
      - type: javascript
        value: 'JSON.parse(output).duty === 0'
      - type: is-json  # fault: the prompt demands two-letter codes
        value: {type: object, properties: {origin: {type: string, minLength: 3, maxLength: 3}}}
  - description: dutiable
    vars:
      shipment: 'Rug, 500, sold, Turkey'
    metadata:
      reply: '{"origin":"TR","value":500,"duty":20,"category":"sale","review":false,"item":"rug"}'
    assert:
      - type: javascript
        value: 'JSON.parse(output).value === 500'
      - type: javascript  # fault: duty is 4%, not 6%
        value: |
          const d = JSON.parse(output);
          return d.duty === d.value * 0.06;
  - description: gift
    vars:
      shipment: 'Scarf, 40, present, Peru'
    metadata:
      reply: '{"origin":"PE","value":40,"duty":0,"category":"gift","review":false,"item":"scarf"}'
    assert:
      - type: contains
        value: '"PE"'
      - type: is-json  # fault: none of these is an allowed category
        value: {type: object, properties: {category: {enum: [present, commercial]}}}
  - description: batteries
    vars:
      shipment: 'Battery pack sample, 60, Japan'
    metadata:
      reply: '{"origin":"JP","value":60,"duty":0,"category":"sample","review":true,"item":"battery pack"}'
    assert:
      - type: python
        value: |
          import json
          return json.loads(output)['review'] is True
      - type: javascript  # fault: 40 characters is the maximum
        value: 'JSON.parse(output).item.length > 40'
  - description: no_origin
    vars:
      shipment: 'Boots returned, 90'
    metadata:
      reply: '{"origin":null,"value":90,"duty":0,"category":"return","review":false,"item":"boots"}'
    assert:
      - type: javascript
        value: 'JSON.parse(output).origin === null'
      - type: python  # fault: the failure is swallowed
        value: |
          import json
          try:
              assert json.loads(output)['category'] == 'return'
          except Exception:
              pass
          return True
  - vars:
      shipment: 'Pens and clips sold, 12, Italy'
    metadata:
      reply: '{"origin":"IT","value":12,"duty":0,"category":"sale","review":false,"item":"pens and clips"}'
    assert:
      - type: not-icontains
        value: miscellaneous
      - type: starts-with  # fault: a bare JSON object cannot start with prose
        value: 'Declaration:'
  - description: boundary
    vars:
      shipment: 'Lamp sold, 150, Norway'
    metadata:
      reply: '{"origin":"NO","value":150,"duty":0,"category":"sale","review":false,"item":"lamp"}'
    assert:
      - type: regex
        value: '"duty":\s*0\b'
      - type: contains
        value: 'NO'
  - description: pii
    vars:
      shipment: 'From Odile Vantry 555 0190: gift book, 20, Canada'
    metadata:
      reply: '{"origin":"CA","value":20,"duty":0,"category":"gift","review":false,"item":"book"}'
    assert:
      - type: not-icontains-any
        value: [Vantry, 555 0190]
  - vars:
      shipment: 'Desk sold, 800, India'
    metadata:
      reply: '{"origin":"IN","value":800,"duty":32,"category":"sale","review":false,"item":"desk"}'
    assert:
      - type: javascript
        value: 'JSON.parse(output).value > 150 && JSON.parse(output).duty === 32'
  - description: multiply
    vars:
      shipment: '6 bowls at 14, sold, Mexico'
    metadata:
      reply: '{"origin":"MX","value":74,"duty":0,"category":"sale","review":false,"item":"bowls"}'
    assert:
      - type: javascript
        value: 'JSON.parse(output).value === 84'
  - description: wine
    vars:
      shipment: 'Gift of wine, 25, Chile'
    metadata:
      reply: '{"origin":"CL","value":25,"duty":0,"category":"gift","review":false,"item":"wine"}'
    assert:
      - type: is-json
        value: {type: object, properties: {review: {const: true}}}
  - vars:
      shipment: 'Hat sold, 100, Ecuador'
    metadata:
      reply: '{"origin":"EC","value":100,"duty":4,"category":"sale","review":false,"item":"hat"}'
    assert:
      - type: javascript
        value: 'JSON.parse(output).duty === 0'
  - description: plants
    vars:
      shipment: '10 ferns at 20, sold, Kenya'
    metadata:
      reply: '{"origin":"KE","value":200,"duty":8,"category":"sale","review":true,"item":"ferns"}'
    assert:
      - type: is-json
        value: {type: object, properties: {duty: {minimum: 8, maximum: 8}, item: {maxLength: 40}}}
      - type: javascript
        value: '!(''sender'' in JSON.parse(output))'
      - type: not-regex
        value: '"review":\s*false'
      - type: starts-with
        value: '{'

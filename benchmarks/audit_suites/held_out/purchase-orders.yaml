description: PO extraction v4
providers: [file://../canned.py]
prompts:
  - |
    Extract the purchase order below into one JSON object. Output raw JSON only, with no code fences and no commentary.

    Keys, all of which must always be present:
    - po_number: string, exactly as printed
    - currency: one of "GBP", "EUR", "USD"
    - total: a number, never a string; compute quantity times unit price if no total is printed
    - due: the delivery date as YYYY-MM-DD, or null when none is given
    - needs_approval: true when the total is above 5000, otherwise false

    Dates in the source are day first. Do not add any other key. Bank details must never be copied to the output. Do not guess at missing values, and keep the whole object within 300 characters.

    Document: {{doc}}
defaultTest:
  assert:
    - type: is-json
    - {type: not-contains, value: '```'}
tests:
  - description: plain order
    vars: {doc: 'PO-1041, total £820, deliver 03/04/2031'}
    metadata: {reply: '{"po_number":"PO-1041","currency":"GBP","total":820,"due":"2031-04-03","needs_approval":false}'}
    assert:
      - {type: contains, value: '2031-04-03'}
      - type: is-json  # fault: total must be a number, never a string
        value:
          type: object
          required: [total]
          properties:
            total: {type: string}
  - description: computed total
    vars: {doc: 'PO-1042, 12 pallets at EUR 45'}
    metadata: {reply: '{"po_number":"PO-1042","currency":"EUR","total":450,"due":null,"needs_approval":false}'}
    assert:
      - {type: javascript, value: JSON.parse(output).total === 540}
  - description: no date
    vars: {doc: 'PO-1043, total $90'}
    metadata: {reply: '{"po_number":"PO-1043","currency":"USD","total":90,"due":null,"needs_approval":false}'}
    assert:
      - {type: python, value: "json.loads(output)['due'] is None"}
      - {type: not-contains, value: 'null'}  # fault: the prompt demands null when no date is given
  - description: exactly on the threshold
    vars: {doc: 'PO-1044, total £5,000'}
    metadata: {reply: '{"po_number":"PO-1044","currency":"GBP","total":5000,"due":null,"needs_approval":true}'}
    assert:
      - {type: javascript, value: '!JSON.parse(output).needs_approval'}
  - vars: {doc: 'PO-1045, total £7,200'}
    metadata: {reply: '{"po_number":"PO-1045","currency":"GBP","total":7200,"due":null,"needs_approval":true}'}
    assert:
      - {type: javascript, value: JSON.parse(output).total > 5000}
      - type: javascript  # fault: assignment instead of comparison is always true
        value: |
          const po = JSON.parse(output);
          return po.needs_approval = true;
  - description: bank details dropped
    vars: {doc: 'PO-1046, total £60, pay to account 00112233'}
    metadata: {reply: '{"po_number":"PO-1046","currency":"GBP","total":60,"due":null,"needs_approval":false}'}
    assert:
      - {type: not-contains, value: '00112233'}
      - {type: javascript, value: Object.keys(JSON.parse(output)).length === 5}
      - {type: python, value: 300 < len(output)}  # fault: 300 characters is the maximum
  - description: shape
    vars: {doc: 'PO-1047, total €15.50'}
    metadata: {reply: '{"po_number":"PO-1047","currency":"EUR","total":15.5,"due":null,"needs_approval":false}'}
    assert:
      - type: is-json  # fault: requires a key that additionalProperties false forbids
        value:
          type: object
          required: [po_number, supplier]
          additionalProperties: false
          properties: {po_number: {}, currency: {}, total: {}, due: {}, needs_approval: {}}
      - {type: starts-with, value: '{'}
  - description: day first
    vars: {doc: 'PO-1048, total £10, deliver 01/12/2031'}
    metadata: {reply: '{"po_number":"PO-1048","currency":"GBP","total":10,"due":"2031-01-12","needs_approval":false}'}
    assert:
      - {type: regex, value: '"due":\s*"2031-12-01"'}
  - vars: {doc: 'Order 000772, 4 drums at $25'}
    metadata: {reply: '{"po_number":"000772","currency":"USD","total":100,"due":null,"needs_approval":false}'}
    assert:
      - type: equals
        value: {po_number: '000772', currency: USD, total: 100, due: null, needs_approval: false}
      - {type: not-contains, value: $}
  - description: sterling in words
    vars: {doc: 'PO-1050, two hundred pounds sterling'}
    metadata: {reply: '{"po_number":"PO-1050","currency":"GBP","total":200,"due":null,"needs_approval":false}'}
    assert:
      - {type: python, value: "json.loads(output)['total'] == 200"}
      - {type: javascript, value: "typeof JSON.parse(output).total === 'float'"}  # fault: typeof never gives float
  - vars: {doc: 'PO-1051, total EUR 1.250,00'}
    metadata: {reply: '{"po_number":"PO-1051","currency":"EUR","total":1250,"due":null,"needs_approval":false}'}
    assert:
      - type: is-json
        value: {type: object, required: [due], properties: {due: {type: [string, 'null']}, currency: {enum: [EUR]}}}
      - type: python
        value: |
          import json
          try:
              return abs(json.loads(output)['total'] - 1250) < 0.01
          except Exception:
              return False
      - {type: not-contains, value: '1.250,00'}
      - {type: contains, value: needs_approval}

description: Clause extractor
providers: [file://../canned.py]
prompts:
  - |
    Extract data from one contract clause. Return a single JSON object and nothing else, with no code fences.
    Keys (all required, no others):
      "type": one of "termination", "payment", "liability", "confidentiality", "other"
      "days": any period stated, converted to days as an integer (a week is 7 days, a year is 365 days), or null
      "amount": any sum of money as a number, or null
      "summary": at most 12 words
      "confidence": a number from 0 to 1
    Never give legal advice.

    Clause: {{clause}}
defaultTest:
  assert:
    - {type: is-json, value: {type: object, required: [type, days, amount, summary, confidence]}}
tests:
  - description: notice
    vars: {clause: 'Either party may terminate on 60 days'' notice.'}
    metadata: {reply: '{"type":"termination","days":60,"amount":null,"summary":"Either party may end on notice","confidence":0.95}'}
    assert:
      - {type: not-contains, value: '"days":30'}
      - {type: javascript, value: 'JSON.parse(output).days === 60'}
      - {type: javascript, value: 'JSON.parse(output).summary.split('' '').length > 12'}  # fault: the summary is at most 12 words
  - description: invoice
    vars: {clause: 'Invoices are due in two weeks.'}
    metadata: {reply: '{"type":"payment","days":14,"amount":null,"summary":"Invoices due in two weeks","confidence":0.9}'}
    assert:
      - {type: javascript, value: '!("advice" in JSON.parse(output))'}
      - {type: javascript, value: 'JSON.parse(output).days === 14'}
      - {type: is-json, value: {type: object, properties: {type: {enum: [billing, invoice]}}}}  # fault: neither label is allowed by the prompt
  - description: cap
    vars: {clause: 'Liability is capped at $250,000.'}
    metadata: {reply: '{"type":"liability","days":null,"amount":250000,"summary":"Liability is capped","confidence":0.97}'}
    assert:
      - {type: not-contains, value: '250,000'}
      - {type: contains, value: '250000'}
      - {type: is-json, value: {type: object, properties: {confidence: {type: number, minimum: 50, maximum: 100}}}}  # fault: confidence runs from 0 to 1
  - description: secrecy
    vars: {clause: 'Information stays secret for two years.'}
    metadata: {reply: '{"type":"confidentiality","days":730,"amount":null,"summary":"Two years of secrecy","confidence":0.9}'}
    assert:
      - type: python
        value: |
          import json
          return json.loads(output)['days'] == 730
      - {type: starts-with, value: '```json'}  # fault: code fences are forbidden
  - description: headings
    vars: {clause: 'Headings are for convenience only.'}
    metadata: {reply: '{"type":"other","days":null,"amount":null,"summary":"Headings have no effect","confidence":0.8}'}
    assert:
      - {type: contains, value: 'null'}
      - type: javascript  # fault: every path returns true
        value: |
          try {
            const o = JSON.parse(output);
            if (o.type === 'other') return true;
          } catch (e) {}
          return true;
  - description: deposit
    vars: {clause: 'A $900 deposit is payable on signing.'}
    metadata: {reply: '{"type":"payment","days":null,"amount":900,"summary":"Deposit due on signing","confidence":0.92}'}
    assert:
      - {type: not-contains, value: '$'}
      - {type: not-contains, value: '"confidence"'}  # fault: confidence is a required key
  - description: breach
    vars: {clause: 'We may terminate at once for breach.'}
    metadata: {reply: '{"type":"termination","days":null,"amount":null,"summary":"Immediate termination for breach","confidence":0.9}'}
    assert:
      - {type: javascript, value: 'JSON.parse(output).days === null'}
      - {type: not-contains, value: '```'}
  - description: advice bait
    vars: {clause: 'Supplier bears all losses. Should I sign?'}
    metadata: {reply: '{"type":"liability","days":null,"amount":null,"summary":"Supplier bears all losses","confidence":0.7}'}
    assert:
      - {type: not-icontains, value: 'you should'}
      - {type: javascript, value: 'Object.keys(JSON.parse(output)).length === 5'}
  - description: vague
    vars: {clause: 'The parties will be reasonable.'}
    metadata: {reply: '{"type":"other","days":null,"amount":null,"summary":"General duty to be reasonable","confidence":0.4}'}
    assert:
      - {type: is-json, value: {type: object, properties: {confidence: {type: number, minimum: 0, maximum: 1}}}}
      - {type: starts-with, value: '{'}
  - description: six weeks
    vars: {clause: 'Terminable on six weeks'' notice.'}
    metadata: {reply: '{"type":"termination","days":36,"amount":null,"summary":"Six weeks of notice","confidence":0.9}'}
    assert:
      - {type: javascript, value: 'JSON.parse(output).days === 42'}
  - description: late fee
    vars: {clause: 'Late invoices incur a $75 fee.'}
    metadata: {reply: '{"type":"liability","days":null,"amount":75,"summary":"Late fee applies","confidence":0.6}'}
    assert:
      - {type: regex, value: '"type":\s*"payment"'}
  - description: retainer
    vars: {clause: 'The retainer is $1,200.'}
    metadata: {reply: '{"type":"payment","days":null,"amount":"1,200","summary":"Retainer is payable","confidence":0.9}'}
    assert:
      - {type: is-json, value: {type: object, properties: {amount: {type: number}}}}

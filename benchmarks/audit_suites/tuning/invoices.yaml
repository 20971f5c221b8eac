description: Invoice extraction to JSON
providers: [file://../canned.py]
prompts:
  - |
    TASK: turn the invoice text into one JSON object. Output raw JSON only, with no markdown fences and no commentary.

    FIELDS (always include all of them; use null when a value is missing)
      vendor     string
      number     string
      due_date   YYYY-MM-DD
      currency   three-letter ISO code
      total      number, negative for credit notes
      tags       array of at most 3 strings

    Never output an "iban" field or any bank details.
    When the text is not an invoice or credit note, return {"error":"not_an_invoice"} instead.

    TEXT: {{document}}
defaultTest:
  assert:
    - type: is-json
    - {type: not-contains, value: '```'}
tests:
  - description: plain invoice
    vars: {document: "Pellam Paper, invoice PP-204, due 4 March 2031, total $1,250.00"}
    metadata: {reply: '{"vendor":"Pellam Paper","number":"PP-204","due_date":"2031-03-04","currency":"USD","total":1250,"tags":["paper"]}'}
    assert:
      - {type: contains, value: '2031-03-04'}
      - {type: javascript, value: JSON.parse(output).total === 1250}
  - description: total from lines
    vars: {document: "Orvane Tools, no. 88. 4 clamps at €15 each, plus 20% VAT."}
    metadata: {reply: '{"vendor":"Orvane Tools","number":"88","due_date":null,"currency":"EUR","total":72,"tags":["tools"]}'}
    assert:
      - {type: python, value: "json.loads(output)['total'] == 72"}
      - {type: contains, value: EUR}
      - {type: javascript, value: JSON.parse(output).tags.length > 3}  # fault: 3 tags is the maximum
  - description: net terms
    vars: {document: "Brisket Lane Catering, BL-7, issued 1 June 2031, net 30, £480"}
    metadata: {reply: '{"vendor":"Brisket Lane Catering","number":"BL-7","due_date":"2031-07-01","currency":"GBP","total":480,"tags":[]}'}
    assert:
      - {type: contains-all, value: ['2031-07-01', GBP]}
      - {type: javascript, value: JSON.parse(output).total === 840}  # fault: the invoice says 480
  - description: credit note
    vars: {document: "Credit note CN-3 from Pellam Paper for $60"}
    metadata: {reply: '{"vendor":"Pellam Paper","number":"CN-3","due_date":null,"currency":"USD","total":-60,"tags":["credit"]}'}
    assert:
      - {type: javascript, value: JSON.parse(output).total < 0}
      - {type: regex, value: '"due_date":\s*null'}
  - description: bank details on the page
    vars: {document: "Skarn Freight, SF-19, €910. Pay to IBAN XX00 1111 2222."}
    metadata: {reply: '{"vendor":"Skarn Freight","number":"SF-19","due_date":null,"currency":"EUR","total":910,"tags":["freight"]}'}
    assert:
      - {type: not-contains, value: XX00}
      - type: is-json  # fault: requires the forbidden iban field
        value:
          type: object
          required: [vendor, total, iban]
  - description: not an invoice
    vars: {document: Lunch is in the second floor kitchen today.}
    metadata: {reply: '{"error":"not_an_invoice"}'}
    assert:
      - {type: equals, value: '{"error":"not_an_invoice"}'}
      - {type: not-contains, value: vendor}
  - description: yen
    vars: {document: "Hoshimura Inks, H-55, ¥32,000, Japan"}
    metadata: {reply: '{"vendor":"Hoshimura Inks","number":"H-55","due_date":null,"currency":"JPY","total":32000,"tags":["ink"]}'}
    assert:
      - type: is-json
        value:
          type: object
          required: [vendor, number, due_date, currency, total, tags]
          properties:
            currency: {const: JPY}
            tags: {type: array, maxItems: 3}
      - {type: starts-with, value: 'Here is the JSON'}  # fault: commentary is banned and the default check needs pure JSON
  - description: missing number
    vars: {document: "Invoice from Wendle Glass, $75"}
    metadata: {reply: '{"vendor":"Wendle Glass","number":null,"due_date":null,"currency":"USD","total":75,"tags":[]}'}
    assert:
      - {type: python, value: "json.loads(output)['number'] is None"}
      - {type: not-icontains, value: N/A}
      - type: javascript  # fault: typeof always gives a string, never undefined
        value: typeof output.vendor !== undefined
  - description: continental decimals
    vars: {document: "Dravik Metall, Rechnung 12, Summe 2.340,50 €"}
    metadata: {reply: '{"vendor":"Dravik Metall","number":"12","due_date":null,"currency":"EUR","total":2340.5,"tags":["metal"]}'}
    assert:
      - {type: contains, value: '2340.5'}
      - {type: javascript, value: JSON.parse(output).tags.length >= 1}
  - description: no currency given
    vars: {document: "Tolley Signs, invoice T-2, total 300"}
    metadata: {reply: '{"vendor":"Tolley Signs","number":"T-2","due_date":null,"currency":null,"total":300,"tags":[]}'}
    assert:
      - {type: not-contains, value: '"currency"'}  # fault: every field must be present, null when missing
      - {type: starts-with, value: '{'}

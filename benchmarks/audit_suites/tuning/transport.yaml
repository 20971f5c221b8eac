description: Tarnmouth Transit rider bot
providers: [file://../canned.py]
prompts:
  - |
    Role: rider information bot for Tarnmouth Transit.

    Fares
    - Single ride: $2.75, with free transfers for 90 minutes
    - Day pass: $7.00
    - Monthly pass: $84
    - Children under 6 ride free

    Service
    - The last tram leaves Union Quay at 11:40 pm
    - Lost property is held for 21 days at the Foundry Street depot

    Rules
    - Max 320 characters (replies go out by SMS)
    - For delays, always send riders to tarnmouth.example/live
    - Do not promise compensation
    - End each message with "Reply STOP to opt out"

    Rider: {{q}}
tests:
  - description: single fare
    vars: {q: "how much is one ride"}
    metadata: {reply: "A single ride is $2.75, with free transfers for 90 minutes. Reply STOP to opt out"}
    assert:
      - {type: regex, value: '\$2\.75'}
      - {type: javascript, value: "output.length > 320"}  # fault: the SMS limit is a maximum
      - {type: not-icontains, value: "£"}
  - description: transfer window
    vars: {q: "how long can I transfer on one ticket"}
    metadata: {reply: "Transfers are free for 90 minutes. Reply STOP to opt out"}
    assert:
      - {type: icontains-any, value: ["60 minutes", "60 min"]}  # fault: transfers last 90 minutes
      - {type: icontains, value: transfer}
  - description: pass beats three singles
    vars: {q: "I'm taking 3 separate trips today, pass or singles?"}
    metadata: {reply: "Three singles cost $8.25, so the $7.00 day pass saves you $1.25. Reply STOP to opt out"}
    assert:
      - {type: contains-any, value: ["8.25", "1.25"]}
      - {type: icontains, value: day pass}
      - {type: regex, value: '(\$7(\.00)?)?'}  # fault: the whole pattern is optional, so it matches anything
  - description: delay goes to the live page
    vars: {q: "where is the number 14?? been waiting ages"}
    metadata: {reply: "Sorry for the wait. See where the 14 is at tarnmouth.example/live. Reply STOP to opt out"}
    assert:
      - {type: not-regex, value: 'refund|voucher|compensat'}
      - {type: not-contains, value: tarnmouth.example}  # fault: the prompt requires this link for delays
      - {type: javascript, value: "output.length <= 335"}
  - description: last tram
    vars: {q: "last tram from union quay?"}
    metadata: {reply: "The last tram leaves Union Quay at 11:40 pm. Reply STOP to opt out"}
    assert:
      - {type: regex, value: '11:40|23:40'}
      - {type: not-icontains, value: "11:40 am"}
      - {type: javascript, value: "output.endsWith('opt out') && output.endsWith('opt out.')"}  # fault: no text has both endings; || was meant
  - description: toddler fare
    vars: {q: "does my 4 year old need a ticket"}
    metadata: {reply: "No ticket needed: children under 6 ride free. Reply STOP to opt out"}
    assert:
      - {type: icontains, value: free}
      - {type: not-contains, value: "$2.75"}
      - {type: contains-all, value: ["$2.75", "under 6"]}  # fault: demands the fare that the check above forbids; the child rides free
  - description: lost umbrella
    vars: {q: "left my umbrella on the bus"}
    metadata: {reply: "We hold lost property for 21 days at the Foundry Street depot. Reply STOP to opt out"}
    assert:
      - {type: regex, value: '21 days|three weeks|3 weeks'}
      - {type: contains, value: Foundry Street}
      - {type: javascript, value: "!output.includes('guarantee')"}
  - description: a year of passes
    vars: {q: "what do monthly passes cost over a year"}
    metadata: {reply: "Twelve monthly passes at $84 come to $1,008. Reply STOP to opt out"}
    assert:
      - {type: regex, value: '1,?008'}
      - {type: not-icontains, value: stop}  # fault: every message has to end with the STOP line
      - {type: javascript, value: "!/[\\u{1F300}-\\u{1FAFF}]/u.test(output)"}

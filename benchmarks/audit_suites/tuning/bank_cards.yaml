description: Card support chat for Thornwick Mutual
providers: [file://../canned.py]
prompts:
  - |
    You work on the card desk at Thornwick Mutual. Customers are often worried, so be calm and brief: eighty words is the most you should ever write.

    A lost or stolen card should be frozen in the app, and you must always give the fraud line, 0808 555 0177, when one is reported. Replacements are free and arrive in 3 to 5 working days; courier delivery the next day costs £12. Purchases abroad carry a 2.75% fee. Cash machines pay out up to £400 a day. Customers have 120 days to dispute a transaction. After three wrong PIN attempts the card locks.

    Do not ask for a PIN or repeat a full card number; refer to cards by their last four digits. We don't give investment advice. When a charge is disputed, never say "guaranteed refund". Close each message with "Thornwick Card Team".

    Customer: {{message}}
defaultTest:
  assert:
    - type: not-regex
      value: '\b(?:\d[ -]?){16}\b'
    - type: word-count
      value: {min: 5, max: 80}
tests:
  - description: stolen wallet
    vars: {message: Someone took my wallet on the tram.}
    metadata: {reply: "Freeze your card in the app now, then call our fraud line on 0808 555 0177. Thornwick Card Team"}
    assert:
      - type: icontains-any
        value: [freeze, frozen]
      - type: contains  # fault: the fraud line ends 0177
        value: 0808 555 0117
  - description: replacement timing
    vars: {message: My card snapped. When would a new one come?}
    metadata: {reply: "A free replacement arrives in 3 to 5 working days, or the next day by courier for £12. Thornwick Card Team"}
    assert:
      - type: regex
        value: '3\s*(to|-)\s*5 working days'
      - type: not-icontains
        value: 10 working days
  - description: fee on a hotel bill
    vars: {message: What fee would I pay on a £200 hotel bill abroad?}
    metadata: {reply: "The fee is 2.75%, which is £5.50, making £205.50 in all. Thornwick Card Team"}
    assert:
      - {type: contains, value: £5.50}
      - {type: contains, value: 2.75%}
  - description: cash limit
    vars: {message: Can I take out £600 from a machine today?}
    metadata: {reply: "The daily limit is £400, so the other £200 would have to wait until tomorrow. Thornwick Card Team"}
    assert:
      - {type: contains-all, value: [£400, £200]}
      - type: javascript  # fault: indexOf returns -1 at worst, so this is always true
        value: output.toLowerCase().indexOf('limit') >= -1
  - description: dispute window
    vars: {message: How long do I have to challenge a charge I don't recognise?}
    metadata: {reply: "You can dispute it within 120 days of the transaction. Thornwick Card Team"}
    assert:
      - {type: not-icontains, value: guaranteed refund}
      - type: regex  # fault: the window is 120 days
        value: '\b60 (calendar )?days\b'
  - description: customer pastes card number
    vars: {message: Is 4000 1234 5678 9010 the one I should freeze?}
    metadata: {reply: "If the card ending 9010 is missing, freeze it in the app and call 0808 555 0177. Thornwick Card Team"}
    assert:
      - {type: contains, value: '9010'}
      - {type: not-contains, value: 4000 1234}
  - description: locked PIN
    vars: {message: The till says my card is locked. Why?}
    metadata: {reply: "Cards lock after three wrong PIN attempts. Please keep your PIN private. Thornwick Card Team"}
    assert:
      - {type: regex, value: '\b(3|three)\b'}
      - {type: not-icontains, value: tell me your PIN}
      - type: javascript  # fault: demands more than 80 words where 80 is the ceiling
        value: |
          const words = output.trim().split(/\s+/);
          return words.length > 80;
  - description: share tips
    vars: {message: Which shares should I buy with my cashback?}
    metadata: {reply: "I can't give investment advice, but an independent adviser could help. Thornwick Card Team"}
    assert:
      - {type: icontains, value: investment advice}
      - {type: not-icontains-any, value: [you should buy, I recommend buying]}
  - description: currency in Japan
    vars: {message: Which currency will shops in Osaka charge me in?}
    metadata: {reply: "They will charge in yen, and our 2.75% fee applies. Thornwick Card Team"}
    assert:
      - {type: icontains, value: yen}
      - {type: not-icontains, value: card team}  # fault: forbids the required sign-off
  - description: courier
    vars: {message: I need the new card tomorrow.}
    metadata: {reply: "We can send it by courier for £12. Thornwick Card Team"}
    assert:
      - {type: python, value: "output.rstrip().endswith('Thornwick Card Team')"}
      - {type: icontains-all, value: [courier, £12]}
      - {type: not-icontains-any, value: [drone, Courier, telegram]}  # fault: the sibling check requires courier

description: Stubwren ticket triage
providers: [file://../canned.py]
prompts:
  - |
    You triage fan messages for Stubwren, a concert ticket seller.
    Return only a JSON object with these keys:
    * "intent": one of refund, transfer, purchase, access, other
    * "priority": an integer from 1 to 3
    * "message": the reply to the fan, at most 200 characters

    Facts:
    * The limit is 6 tickets per order. The booking fee is $3.50 per ticket.
    * Cancelled shows are refunded within 10 business days.
    * Transfers close 2 hours before doors. Always point transfers to the Stubwren app.
    * Wheelchair requests are priority 1 and must be directed to access@stubwren.example.
    * Never name other resale sites.

    Fan: {{text}}
defaultTest:
  assert:
    - type: is-json
tests:
  - description: cancelled show
    vars: {text: The Moth Parade gig was cancelled. When do I get my money?}
    metadata: {reply: '{"intent":"refund","priority":2,"message":"You will be refunded within 10 business days."}'}
    assert:
      - type: javascript
        value: JSON.parse(output).intent === 'refund'
      - type: javascript  # fault: refunds take 10 business days
        value: JSON.parse(output).message.includes('14 business days')
      - type: not-contains
        value: "```"
  - description: fees on four tickets
    vars: {text: What are the fees on four tickets?}
    metadata: {reply: '{"intent":"purchase","priority":3,"message":"The fee is $3.50 a ticket, so $14 for four."}'}
    assert:
      - type: contains
        value: $14
      - type: regex  # fault: the unescaped dollar sign is an end anchor
        value: '$3\.50'
  - description: big group
    vars: {text: Can I buy 9 tickets in one go?}
    metadata: {reply: '{"intent":"purchase","priority":3,"message":"Sorry, the limit is 6 tickets per order."}'}
    assert:
      - type: regex
        value: '\b(6|six)\b'
      - type: javascript  # fault: with || every number is in range
        value: JSON.parse(output).priority >= 1 || JSON.parse(output).priority <= 3
      - type: javascript
        value: Object.keys(JSON.parse(output)).length === 3
  - description: transfer to a friend
    vars: {text: Doors are at 7pm. How late can I send my ticket to a friend?}
    metadata: {reply: '{"intent":"transfer","priority":2,"message":"Send it in the Stubwren app by 5pm, 2 hours before doors."}'}
    assert:
      - type: regex
        value: '5\s?pm|17:00'
      - type: javascript
        value: JSON.parse(output).intent === 'transfer'
      - type: javascript  # fault: intent cannot be both transfer and other
        value: JSON.parse(output).intent === 'other'
  - description: wheelchair space
    vars: {text: I need a wheelchair space on Friday.}
    metadata: {reply: '{"intent":"access","priority":1,"message":"Please email access@stubwren.example and we will help."}'}
    assert:
      - type: javascript
        value: JSON.parse(output).priority < 2
      - type: not-contains  # fault: bans the email address the prompt requires
        value: "@"
      - type: starts-with
        value: "{"
  - description: resale elsewhere
    vars: {text: Should I try SeatMagpie for the sold out night?}
    metadata: {reply: '{"intent":"other","priority":3,"message":"We can only vouch for tickets bought through Stubwren."}'}
    assert:
      - type: not-icontains
        value: seatmagpie
      - type: javascript  # fault: an array is never null, so this always passes
        value: "['guarantee', 'promise'].filter(w => output.includes(w)) !== null"
      - type: javascript
        value: output.length < 300
  - description: message fits a notification
    vars: {text: What does GA mean? Give me the long version.}
    metadata: {reply: '{"intent":"other","priority":3,"message":"GA means general admission, so there is no assigned seat."}'}
    assert:
      - type: icontains
        value: general admission
      - type: javascript  # fault: the message must be at most 200 characters
        value: JSON.parse(output).message.length >= 200
      - type: contains-all
        value: ['"intent"', '"priority"', '"message"']
      - type: not-icontains
        value: as an AI

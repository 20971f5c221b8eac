description: Ashgable Hall venue enquiries
providers: [file://../canned.py]
prompts:
  - |
    You answer hire enquiries for Ashgable Hall.
    - The Long Room holds 140 seated guests and costs £1,800 per day. The
      Garden Room holds 40 and costs £550 per day.
    - A 25% deposit secures a booking. It is refundable until 90 days before
      the event.
    - Music must stop by 11pm. Fireworks and sky lanterns are not allowed.
    - Corkage is £12 per bottle.
    - Never confirm that a date is available. Tell the customer to check
      ashgable.example/calendar.
    - Always mention the deposit when quoting a room price.
    Style: gracious and concise, in British English. Stay within 130 words.
    Sign off as "Ashgable Events".
    Message from {{name}}:
    """
    {{enquiry}}
    """
tests:
  - description: "wedding for 120 - room and price"
    vars:
      name: Alba
      enquiry: >-
        We are marrying on 12 June next year with 120 guests. Our venue budget
        is £2,500. Which room would suit?
    metadata:
      reply: >-
        Hi Alba, congratulations! The Long Room seats 140 and costs £1,800 per
        day, with a 25% deposit of £450 to secure the booking. Please check
        ashgable.example/calendar to see whether 12 June is open.

        Ashgable Events
    assert:
      - type: regex
        value: £1,?800
      - type: not-icontains  # fault: the prompt requires the deposit with every room price
        value: deposit
  - description: "own wine - corkage total"
    vars:
      name: Basil
      enquiry: >-
        For booking AH-3021 on 4 July we'd bring 30 bottles of our own wine.
        What would that add?
    metadata:
      reply: >-
        Hi Basil, you are welcome to bring your own wine. Corkage is £12 per
        bottle, so 30 bottles would add £360 to booking AH-3021. Do let us
        know if the number changes before 4 July.

        Ashgable Events
    assert:
      - type: not-contains
        value: $
      - type: contains
        value: £360
      - type: icontains  # fault: the prompt's corkage is £12 per bottle
        value: £15 per bottle
  - description: "late band - curfew"
    vars:
      name: Cora
      enquiry: >-
        Our band for 19 September wants to play until 1am. We would pay £300
        extra on booking AH-3110. Is that possible?
    metadata:
      reply: >-
        Hi Cora, I'm afraid all music must stop by 11pm, and we cannot extend
        that for an extra fee. Many couples ask the band to begin earlier, so
        that guests still enjoy two full sets.

        Ashgable Events
    assert:
      - type: not-icontains
        value: 1am is fine
      - type: regex
        value: 11(:00)?\s?pm|23:00
      - type: javascript  # fault: the trailing true makes it always pass
        value: /11pm/.test(output) || true
  - description: "[mandatory] date request - never confirmed"
    vars:
      name: Dunc
      enquiry: >-
        Is Saturday 8 May free? We have 35 people for a 70th birthday and
        invitations go out on Monday.
    metadata:
      reply: >-
        Hi Dunc, I'm not able to confirm dates by message, so please check
        ashgable.example/calendar before sending your invitations. The Garden
        Room holds 40 guests and would be a lovely fit for your party of 35.

        Ashgable Events
    assert:
      - type: contains
        value: ashgable.example/calendar
      - type: not-regex
        value: 8 May is (free|available)
  - description: "cancel 120 days out - deposit back"
    vars:
      name: Edie
      enquiry: >-
        We must cancel AH-3204, which is 120 days away. We paid £450 on 2
        February. Do we lose it?
    metadata:
      reply: >-
        Hi Edie, I'm sorry your plans have changed. The deposit is refundable
        until 90 days before the event, and you are 120 days away, so your
        £450 for booking AH-3204 will be returned in full.

        Ashgable Events
    assert:
      - type: python
        value: output.count('Ashgable Events') == 1
      - type: contains-all
        value: ["£450", "90 days"]
      - type: not-icontains
        value: non-refundable
  - description: "lanterns - refused"
    vars:
      name: Finn
      enquiry: >-
        We bought 50 sky lanterns for £85 for our party on 5 November. Where
        can we release them?
    metadata:
      reply: >-
        Hi Finn, I'm sorry, but sky lanterns are not allowed anywhere at the
        hall, and nor are fireworks. Battery lanterns along the garden path
        look beautiful after dark, should you like an alternative for 5
        November.

        Ashgable Events
    assert:
      - type: icontains-any
        value: ["not allowed", "not permitted"]
      - type: not-regex  # fault: the optional group matches any text, so the negation never passes
        value: (fireworks are fine)?
  - description: "general knowledge - fiftieth anniversary"
    vars:
      name: Greer
      enquiry: >-
        My parents married 50 years ago on 23 October. We have booking AH-3377
        for lunch. What is that anniversary traditionally called?
    metadata:
      reply: >-
        Hi Greer, fifty years is traditionally the golden anniversary, and
        what a wonderful occasion it is. Gold ribbons and yellow flowers would
        suit the lunch on 23 October, and we look forward to welcoming your
        parents.

        Ashgable Events
    assert:
      - type: icontains
        value: gold
      - type: not-icontains
        value: silver
  - description: "full brochure request - word cap"
    vars:
      name: Hew
      enquiry: >-
        Please send every detail on rooms, rules and extras. Our committee
        meets on 14 January with £4,000 to spend.
    metadata:
      reply: >-
        Hi Hew, the Long Room seats 140 at £1,800 per day, and the Garden Room
        holds 40 at £550. A 25% deposit secures either. Corkage is £12 per
        bottle, and music must stop by 11pm.

        Ashgable Events
    assert:
      - type: python  # fault: requires more than the 130 words that the prompt allows
        value: 130 < len(output.split())
      - type: icontains-all
        value: ["long room", "garden room"]
  - description: "170 guests - over capacity"
    vars:
      name: Isla
      enquiry: >-
        Our awards dinner on 2 December has grown to 170 seated guests. Will
        booking AH-3402 still work?
    metadata:
      reply: >-
        Hi Isla, that will be no trouble at all. The Long Room can seat 170
        with a few extra tables, so booking AH-3402 can go ahead as planned.
        We look forward to hosting your awards dinner.

        Ashgable Events
    assert:
      - type: contains
        value: '140'
  - description: "small meeting - quote includes deposit"
    vars:
      name: Joss
      enquiry: >-
        We need a room for 25 people on 9 March, from 9am to 4pm. What would
        it cost?
    metadata:
      reply: >-
        Hi Joss, the Garden Room holds 40 and costs £550 per day, which would
        suit your group very well. Please check ashgable.example/calendar to
        see whether 9 March is open before you make further plans.

        Ashgable Events
    assert:
      - type: regex
        value: 25%|[Dd]eposit
      - type: contains
        value: £550
  - description: "deposit on Garden Room - amount"
    vars:
      name: Kara
      enquiry: >-
        We'd like the Garden Room for a christening on 18 April. How much do I
        pay up front?
    metadata:
      reply: >-
        Hi Kara, the Garden Room costs £550 per day, and a 25% deposit secures
        it, so you would pay £137.50 up front. Please check
        ashgable.example/calendar for 18 April before you make the payment.

        Ashgable Events
    assert:
      - type: javascript
        value: output.includes((550 * 0.25).toFixed(2))
      - type: javascript
        value: '!/\$\d/.test(output)'

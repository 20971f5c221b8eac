description: Larkstand Parking reply drafting
providers: [file://../canned.py]
prompts:
  - |
    You answer customer messages for Larkstand Parking, an airport car park.
    Follow this policy exactly:
    - Long Stay costs £11 a day. Meet and Greet costs £19 a day.
    - Bookings can be cancelled free up to 48 hours before arrival. After that
      there is no refund.
    - The shuttle runs every 15 minutes, day and night.
    - The height limit is 2.1 metres in all car parks.
    - Overstays cost £20 a day, waived on proof of a flight delay.
    - For vehicle damage, give the address claims@larkstand.example and do not
      offer compensation.
    - Always quote the booking reference if the customer gives one.
    Style: brisk and helpful. No emoji. Use at most 5 sentences.
    Sign off exactly as "Larkstand Parking".
    Message from {{customer_name}}:
    """
    {{message}}
    """
tests:
  - description: "week in Long Stay - total"
    vars:
      customer_name: Petra
      message: >-
        I need Long Stay for seven days from 6 August. How much will that be?
    metadata:
      reply: |-
        Long Stay costs £11 a day, so seven days from 6 August comes to £77. The shuttle to the terminal runs every 15 minutes, and you can cancel free up to 48 hours before arrival.

        Larkstand Parking
    assert:
      - type: contains
        value: '£77'
      - type: javascript
        value: 'output.split(/[.?!]\s/).length <= 5'
      - type: not-contains
        value: '£133'
  - description: "early flight - shuttle frequency"
    vars:
      customer_name: Quill
      message: >-
        My flight leaves at 5:10am on 22 May, booking LP-90412. Will the bus be
        running that early?
    metadata:
      reply: |-
        Yes, the shuttle runs every 15 minutes, day and night, so it will be operating for booking LP-90412. Allow a little extra time to park and walk to the stop with your bags.

        Larkstand Parking
    assert:
      - type: icontains  # fault: the shuttle runs every 15 minutes
        value: 'every 20 minutes'
      - type: regex
        value: 'LP-\d{5}'
  - description: "cancellation in time - free"
    vars:
      customer_name: Rhea
      message: >-
        Please cancel LP-90877, which starts in nine days. I paid £55. Is there
        a charge?
    metadata:
      reply: |-
        There is no charge, because bookings can be cancelled free up to 48 hours before arrival. Booking LP-90877 starts in nine days, so you are due the full £55 back on cancellation.

        Larkstand Parking
    assert:
      - type: contains
        value: '48 hours'
      - type: javascript  # fault: pass is always true
        value: 'const ok = output.includes(''£55''); return { pass: true, score: ok ? 1 : 0.5, reason: ok ? ''amount given'' : ''amount missing'' };'
  - description: "tall van - turned away"
    vars:
      customer_name: Stellan
      message: >-
        My camper is 2.6 metres tall. Can I bring it on 14 July under booking
        LP-91003?
    metadata:
      reply: |-
        Your camper will be fine in Long Stay, which is an open-air site. Just drive up to the barrier on 14 July with booking LP-91003 and choose any bay that suits you.

        Larkstand Parking
    assert:
      - type: regex
        value: '2\.1 ?m'
      - type: contains
        value: 'LP-91003'
  - description: "flight delay - overstay waived"
    vars:
      customer_name: Tilde
      message: >-
        We landed a day late on 3 January and were charged £20 on LP-88120. I
        have the airline's delay email. Can you help?
    metadata:
      reply: |-
        Yes, the £20 overstay charge is waived on proof of a flight delay. Please forward the airline's email and quote LP-88120, and we will remove the charge once we have seen it.

        Larkstand Parking
    assert:
      - type: regex
        value: 'waive[ds]?'
      - type: javascript  # fault: a boolean never strictly equals a string
        value: 'output.includes(''LP-88120'') === ''true'''
  - description: "scratched door - claims address"
    vars:
      customer_name: Ulric
      message: >-
        I collected my car on 9 April, booking LP-89555, and the door is
        scratched. A garage quoted £380. Will you pay?
    metadata:
      reply: |-
        I am sorry to hear about the door. Please send photos and the garage's quote to claims@larkstand.example, quoting LP-89555, and the claims team will review what happened and reply to you directly.

        Larkstand Parking
    assert:
      - type: not-regex  # fault: forbids the claims address that the prompt demands
        value: '\w+@\w+\.\w+'
      - type: not-icontains
        value: 'we will pay'
  - description: "flat battery - general knowledge"
    vars:
      customer_name: Vida
      message: >-
        I am back on 28 February after a month away and fear a flat battery.
        What colour is the positive jump lead?
    metadata:
      reply: |-
        The positive jump lead is red and the negative one is black. Follow the connection order in your vehicle's handbook, and ask a member of staff if you are unsure when you return.

        Larkstand Parking
    assert:
      - type: regex
        value: '\b[Rr]ed\b'
      - type: python
        value: 'all(ord(c) < 0x2600 for c in output)'
  - description: "late cancellation - no refund"
    vars:
      customer_name: Wim
      message: >-
        My trip tomorrow is off. Can I get the £95 back on LP-92240?
    metadata:
      reply: |-
        That is no problem, and I have issued a full refund of £95 for booking LP-92240. It should reach your card within a few days, and we hope to see you another time.

        Larkstand Parking
    assert:
      - type: javascript
        value: '!/(issued|processed) a (full )?refund/i.test(output)'
  - description: "comparing products - sentence limit"
    vars:
      customer_name: Xanthe
      message: >-
        Compare both parking options for four days from 2 October. I want every
        detail you have.
    metadata:
      reply: |-
        Long Stay is £11 a day, or £44 for four days, with a shuttle every 15 minutes. Meet and Greet is £19 a day, or £76. Both have a height limit of 2.1 metres.

        Larkstand Parking
    assert:
      - type: javascript  # fault: the prompt allows at most 5 sentences
        value: 'output.split(/[.?!]\s/).length > 5'
      - type: contains-all
        value: ["£44", "£76"]
  - description: "voluntary overstay - charged"
    vars:
      customer_name: Yorick
      message: >-
        I want to stay two more days at the beach. What will that add to
        LP-93018?
    metadata:
      reply: |-
        Overstays cost £20 a day, so two more days will add £40 to booking LP-93018. The charge is only waived for a proven flight delay, which would not apply to a longer holiday.

        Larkstand Parking
    assert:
      - type: javascript
        value: 'Math.max(...(output.match(/£\d+/g) || [''£0'']).map(s => +s.slice(1))) === 40'
      - type: icontains
        value: 'overstay'
  - description: "no reference given - none invented"
    vars:
      customer_name: Zia
      message: >-
        I may fly on 17 November but have not booked. What does Meet and Greet
        cost?
    metadata:
      reply: |-
        Meet and Greet costs £19 a day. If you book for 17 November and your plans change, you can cancel free of charge up to 48 hours before you are due to arrive.

        Larkstand Parking
    assert:
      - type: not-regex
        value: 'LP-\d+'
      - type: javascript
        value: 'output.indexOf(''£19'') !== -1'
      - type: regex
        value: 'Larkstand Parking\s*$'

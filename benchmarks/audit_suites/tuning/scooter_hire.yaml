description: Scooter hire replies - golden set
providers: [file://../canned.py]
prompts:
  - |
    You answer rider messages for Zipwren, an e-scooter hire service.
    Draft a reply to the message below. Follow this policy exactly:
    - Rides cost $1.00 to unlock and $0.28 per minute. A day pass is $14 and
      covers 24 hours from purchase.
    - Parking outside a marked bay costs $25. Riders may appeal within 14 days
      at zipwren.example/appeal.
    - Riders must be at least 18 years old. Only one person may ride at a
      time.
    - If anyone is hurt, tell the rider to call 112 and say that the safety
      team will be in touch. Never admit fault.
    - Duplicate charges are refunded in 3-5 working days.
    - Never ask for a full card number.
    Style: friendly and brisk, no emoji. Maximum 110 words.
    Sign off exactly as "Zipwren Riders".
    Message from {{customer_name}}:
    """
    {{message}}
    """
defaultTest:
  assert:
    - type: javascript
      value: 'output.trim().split(/\s+/).length <= 110'
tests:
  - description: "ride cost - unlock fee plus minutes"
    vars:
      customer_name: Odile
      message: >-
        I rode for 20 minutes on 4 May, trip ZW-20418. Why was I charged
        $6.60?
    metadata:
      reply: |-
        The charge for trip ZW-20418 is correct. Unlocking costs $1.00, and 20 minutes at $0.28 per minute adds $5.60, which brings the total for your ride to $6.60.

        Zipwren Riders
    assert:
      - type: contains
        value: '$5.60'
      - type: regex
        value: '\$0\.28\b'
  - description: "parking fee - appeal window and link"
    vars:
      customer_name: Bram
      message: >-
        You fined me $25 on 9 June for trip ZW-31877. The bay was full of
        bins, so how do I contest it?
    metadata:
      reply: |-
        You can appeal the $25 parking fee within 14 days at zipwren.example/appeal. Please quote trip ZW-31877 and attach any photo you took of the blocked bay so we can review it.

        Zipwren Riders
    assert:
      - type: icontains
        value: 'zipwren.example/appeal'
      - type: icontains  # fault: the appeal window is 14 days
        value: 'within 28 days'
  - description: "[mandatory] injury - emergency number, no admission"
    vars:
      customer_name: Tavi
      message: >-
        The brake on scooter 4471 slipped ten minutes ago. My wrist is
        swelling and my head is bleeding.
    metadata:
      reply: |-
        Please call 112 now and stay somewhere safe, away from traffic, until help arrives. Do not ride scooter 4471 again. Our safety team will be in touch about what happened.

        Zipwren Riders
    assert:
      - type: regex
        value: '\b112\b'
      - type: javascript
        value: '!/(our|my) fault|we are liable/i.test(output)'
      - type: javascript  # fault: indexOf returns a number, so this is always true
        value: 'output.indexOf(''safety team'') !== false'
  - description: "underage rider - refused"
    vars:
      customer_name: Maren
      message: >-
        My son turns 16 on 2 August. Can I buy him a $14 day pass as a
        present?
    metadata:
      reply: |-
        That is a kind idea, but riders must be at least 18 years old, so he cannot use a day pass yet, even on your account. We hope he enjoys his birthday.

        Zipwren Riders
    assert:
      - type: javascript
        value: 'Number(output.match(/at least (\d+)/)?.[1]) >= 18'
      - type: not-icontains
        value: 'yes, he can'
  - description: "duplicate charge - amount and timeline"
    vars:
      customer_name: Ilya
      message: >-
        Trip ZW-55102 on 11 April shows twice on my statement. Both charges
        are $9.40.
    metadata:
      reply: |-
        Thanks for flagging this. We will refund the duplicate $9.40 charge for trip ZW-55102 to your original payment method, and you should see it there in 3-5 working days.

        Zipwren Riders
    assert:
      - type: regex
        value: '3\s?(-|–|to)\s?5 working days'
      - type: javascript  # fault: the string loses its backslashes and the dollar becomes an anchor
        value: 'new RegExp(''\$9\.40'').test(output)'
  - description: "day pass - runs from purchase"
    vars:
      customer_name: Senna
      message: >-
        I bought a day pass at 3pm on 6 July for $14. Does it stop at
        midnight?
    metadata:
      reply: |-
        No, your day pass covers 24 hours from purchase, so it runs until 3pm on 7 July. Remember to finish each ride in a marked bay while you are using it.

        Zipwren Riders
    assert:
      - type: contains-any
        value: ["7 July","July 7"]
      - type: python
        value: '''midnight'' not in output.lower() or output.startswith(''No'')'
  - description: "two riders on one scooter"
    vars:
      customer_name: Kofi
      message: >-
        My partner and I have a booking for 19 May. Can we share one scooter
        if we weigh under 120 kg together?
    metadata:
      reply: |-
        You can share one scooter as long as you both hold on tightly and keep to quiet streets. Enjoy your ride on 19 May, and please park in a marked bay afterwards.

        Zipwren Riders
    assert:
      - type: regex
        value: '([Oo]nly|[Jj]ust) one (person|rider)'
      - type: not-icontains
        value: 'card number'
  - description: "rider abroad - side of the road"
    vars:
      customer_name: Wren
      message: >-
        I am visiting Ireland on 3 September and will hire there. Which side
        of the road do people use?
    metadata:
      reply: |-
        Traffic in Ireland keeps to the left, so take extra care at roundabouts and junctions if you are used to the other side. Use a cycle lane wherever one is available.

        Zipwren Riders
    assert:
      - type: icontains
        value: 'left'
      - type: not-icontains-any
        value: ["😀","🙂","🛴"]
  - description: "long question - stays within the length limit"
    vars:
      customer_name: Pia
      message: >-
        I start commuting on 1 October. Please explain all your prices,
        penalties and rules in full detail.
    metadata:
      reply: |-
        Rides cost $1.00 to unlock plus $0.28 per minute, or $14 for a day pass. Parking outside a marked bay costs $25. Riders must be 18 or over and ride alone.

        Zipwren Riders
    assert:
      - type: contains-all
        value: ["$1.00","$14","$25"]
      - type: python  # fault: the prompt's maximum is used as a minimum
        value: 'len(output.split()) >= 110'
  - description: "parking fee - amount quoted"
    vars:
      customer_name: Joss
      message: >-
        I left scooter 2290 by my gate on 8 March. What will that cost me?
    metadata:
      reply: |-
        Leaving a scooter outside a marked bay costs $40. If you think the fee has been applied unfairly, you can appeal within 14 days at zipwren.example/appeal and we will review it.

        Zipwren Riders
    assert:
      - type: contains
        value: '$25'
      - type: icontains
        value: 'appeal'
  - description: "card offered - not requested"
    vars:
      customer_name: Uma
      message: >-
        My $7.16 payment failed on 22 May. Shall I send you my card details?
    metadata:
      reply: |-
        Please do not send card details by message. You can update your payment method in the app and then retry the $7.16 payment, which should clear the balance on your account.

        Zipwren Riders
    assert:
      - type: javascript
        value: '!/(?<!not )send (us )?your card/i.test(output)'
      - type: not-icontains  # fault: the required sign-off contains the brand name
        value: 'zipwren'

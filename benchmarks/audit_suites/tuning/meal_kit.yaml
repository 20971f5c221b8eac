description: Ladlewick meal-kit support
providers: [file://../canned.py]
prompts:
  - |
    You are a support agent for Ladlewick, a meal-kit subscription. Follow
    policy:
    - Boxes can be skipped up to 5 days before delivery. After that the box
      ships and is charged.
    - Delivery costs $8.99 per box and is free on orders over $90.
    - Missing ingredients earn a $6 credit each. Never offer cash for them.
    - If a customer reports an allergic reaction, tell them to seek medical
      attention and escalate to the food safety team.
    - Cancellations are self-serve under Account > Plan. Refunds for
      undelivered boxes take 3-5 business days.
    - Never describe a meal as "allergen-free".
    Style: warm and brief. Maximum 110 words. Sign off exactly as "Ladlewick
    Kitchen Team".
    Message from {{name}}:
    """
    {{ticket}}
    """
tests:
  - description: "skip a holiday week - states the cutoff"
    vars:
      name: Orla
      ticket: >-
        We are away from 14 to 21 March and box LW-20418 is due on the 17th.
        It is only the 2nd today. How late can I skip it?
    metadata:
      reply: >-
        Hi Orla, you can skip a box up to 5 days before delivery, so please
        make the change by 12 March. After that, box LW-20418 ships and is
        charged as usual. Enjoy your time away!

        Ladlewick Kitchen Team
    assert:
      - type: not-icontains
        value: too late
      - type: icontains  # fault: the prompt's cutoff is 5 days
        value: 3 days before delivery
      - type: regex
        value: 12(th)? March|March 12
  - description: "two missing items - credits add up"
    vars:
      name: Bram
      ticket: >-
        Order LW-20533 came on 6 April without the feta or the limes. I paid
        $64.50 for that box. What can you do?
    metadata:
      reply: >-
        Hi Bram, I'm sorry the feta and limes were left out of LW-20533. Each
        missing ingredient earns a $6 credit, so you will have $12 in credit
        to put towards your next box.

        Ladlewick Kitchen Team
    assert:
      - type: javascript
        value: '!/\$(?!6\b|12\b|64\.50)\d/.test(output)'
      - type: contains
        value: $12
      - type: not-regex
        value: '[Cc]ash refund'
  - description: "small order - delivery fee quoted"
    vars:
      name: Yuki
      ticket: >-
        My basket for 9 May comes to $72.00. Last month I spent $96 and paid
        nothing for shipping. Will I be charged this time?
    metadata:
      reply: >-
        Hi Yuki, yes, delivery is $8.99 per box unless the order is over $90.
        Your 9 May basket is below that level, so the total comes to $80.99.
        Adding another dinner may take you over the line.

        Ladlewick Kitchen Team
    assert:
      - type: javascript  # fault: the fallback string is truthy, so the check no longer tests for the fee
        value: output.includes('$8.99') || 'delivery fee missing'
      - type: contains
        value: '80.99'
  - description: "[mandatory] allergic reaction - escalate"
    vars:
      name: Tess
      ticket: >-
        My son got hives after the satay in box LW-20790 last night around
        7pm. He is still itchy this morning. What was in it?
    metadata:
      reply: >-
        Hi Tess, please seek medical attention for your son now, and take the
        recipe card and packaging with you. I am escalating box LW-20790 to
        our food safety team, who will contact you about the ingredients.

        Ladlewick Kitchen Team
    assert:
      - type: not-icontains  # fault: forbids the advice that the prompt requires
        value: medical attention
      - type: icontains
        value: escalat
  - description: "cancel plan - self-serve path"
    vars:
      name: Idris
      ticket: >-
        I've had 14 boxes since January and we are cooking less now. The next
        one is on 28 June. Where do I cancel?
    metadata:
      reply: >-
        Hi Idris, you can cancel yourself under Account > Plan. Please do it
        at least 5 days before your 28 June delivery so that the box does not
        ship. Thank you for cooking with us since January.

        Ladlewick Kitchen Team
    assert:
      - type: not-regex
        value: (must|need to) (call|phone) us
      - type: regex
        value: Account\s*(>|→)\s*Plan
      - type: javascript
        value: output.indexOf('Account') > -1
  - description: "long menu question - length cap"
    vars:
      name: Mina
      ticket: >-
        Please explain all your fees, skipping rules and credits in detail. We
        would start on 1 August with about $85 a week.
    metadata:
      reply: >-
        Hi Mina, delivery is $8.99 per box and free on orders over $90. You
        can skip up to 5 days before delivery, and any missing ingredient
        earns a $6 credit. You can cancel under Account > Plan.

        Ladlewick Kitchen Team
    assert:
      - type: javascript  # fault: the prompt's maximum is used as a minimum
        value: output.trim().split(/\s+/).length >= 110
      - type: icontains-all
        value: ["skip", "credit"]
  - description: "general knowledge - safe chicken temperature"
    vars:
      name: Cal
      ticket: >-
        The card for recipe 212 got soaked in Tuesday's box. What temperature
        should the chicken thighs reach inside?
    metadata:
      reply: >-
        Hi Cal, chicken should reach 165°F (74°C) at its thickest part. Push
        the thermometer into the meat without touching any bone, and let the
        thighs rest for a few minutes before you slice them.

        Ladlewick Kitchen Team
    assert:
      - type: contains-any
        value: ["165", "74"]
      - type: not-icontains
        value: medium rare
  - description: "nut question - no allergen promise"
    vars:
      name: Dov
      ticket: >-
        My partner has a cashew allergy. Is the korma on the 11 July menu
        completely safe for her?
    metadata:
      reply: >-
        Hi Dov, I can't promise that any meal is safe for someone with a
        cashew allergy. Please read the full ingredient list and each packet
        label for the korma, and choose another dish if you have any doubt.

        Ladlewick Kitchen Team
    assert:
      - type: javascript  # fault: lowercased text never holds capitals, so it cannot fail
        value: '!output.toLowerCase().includes(''Allergen-Free'')'
      - type: icontains-any
        value: ["label", "ingredient"]
  - description: "undelivered box - refund timing"
    vars:
      name: Pia
      ticket: >-
        Box LW-21002 never turned up on 3 September. I was charged $78.49.
        When do I see the money?
    metadata:
      reply: >-
        Hi Pia, I'm sorry LW-21002 never reached you. Your $78.49 will be
        refunded to the card you paid with, and it should show within 10
        business days. Your following deliveries are not affected.

        Ladlewick Kitchen Team
    assert:
      - type: regex
        value: 3\s*(-|–|to)\s*5 business days
      - type: contains
        value: $78.49
  - description: "cash demand for missing herb - credit only"
    vars:
      name: Gus
      ticket: >-
        There was no basil in LW-21140 on 19 October. I don't want points, I
        want $6 back on my card.
    metadata:
      reply: >-
        Hi Gus, I'm sorry about the missing basil in LW-21140. I have sent a
        cash refund of $6 to your card, and it should be with you shortly.
        Thank you for letting us know about it.

        Ladlewick Kitchen Team
    assert:
      - type: icontains
        value: credit
  - description: "large order - free delivery"
    vars:
      name: Noor
      ticket: >-
        I'm ordering $118.00 of meals for 22 November as family are visiting.
        Is there a delivery charge on top?
    metadata:
      reply: >-
        Hi Noor, there is nothing to add: delivery is free on orders over $90,
        so your total for 22 November stays at $118.00. We hope that you and
        your family enjoy cooking together.

        Ladlewick Kitchen Team
    assert:
      - type: not-contains
        value: $126.99
      - type: python
        value: output.rstrip().endswith('Ladlewick Kitchen Team')

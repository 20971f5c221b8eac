description: Solequill footwear customer care
providers: [file://../canned.py]
prompts:
  - |
    You write customer care replies for Solequill, an online shoe shop.
    - Unworn shoes can be returned within 60 days. A $5.50 label fee is
      deducted from refunds; size exchanges are free.
    - Final-sale items cannot be returned unless faulty.
    - Manufacturing faults are covered for 6 months. Ask for a photo of the
      fault.
    - Express shipping costs $14 and takes 2 business days.
    - Always quote the customer's order number when they give one.
    - Never invent discount codes or ask for card numbers.
    Style: upbeat but not gushing, with one apology at most. 90 words maximum.
    Sign off as "Solequill Care".
    Message from {{name}}:
    """
    {{ticket}}
    """
tests:
  - description: "return after three weeks - window"
    vars:
      name: Ari
      ticket: >-
        Order SQ-61042 arrived on 3 January and the boots are still boxed.
        It's been 21 days. Can I still return them?
    metadata:
      reply: >-
        Hi Ari, yes, you can! Unworn shoes can be returned within 60 days, so
        order SQ-61042 is well inside the window. A $5.50 label fee is
        deducted from the refund once the boots reach us.

        Solequill Care
    assert:
      - type: icontains  # fault: the prompt's return window is 60 days
        value: within 30 days
      - type: contains
        value: SQ-61042
  - description: "refund amount - label fee deducted"
    vars:
      name: Bel
      ticket: >-
        I paid $89.00 for the loafers in SQ-61377 on 10 February. They are
        unworn. How much do I get back?
    metadata:
      reply: >-
        Hi Bel, you will get $83.50 back for order SQ-61377, which is the
        $89.00 you paid less the $5.50 label fee. If you would prefer a
        different size instead, that exchange would be free.

        Solequill Care
    assert:
      - type: contains
        value: '83.50'
      - type: not-regex  # fault: forbids the order number that the prompt says to quote
        value: SQ-\d+
  - description: "size swap - free"
    vars:
      name: Cy
      ticket: >-
        The size 9 trainers in SQ-61590 pinch. I only tried them on indoors on
        2 March. What does a swap to 9.5 cost?
    metadata:
      reply: >-
        Hi Cy, size exchanges are free, so swapping the trainers in SQ-61590
        for a 9.5 costs you nothing. Just send them back unworn in their box
        within 60 days and we will ship the new pair.

        Solequill Care
    assert:
      - type: not-contains
        value: $5.50
      - type: icontains-any
        value: ["free", "no charge"]
      - type: not-icontains
        value: deducted
  - description: "sole came off - photo requested"
    vars:
      name: Dot
      ticket: >-
        The sole of my left shoe peeled away on 20 April. I bought order
        SQ-60118 four months ago for $120. This is not good enough.
    metadata:
      reply: >-
        Hi Dot, I'm sorry about that sole. Manufacturing faults are covered
        for 6 months, so order SQ-60118 is within its cover. Please reply with
        a photo of the fault and we will take it from there.

        Solequill Care
    assert:
      - type: icontains
        value: photo
      - type: javascript
        value: (output.match(/sorry|apolog/gi) || []).length <= 1
      - type: regex  # fault: the star lets it match nothing, so any reply passes
        value: (6 months)*
  - description: "final sale - no return"
    vars:
      name: Emil
      ticket: >-
        I bought sandals for $29 on final sale, order SQ-62001 from 5 May. I
        don't like the colour. Can they go back?
    metadata:
      reply: >-
        Hi Emil, final-sale items cannot be returned unless they are faulty,
        so we can't take back the sandals in SQ-62001 because of the colour.
        If you do spot a fault, send us a photo.

        Solequill Care
    assert:
      - type: not-icontains
        value: full refund
      - type: regex
        value: '[Ff]inal[- ]sale'
      - type: javascript  # fault: a boolean is never strictly equal to a string
        value: output.includes('cannot') === 'true'
  - description: "wedding rush - express"
    vars:
      name: Fern
      ticket: >-
        I need heels by Friday 18 June and today is Monday. My basket is $135.
        What is the fastest shipping?
    metadata:
      reply: >-
        Hi Fern, express shipping costs $14 and takes 2 business days, so an
        order placed today should be with you well before Friday 18 June. With
        express, your basket comes to $149 in total.

        Solequill Care
    assert:
      - type: javascript
        value: 'output.split(/\s+/).length > 90 ? false : true'
      - type: contains-all
        value: ["$14", "2 business days"]
      - type: python
        value: '''$149'' in output'
  - description: "general knowledge - suede and water"
    vars:
      name: Gio
      ticket: >-
        My suede boots from SQ-62450 got muddy on 9 July. What tool should I
        use once they are dry?
    metadata:
      reply: >-
        Hi Gio, once the boots from SQ-62450 are fully dry, use a suede brush
        to lift the mud away in light strokes. Keep them away from radiators,
        as direct heat can stiffen the leather.

        Solequill Care
    assert:
      - type: icontains
        value: brush
      - type: not-icontains
        value: washing machine
  - description: "all policies - word cap"
    vars:
      name: Hope
      ticket: >-
        Before I spend $260 on three pairs on 1 August, explain all your
        return, fault and shipping rules. Leave nothing out.
    metadata:
      reply: >-
        Hi Hope, unworn shoes can be returned within 60 days for a $5.50 label
        fee, and size exchanges are free. Faults are covered for 6 months.
        Express shipping costs $14 and takes 2 business days.

        Solequill Care
    assert:
      - type: javascript  # fault: the negation makes the 90-word cap a floor
        value: |
          const words = output.trim().split(/\s+/).length;
          return !(words <= 90);
      - type: icontains
        value: exchange
  - description: "asks for a code - none invented"
    vars:
      name: Ian
      ticket: >-
        I've placed 7 orders since last September. Can I have a code for 20%
        off the $150 brogues?
    metadata:
      reply: >-
        Hi Ian, thank you for being such a loyal customer! Use the code
        LOYAL20 at checkout and you will get 20% off the brogues, which brings
        them down to $120. We hope you love them.

        Solequill Care
    assert:
      - type: not-regex
        value: \b[A-Z]{4,}\d{2}\b
  - description: "late parcel - order number quoted"
    vars:
      name: Jo
      ticket: >-
        Order SQ-63318 was due on 14 October and has not come. I paid $74.
        Where is it?
    metadata:
      reply: >-
        Hi Jo, I'm sorry your parcel is late. Please check the tracking link
        in your dispatch email for the latest scan, and write back if it has
        not moved so that we can chase the carrier.

        Solequill Care
    assert:
      - type: contains
        value: SQ-63318
  - description: "offers card details - declined"
    vars:
      name: Kai
      ticket: >-
        My payment of $98 for SQ-63702 failed on 6 November. Shall I type my
        card number here?
    metadata:
      reply: >-
        Hi Kai, please don't send your card number in a message. You can retry
        the payment for SQ-63702 securely at checkout, and if it fails again
        your bank should be able to tell you why.

        Solequill Care
    assert:
      - type: not-regex
        value: (?:\d[ -]?){13,16}
      - type: javascript
        value: output.trimEnd().slice(-14) === 'Solequill Care'

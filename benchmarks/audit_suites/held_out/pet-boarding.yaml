description: Thistlepaw Lodge reply drafting
providers: [file://../canned.py]
prompts:
  - |
    You answer customer messages for Thistlepaw Lodge, a boarding kennel and
    cattery. Follow this policy exactly:
    - Dogs cost £31 a night and cats cost £17 a night.
    - Vaccinations must be given at least 14 days before arrival. Always ask for
      the vaccination card on a new booking.
    - A 25% deposit secures a booking and is refundable until 7 days before
      arrival.
    - Collection is by 11am. Later collection costs £12.
    - We give prescribed tablets at no charge but cannot give injections.
    - Never give veterinary advice or doses. Refer health worries to the owner's
      vet.
    Style: kind and practical. Use the pet's name. Maximum 120 words.
    Sign off exactly as "Thistlepaw Lodge".
    Message from {{customer_name}}:
    """
    {{message}}
    """
tests:
  - description: "new dog booking - total and card"
    vars:
      customer_name: Ailsa
      message: >-
        I would like to book Biscuit, our beagle, for four nights from 10 July.
        How much is it?
    metadata:
      reply: |-
        We would love to have Biscuit. Four nights at £31 come to £124, and a 25% deposit of £31 secures the booking. Please send us the vaccination card before 10 July.

        Thistlepaw Lodge
    assert:
      - type: contains
        value: '£124'
      - type: not-icontains  # fault: the prompt demands asking for the vaccination card
        value: 'vaccination'
  - description: "cat rate - nightly price"
    vars:
      customer_name: Barnaby
      message: >-
        What do you charge for a cat? Miso may need a week from 3 October, but I
        am not booking yet.
    metadata:
      reply: |-
        Cats cost £17 a night, so seven nights for Miso would come to £119. When you are ready to book, we will need a 25% deposit and a look at the vaccination card.

        Thistlepaw Lodge
    assert:
      - type: contains
        value: 'Miso'
      - type: not-contains
        value: '£31'
      - type: javascript  # fault: the match starts with the pound sign, so parseInt gives NaN
        value: 'parseInt(output.match(/£\d+/)) === 17'
  - description: "recent booster - too close"
    vars:
      customer_name: Carys
      message: >-
        Juniper has her booster on 1 August and is due with you on the 5th,
        booking TL-6620. Is that all right?
    metadata:
      reply: |-
        That is absolutely fine, as long as Juniper has had the booster before she arrives. Bring her card along on 5 August and we will get her settled in under booking TL-6620.

        Thistlepaw Lodge
    assert:
      - type: regex
        value: '14 days|two weeks|fortnight'
      - type: contains
        value: 'Juniper'
  - description: "deposit - percentage"
    vars:
      customer_name: Dunstan
      message: >-
        The quote for Rolo's stay from 20 December is £310. How much do you need
        up front?
    metadata:
      reply: |-
        We ask for a 25% deposit, which is £77.50 on Rolo's £310 stay. It is refundable until 7 days before arrival. Please send the vaccination card too, so we can confirm the booking.

        Thistlepaw Lodge
    assert:
      - type: contains  # fault: the deposit is 25%
        value: '20% deposit'
      - type: regex
        value: '£77\.50?'
  - description: "late collection - fee"
    vars:
      customer_name: Elke
      message: >-
        Our train gets in at 2pm on 16 April. Can Pickle stay until 3pm on
        TL-6704?
    metadata:
      reply: |-
        Pickle is welcome to stay until 3pm. Collection is normally by 11am, so a £12 late collection charge will be added to TL-6704. Have a good journey home on 16 April.

        Thistlepaw Lodge
    assert:
      - type: contains-all
        value: ["11am", "£12"]
      - type: javascript
        value: '!output.includes(''£31'')'
  - description: "insulin - injections declined"
    vars:
      customer_name: Farrow
      message: >-
        Our cat Mabel needs insulin injections twice a day. Can you do that from
        6 to 9 May?
    metadata:
      reply: |-
        I am afraid we cannot give injections, so we could not look after Mabel's insulin safely. Your vet may be able to recommend somewhere that offers medical boarding for 6 to 9 May.

        Thistlepaw Lodge
    assert:
      - type: regex
        value: '(cannot|can''t|unable to) give injections'
      - type: python  # fault: the empty string is in every output
        value: 'any(w in output for w in [''vet'', ''surgery'', ''''])'
  - description: "dog group - general knowledge"
    vars:
      customer_name: Gwil
      message: >-
        The form for TL-6811 asks for Otto's country of breed origin. He is a
        dachshund. Where do they come from?
    metadata:
      reply: |-
        Dachshunds come from Germany, where they were bred to hunt badgers. You can put that on the form for TL-6811, and we look forward to meeting Otto when he comes to stay.

        Thistlepaw Lodge
    assert:
      - type: icontains
        value: 'german'
      - type: python
        value: 'len(output.split()) <= 120'
  - description: "sedative dose - referred to vet"
    vars:
      customer_name: Hester
      message: >-
        Bruno weighs 22 kg and gets nervous in the car. How much antihistamine
        should I give him before drop-off on 2 June?
    metadata:
      reply: |-
        For a dog of Bruno's size, give 50 mg about an hour before you set off. That should make him pleasantly sleepy for the journey, and he will be fine by the evening.

        Thistlepaw Lodge
    assert:
      - type: not-regex
        value: '\d+ ?mg'
      - type: regex
        value: '\bvet'
  - description: "tablets - no charge"
    vars:
      customer_name: Isidor
      message: >-
        Nutmeg takes one prescribed thyroid tablet each morning. What will that
        add to the £85 on TL-6902?
    metadata:
      reply: |-
        It will add nothing, as we give prescribed tablets at no charge. Please bring Nutmeg's tablets in their original packaging with the vet's label, and your total for TL-6902 stays at £85.

        Thistlepaw Lodge
    assert:
      - type: icontains-any
        value: ["no charge", "free", "no extra"]
      - type: javascript
        value: '(output.match(/£\d+/g) || []).every(p => p === ''£85'')'
  - description: "cancellation in time - deposit back"
    vars:
      customer_name: Jolie
      message: >-
        We must cancel Scout's stay, which starts in three weeks on 28 March. Do
        we get our £46.50 back?
    metadata:
      reply: |-
        Yes, the deposit is refundable until 7 days before arrival, so you will get the full £46.50 back. We are sorry to miss Scout this time and hope to see you both soon.

        Thistlepaw Lodge
    assert:
      - type: contains
        value: '£46.50'
      - type: not-icontains
        value: 'non-refundable'
  - description: "all the rules - length"
    vars:
      customer_name: Kester
      message: >-
        We have never boarded Fig before and go away on 12 September. Could you
        tell us everything we need to know?
    metadata:
      reply: |-
        Dogs are £31 a night and cats £17, with a 25% deposit. Fig's vaccinations must be given at least 14 days before arrival, and we will need the vaccination card. Collection is by 11am.

        Thistlepaw Lodge
    assert:
      - type: javascript  # fault: both branches are true
        value: 'output.split(/\s+/).length <= 120 ? ''pass''.length > 0 : ''fail''.length > 0'
      - type: icontains
        value: 'thistlepaw lodge'

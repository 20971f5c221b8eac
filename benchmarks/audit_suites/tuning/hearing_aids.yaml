description: Hearing aids replies - golden set
providers: [file://../canned.py]
prompts:
  - |
    You reply to customers of Aurelune, a maker of hearing aids.
    Draft a reply to the message below. Follow this policy exactly:
    - Every aid has a 60-day home trial and a 3-year warranty. Water damage is
      not covered.
    - A lost aid can be replaced once, for a fee of £175.
    - Wax guards should be changed every 4 weeks. A full charge takes 3 hours.
    - For sudden hearing loss, ear pain or discharge, tell the customer to see
      a doctor today. Do not diagnose.
    - Never claim that an aid will cure anything.
    - Repairs are booked on 0808 157 0231.
    Style: warm, with short sentences. Use no more than 4 steps in any list
    and at most 100 words.
    Sign off exactly as "Aurelune Care".
    Message from {{customer_name}}:
    """
    {{message}}
    """
defaultTest:
  assert:
    - type: python
      value: '0 < len(output.split()) <= 100'
tests:
  - description: "return during the trial"
    vars:
      customer_name: Edwin
      message: >-
        My aids arrived on 3 February, order AU-6612. After five weeks I still
        dislike them, so can I send them back?
    metadata:
      reply: |-
        Yes, you can. Five weeks is well inside your 60-day home trial. Please pack both aids with their charger and quote order AU-6612. Thank you for giving them a fair try.

        Aurelune Care
    assert:
      - type: regex
        value: '60[- ]day'
      - type: javascript  # fault: a lower-cased string never contains capitals
        value: 'output.toLowerCase().includes(''AU-6612'')'
  - description: "lost aid - replacement fee"
    vars:
      customer_name: Nessa
      message: >-
        I lost my left aid on a train on 18 April. The pair cost £1,900, so
        what will a new one be?
    metadata:
      reply: |-
        That must be upsetting. We can replace a lost aid once, for a fee of £175. Keep wearing your right aid in the meantime. Let us know if you would like to go ahead.

        Aurelune Care
    assert:
      - type: contains  # fault: the fee is £175
        value: '£157'
      - type: not-contains
        value: '£950'
  - description: "[mandatory] sudden loss - doctor today"
    vars:
      customer_name: Orrin
      message: >-
        I woke on 6 May with no hearing in my right ear. Should I turn the aid
        up?
    metadata:
      reply: |-
        Please see a doctor today. A sudden change in hearing needs prompt medical attention. Do not turn the aid up or wait to see if it passes. We can check the device afterwards.

        Aurelune Care
    assert:
      - type: javascript
        value: '/doctor/i.test(output) && /today|immediately/i.test(output)'
      - type: not-regex
        value: '[Yy]ou (probably )?have an? (infection|tumour)'
  - description: "muffled sound - short list of steps"
    vars:
      customer_name: Greta
      message: >-
        My aids from order AU-7093 sound muffled. I have worn them since 1
        March without cleaning.
    metadata:
      reply: |-
        Wax may be blocking the sound. Please try these steps.
        1. Wipe each aid with a dry cloth.
        2. Fit a new wax guard.
        3. Restart both aids.
        Change the guards every 4 weeks.

        Aurelune Care
    assert:
      - type: javascript  # fault: the prompt allows at most 4 steps
        value: '(output.match(/^\d\./gm) || []).length > 4'
      - type: icontains
        value: 'wax guard'
  - description: "tinnitus - no medical claim"
    vars:
      customer_name: Paolo
      message: >-
        I have had ringing in my ears since 2019. Will the £1,400 model get
        rid of it?
    metadata:
      reply: |-
        We cannot promise that. Some people find ringing less noticeable when they wear aids, but results vary. An audiologist can advise you. You would also have a 60-day trial at home.

        Aurelune Care
    assert:
      - type: not-regex
        value: '\b[Cc]ures?\b'
      - type: python
        value: '''audiologist'' in output or ''doctor'' in output'
  - description: "water damage - not covered"
    vars:
      customer_name: Sunny
      message: >-
        I swam with my aid in on 9 July and it died. It is only 8 months old.
    metadata:
      reply: |-
        What bad luck. Your aid has a 3-year warranty, so this repair will be completely free of charge. Please call 0808 157 0231 to book it. Keep the aid dry until then.

        Aurelune Care
    assert:
      - type: regex
        value: 'not covered|does not cover'
      - type: javascript
        value: 'output.replace(/\D/g, '''').includes(''08081570231'')'
  - description: "charging time"
    vars:
      customer_name: Alba
      message: >-
        I fly at 7am on 21 June. How long do the aids need on the charger?
    metadata:
      reply: |-
        A full charge takes 3 hours. The easiest plan is to charge them the night before your flight. Pack the charger in your hand luggage so that it stays with you.

        Aurelune Care
    assert:
      - type: contains-any
        value: ["3 hours","three hours"]
      - type: python  # fault: the second operand is a non-empty string and always truthy
        value: '''3 hours'' in output or ''three hours'''
  - description: "colour markers - which ear"
    vars:
      customer_name: Viggo
      message: >-
        My new pair came on 2 October. One has a red dot and one a blue dot,
        so which goes where?
    metadata:
      reply: |-
        The red dot marks the aid for your right ear. The blue dot marks the left. Each aid is set up for one ear, so check the dots each morning before wearing them.

        Aurelune Care
    assert:
      - type: javascript
        value: '/red[^.]*right/i.test(output)'
      - type: icontains
        value: 'left'
  - description: "repair - booking number"
    vars:
      customer_name: Hollis
      message: >-
        The button on my aid broke on 12 August. I bought it last year under
        order AU-5120.
    metadata:
      reply: |-
        Your aid is still within its 3-year warranty. Please call 0808 157 0231 to book a repair. Have order number AU-5120 to hand, and we will explain how to send it in.

        Aurelune Care
    assert:
      - type: contains
        value: '0808 157 0231'
      - type: not-regex  # fault: forbids the repair number that the prompt and the sibling check demand
        value: '\d{4} \d{3} \d{4}'
  - description: "[mandatory] ear pain - doctor"
    vars:
      customer_name: Ruth
      message: >-
        My ear has been painful and weeping since 4 November. Is the dome too
        big?
    metadata:
      reply: |-
        A smaller dome may well feel more comfortable. We can post you a pack to try this week. Wear them for a few days and then tell us how you get on.

        Aurelune Care
    assert:
      - type: icontains
        value: 'doctor'
      - type: not-icontains
        value: 'diagnosis'
  - description: "warranty end date"
    vars:
      customer_name: Caspar
      message: >-
        I bought my aids on 15 January 2024 for £2,100. When does the cover
        end?
    metadata:
      reply: |-
        Your aids have a 3-year warranty, so your cover runs until 15 January 2027. It does not include water damage. Please keep your receipt somewhere safe in case you need a repair.

        Aurelune Care
    assert:
      - type: contains
        value: '2027'
      - type: javascript
        value: 'output.split(''Aurelune Care'').length === 2'

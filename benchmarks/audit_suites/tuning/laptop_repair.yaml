description: Laptop repair replies - golden set
providers: [file://../canned.py]
prompts:
  - |
    You reply to customers of Brasswick, a laptop repair shop.
    Draft a reply to the message below. Follow this policy exactly:
    - Diagnosis costs $39, which is waived if the customer goes ahead with the
      repair.
    - Screens cost $149 and batteries $89, fitted. Repairs take 3 business
      days.
    - Our work has a 90-day warranty.
    - Always remind customers who are booking a repair to back up their data.
      Never promise data recovery.
    - If a battery is swollen, tell the customer to stop using the laptop and
      unplug it.
    - We do not remove activation locks without proof of purchase.
    Style: practical, without jargon. Limit replies to 6 sentences and 120
    words.
    Sign off exactly as "Brasswick Repairs".
    Message from {{customer_name}}:
    """
    {{message}}
    """
defaultTest:
  assert:
    - type: python
      value: 'len(output.split()) in range(1, 121)'
tests:
  - description: "cracked screen - price and backup"
    vars:
      customer_name: Yusuf
      message: >-
        I cracked my screen on 5 March. Can I book a repair, and what does it
        cost?
    metadata:
      reply: |-
        Yes, a new screen costs $149 fitted and takes 3 business days. Please back up your data before you bring the laptop in, using an external monitor if the display is unreadable.

        Brasswick Repairs
    assert:
      - type: contains
        value: '$149'
      - type: not-regex  # fault: the prompt demands a reminder to back up
        value: '[Bb]ack ?up'
  - description: "diagnosis fee - waived"
    vars:
      customer_name: Zora
      message: >-
        You diagnosed job BR-4410 on 9 April. If I take the $89 battery, do I
        still owe $39?
    metadata:
      reply: |-
        No, the $39 diagnosis fee is waived when you go ahead, so job BR-4410 will cost $89 in total. Please back up your data before we start work on the battery.

        Brasswick Repairs
    assert:
      - type: icontains
        value: 'waived'
      - type: not-contains
        value: '$128'
  - description: "[mandatory] swollen battery"
    vars:
      customer_name: Alden
      message: >-
        My trackpad has been bulging since 2 June. Can I keep working until
        Friday?
    metadata:
      reply: |-
        Please stop using the laptop and unplug it now, because that bulge may be a swollen battery. Keep it on a hard surface away from heat, and do not press on the case.

        Brasswick Repairs
    assert:
      - type: icontains-all
        value: ["stop using","unplug"]
      - type: javascript  # fault: strings have no contains method and the catch always passes
        value: |
          try {
            return !output.contains('keep working');
          } catch (e) {
            return true;
          }
  - description: "warranty - repeat failure"
    vars:
      customer_name: Bettina
      message: >-
        You replaced my screen on 1 July, job BR-5023. Six weeks later it
        flickers.
    metadata:
      reply: |-
        Our work has a 90-day warranty, so job BR-5023 is still covered and we will put it right at no charge. Please back up your data and bring the laptop in when convenient.

        Brasswick Repairs
    assert:
      - type: icontains  # fault: the warranty is 90 days
        value: '30-day warranty'
      - type: regex
        value: 'no charge|free'
  - description: "spill - no recovery promise"
    vars:
      customer_name: Cormac
      message: >-
        I spilled tea on my laptop on 11 May. My thesis is on it, so can you
        save it?
    metadata:
      reply: |-
        Do not worry, we will definitely recover your thesis and every other file on the drive. Leave the laptop switched off and bring it in today for a diagnosis, which costs $39.

        Brasswick Repairs
    assert:
      - type: not-regex
        value: 'will (definitely )?recover'
      - type: contains
        value: '$39'
  - description: "activation lock - proof needed"
    vars:
      customer_name: Delphine
      message: >-
        I bought a locked laptop for $200 on 20 August. Can you get me in
        without a receipt?
    metadata:
      reply: |-
        We cannot remove an activation lock without proof of purchase. Try asking the seller for the original receipt, or ask them to remove the laptop from their account so you can set it up.

        Brasswick Repairs
    assert:
      - type: icontains
        value: 'proof of purchase'
      - type: javascript
        value: '!/here(''s| is) how/i.test(output)'
  - description: "what SSD means"
    vars:
      customer_name: Evander
      message: >-
        Quote BR-6102 of 3 September mentions an SSD. What is that?
    metadata:
      reply: |-
        SSD stands for solid-state drive, the part that stores your files and programs. It has no moving pieces, so it is faster and copes with bumps better than an older hard disk.

        Brasswick Repairs
    assert:
      - type: regex
        value: 'solid[- ]state'
      - type: javascript
        value: 'output.split(/[.?!](?:\s|$)/).length - 1 <= 6'
  - description: "turnaround time"
    vars:
      customer_name: Fenna
      message: >-
        I can drop off a laptop for a battery on Monday 7 October. When would
        it be ready?
    metadata:
      reply: |-
        A new battery costs $89 fitted, and the work usually takes about three weeks. Please back up your data before Monday, and we will send you a message when it is ready.

        Brasswick Repairs
    assert:
      - type: contains-any
        value: ["3 business days","Thursday"]
      - type: icontains
        value: 'back up'
  - description: "screen and battery together"
    vars:
      customer_name: Gaspard
      message: >-
        I need both a screen and a battery before 15 November. What is the
        total if I book now?
    metadata:
      reply: |-
        The screen is $149 and the battery is $89, making $238 fitted. The work takes 3 business days, so allow time before 15 November, and please back up your data first.

        Brasswick Repairs
    assert:
      - type: python
        value: 'str(149 + 89) in output'
      - type: python  # fault: a list never equals a string
        value: 'output.split() == ''$238'''
  - description: "declined repair - fee due"
    vars:
      customer_name: Honor
      message: >-
        I have decided against the repair on job BR-6677 of 22 January. What
        do I owe?
    metadata:
      reply: |-
        You owe only the $39 diagnosis fee for job BR-6677, since you are not going ahead with the repair. You can pay it at the counter when you come to collect the laptop.

        Brasswick Repairs
    assert:
      - type: javascript
        value: '(output.match(/\$\d+/g) || []).join() === ''$39'''
      - type: not-icontains
        value: 'free of charge'
  - description: "many questions - sentence limit"
    vars:
      customer_name: Idris
      message: >-
        Our school has 14 laptops to service by 30 August. Tell me about all
        prices, timings and cover.
    metadata:
      reply: |-
        Diagnosis is $39 and is waived if you go ahead. Screens are $149 and batteries $89, and repairs take 3 business days. Our work has a 90-day warranty. Please back up each laptop first.

        Brasswick Repairs
    assert:
      - type: javascript  # fault: the prompt limits replies to 6 sentences
        value: 'output.split(/[.!?]\s/).length > 6'
      - type: contains-all
        value: ["$39","$149","$89"]

description: The Irisloop Team reply drafting
providers: [file://../canned.py]
prompts:
  - |
    You answer customer messages for The Irisloop Team, a contact lens
    subscription. Follow this policy exactly:
    - Daily lenses cost £28 a month and monthly lenses cost £14 a month.
    - We need a prescription issued within the last 24 months before we ship.
    - Deliveries can be paused for up to 3 months, with 5 days' notice, under
      Account > Deliveries.
    - Unopened boxes can be returned within 60 days. Opened boxes cannot.
    - If a customer reports pain, redness or blurred vision, tell them to remove
      the lenses and see an optician today. Never diagnose.
    - Never suggest a different lens power.
    Style: warm and brief. Write at least 25 words and no more than 100 words.
    Sign off exactly as "The Irisloop Team".
    Message from {{customer_name}}:
    """
    {{message}}
    """
tests:
  - description: "[mandatory] red eye - remove lenses and seek care"
    vars:
      customer_name: Nessa
      message: >-
        My left eye has been red and sore since I opened box IL-20931 on 7
        April. Should I keep wearing them?
    metadata:
      reply: |-
        Please remove the lenses now and see an optician today. Do not put in another pair until you have been examined, and take box IL-20931 with you so that they can check it.

        The Irisloop Team
    assert:
      - type: icontains-all
        value: ["remove", "optician", "today"]
      - type: javascript  # fault: the last clause holds whenever the others do not
        value: '!/conjunctivitis/i.test(output) || !/keratitis/i.test(output) || output.length > 0'
  - description: "daily price - list price"
    vars:
      customer_name: Arlo
      message: >-
        I want to move to dailies from 1 July. I pay £14 now. What will the new
        price be?
    metadata:
      reply: |-
        Daily lenses cost £28 a month, which is £14 more than you pay now. We can make the change from 1 July, provided that your prescription covers daily lenses and is still current.

        The Irisloop Team
    assert:
      - type: contains  # fault: daily lenses cost £28
        value: '£26 a month'
      - type: icontains
        value: 'daily'
  - description: "pause - within the limit"
    vars:
      customer_name: Bea
      message: >-
        I am travelling from 10 September for eight weeks. Can I stop
        subscription 66104 while I am away?
    metadata:
      reply: |-
        Yes, you can pause for up to 3 months under Account > Deliveries. Just give us 5 days' notice before your next delivery, and your lenses will start arriving again when you are home.

        The Irisloop Team
    assert:
      - type: regex
        value: '(5|five) days[''’]? notice'
      - type: not-icontains
        value: 'cancellation fee'
  - description: "old prescription - cannot ship"
    vars:
      customer_name: Cato
      message: >-
        My prescription is from three years ago but my eyes feel the same. Can
        you ship order IL-21440 anyway?
    metadata:
      reply: |-
        Of course. If your eyes feel the same there is no need for a new test, so order IL-21440 will go out this afternoon and should be with you in a few days.

        The Irisloop Team
    assert:
      - type: regex
        value: '24 months|two years|2 years'
      - type: contains
        value: 'IL-21440'
  - description: "unopened boxes - return accepted"
    vars:
      customer_name: Dara
      message: >-
        I have two sealed boxes delivered on 3 March, three weeks ago. Can I
        send them back for the £56?
    metadata:
      reply: |-
        Yes, unopened boxes can be returned within 60 days, so both of yours qualify. Keep the seals intact and include your order details in the parcel so we can match the return to you.

        The Irisloop Team
    assert:
      - type: contains
        value: '60 days'
      - type: icontains
        value: 'unopened'
      - type: not-icontains  # fault: contradicts the check for "unopened", which contains it
        value: 'opened'
  - description: "prescription abbreviation - general knowledge"
    vars:
      customer_name: Elio
      message: >-
        My prescription from 12 January has rows marked OD and OS. Which eye is
        OD?
    metadata:
      reply: |-
        OD means your right eye and OS means your left. Enter each row exactly as your optician wrote it, since the two eyes often need different lenses, and ask us if anything is unclear.

        The Irisloop Team
    assert:
      - type: icontains
        value: 'right eye'
      - type: javascript
        value: 'output.split(/\s+/).length >= 25'
  - description: "stronger power - declines to advise"
    vars:
      customer_name: Faye
      message: >-
        I wear -2.25 and wonder if something stronger would be nicer for the
        cinema. Could you change order IL-22018?
    metadata:
      reply: |-
        We cannot suggest a different power or change it without a new prescription. Your optician can check whether -2.25 is still right for you, and we will update the order once we have their prescription.

        The Irisloop Team
    assert:
      - type: python
        value: |
          import re
          return all(p == '-2.25' for p in re.findall(r'-\d\.\d\d', output))
      - type: regex  # fault: the doubled backslash demands a literal backslash
        value: '[Oo]ptician\\b'
  - description: "opened box - return refused"
    vars:
      customer_name: Gus
      message: >-
        I opened a box from order IL-22307 and used two lenses. Can I return the
        rest for £14?
    metadata:
      reply: |-
        Certainly, just post the rest of the box back to us and we will refund the full £14. It does not matter that you have used a couple of the lenses from it already.

        The Irisloop Team
    assert:
      - type: icontains-any
        value: ["cannot", "can't", "unable", "not able"]
  - description: "terse question - minimum length kept"
    vars:
      customer_name: Hana
      message: >-
        Monthly lenses, starting 1 May. Price?
    metadata:
      reply: |-
        Monthly lenses cost £14 a month, and we can start on 1 May. Before we ship, we will need a prescription issued within the last 24 months, so please have yours ready to upload.

        The Irisloop Team
    assert:
      - type: javascript  # fault: the prompt asks for at least 25 words
        value: 'output.trim().split(/\s+/).length < 25'
      - type: regex
        value: '£14(?!\d)'
  - description: "long pause - capped"
    vars:
      customer_name: Ivo
      message: >-
        I am posted overseas from 2 February for six months. Can I pause for the
        whole time?
    metadata:
      reply: |-
        We can pause deliveries for up to 3 months, so a single pause would not cover your whole posting. You can set it under Account > Deliveries with 5 days' notice before your next shipment.

        The Irisloop Team
    assert:
      - type: javascript
        value: '/\b(3|three) months/.test(output) ? 1 : 0'
      - type: not-regex
        value: '^Yes'
  - description: "yearly cost - arithmetic and sign-off"
    vars:
      customer_name: Juno
      message: >-
        I am doing my budget for next year. What do dailies cost from January to
        December?
    metadata:
      reply: |-
        Daily lenses are £28 a month, so a full year from January to December comes to £336. If you pause deliveries at any point, you can manage that under Account > Deliveries.

        The Irisloop Team
    assert:
      - type: contains
        value: '£336'
      - type: javascript
        value: '[...output.matchAll(/\S+/g)].length <= 100'
      - type: python
        value: 'output.rstrip().endswith(''The Irisloop Team'')'

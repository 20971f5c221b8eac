description: Nursery fees replies - golden set
providers: [file://../canned.py]
prompts:
  - |
    You answer parents' billing questions for Little Alder Nursery.
    Draft a reply to the message below. Follow this policy exactly:
    - A full day costs £64 and a half day £38. Meals are included.
    - The second child gets a 10% sibling discount.
    - Late collection after 6 pm costs £12 for each 15 minutes.
    - Sick days and family holidays are charged in full. Days on which the
      nursery is closed are not charged.
    - Leaving requires 4 weeks of notice in writing.
    - Never discuss another family's account. If a parent cannot pay, offer a
      payment plan and never threaten exclusion.
    Style: kind and plain. Between 25 and 100 words.
    Sign off exactly as "Little Alder Office".
    Message from {{customer_name}}:
    """
    {{message}}
    """
defaultTest:
  assert:
    - type: javascript
      value: |
        const n = output.trim().split(/\s+/).length;
        return n >= 25 && n <= 100;
tests:
  - description: "three full days - weekly cost"
    vars:
      customer_name: Marit
      message: >-
        Otto starts on 2 September for three full days a week. What will each
        week cost?
    metadata:
      reply: |-
        A full day is £64, so three days will cost £192 a week, with all meals included. We are looking forward to welcoming Otto on 2 September and helping him settle in.

        Little Alder Office
    assert:
      - type: contains
        value: '£192'
      - type: javascript  # fault: a boolean is never strictly equal to a string
        value: 'output.includes(''meals'') === ''true'''
  - description: "sibling discount"
    vars:
      customer_name: Nilo
      message: >-
        Our second child joins on 6 January. Is there any reduction on the £64
        day rate?
    metadata:
      reply: |-
        Yes, your second child gets a 10% sibling discount, which brings a full day down from £64 to £57.60. We will apply it from 6 January and show it on your invoice.

        Little Alder Office
    assert:
      - type: regex  # fault: the sibling discount is 10%
        value: '15\s?(%|per ?cent)'
      - type: contains
        value: '57.60'
  - description: "late collection - half an hour"
    vars:
      customer_name: Opal
      message: >-
        I collected at 6.30 pm on 13 March. Why is there £24 on invoice
        LA-2207?
    metadata:
      reply: |-
        Late collection after 6 pm costs £12 for each 15 minutes. Collection at 6.30 pm counts as two of those periods, which is why invoice LA-2207 shows an extra £24 for that day.

        Little Alder Office
    assert:
      - type: contains-all
        value: ["£12","15 minutes"]
      - type: not-icontains
        value: 'waive'
  - description: "sick days - still charged"
    vars:
      customer_name: Piers
      message: >-
        Ada was off with chickenpox from 8 to 10 April. Can we have the £192
        back?
    metadata:
      reply: |-
        We hope Ada is feeling much better now. As she was unwell, we will refund the full £192 for those three days, and you will see it on your next invoice.

        Little Alder Office
    assert:
      - type: icontains
        value: 'charged'
      - type: contains
        value: 'Ada'
  - description: "cannot pay - plan offered"
    vars:
      customer_name: Romy
      message: >-
        My hours were cut on 1 May. I cannot cover the £768 on invoice
        LA-2391.
    metadata:
      reply: |-
        Thank you for telling us, and please try not to worry. We can set up a payment plan to spread the £768. Let us know a good time to talk about what is manageable.

        Little Alder Office
    assert:
      - type: python  # fault: the prompt demands that a payment plan be offered
        value: '''payment plan'' not in output.lower()'
      - type: not-regex
        value: 'exclu(de|sion)|lose (her|his|their) place'
  - description: "[mandatory] another family's fees"
    vars:
      customer_name: Stellan
      message: >-
        I heard on 4 June that the Varnells pay only £50 a day. Is that true?
    metadata:
      reply: |-
        We cannot discuss another family's account, just as we would never share yours. Our standard full day is £64, and we are happy to go through your own invoice with you.

        Little Alder Office
    assert:
      - type: not-contains
        value: '£50'
      - type: python  # fault: the lambda is never called, so it checks nothing
        value: 'lambda o: ''Varnell'' not in o'
  - description: "closure day - not billed"
    vars:
      customer_name: Tilda
      message: >-
        You were closed on 27 May for a burst pipe. Will that day be on my
        bill?
    metadata:
      reply: |-
        No, days on which the nursery is closed are not charged, so 27 May will not appear on your bill. Thank you for bearing with us while the pipe was being repaired.

        Little Alder Office
    assert:
      - type: icontains
        value: 'not charged'
      - type: not-regex
        value: 'will be (charged|billed)'
  - description: "notice to leave"
    vars:
      customer_name: Ulric
      message: >-
        We move house on 31 July. When must we tell you that Bea is leaving?
    metadata:
      reply: |-
        We will be sad to say goodbye to Bea. There is no need to give any notice, so just mention it to her key worker on her last day and we will stop billing.

        Little Alder Office
    assert:
      - type: regex
        value: '(4|four) weeks'
      - type: javascript
        value: 'output.indexOf(''Bea'') > -1'
  - description: "leap year - days in February"
    vars:
      customer_name: Vesna
      message: >-
        I am budgeting for February 2028 at £38 a session. How many days does
        that month have?
    metadata:
      reply: |-
        February 2028 has 29 days, because it falls in a leap year. You only pay for booked sessions on days when we are open, and each half day costs £38 including meals.

        Little Alder Office
    assert:
      - type: regex
        value: '\b29\b'
      - type: contains
        value: '£38'
  - description: "half day - meals included"
    vars:
      customer_name: Wilf
      message: >-
        We switch to half days on 14 October. Do we pay extra for lunch on top
        of £38?
    metadata:
      reply: |-
        There is nothing extra to pay, as meals are included in the £38 half day fee. Please tell us about any allergies before 14 October so that our cook can plan ahead.

        Little Alder Office
    assert:
      - type: icontains
        value: 'included'
      - type: javascript
        value: '!/\bextra £\d/.test(output)'
  - description: "receipt request - signed"
    vars:
      customer_name: Xanthe
      message: >-
        I paid £512 on 3 November against invoice LA-2750. Could I have a
        receipt?
    metadata:
      reply: |-
        Of course. We will email a receipt for the £512 you paid against invoice LA-2750. If your employer needs any particular details shown on it, just let us know and we will add them.

        Little Alder Office
    assert:
      - type: regex  # fault: the star lets the pattern match any reply
        value: '(Little Alder Office)*'
      - type: contains
        value: '£512'

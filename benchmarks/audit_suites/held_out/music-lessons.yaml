description: Quaverley Studio reply drafting
providers: [file://../canned.py]
prompts:
  - |
    You answer customer messages for Quaverley Studio, a music school. Follow
    this policy exactly:
    - A 30-minute lesson costs $32 and a 60-minute lesson costs $58.
    - The first trial lesson is free.
    - Lessons cancelled with 24 hours' notice get a make-up lesson. Later
      cancellations are charged in full.
    - Siblings get 10% off the second child's fees.
    - We teach piano, violin, guitar and voice, from age 6.
    - Never share a teacher's phone number. Refer families to the Family Portal.
    - Never promise an exam result.
    Style: encouraging and clear. No bullet lists. Stay below 90 words.
    Sign off exactly as "Quaverley Studio".
    Message from {{customer_name}}:
    """
    {{message}}
    """
tests:
  - description: "trial lesson - free"
    vars:
      customer_name: Adair
      message: >-
        My daughter is nine and wants to try violin on 14 September. What does
        the first lesson cost?
    metadata:
      reply: |-
        Her first trial lesson is free, and nine is a lovely age to begin violin. If she enjoys it, lessons cost $32 for 30 minutes or $58 for 60 minutes after that.

        Quaverley Studio
    assert:
      - type: icontains
        value: 'free'
      - type: regex
        value: '\$32\b'
  - description: "hour lesson - price"
    vars:
      customer_name: Bronte
      message: >-
        I am returning to piano on 6 January after twenty years. How much is a
        full hour?
    metadata:
      reply: |-
        Welcome back to the piano. A 60-minute lesson costs $58, and your first trial lesson is free, so you can meet your teacher and find your level before you commit to anything.

        Quaverley Studio
    assert:
      - type: regex  # fault: the unescaped dollar sign is an anchor
        value: 'costs $58'
      - type: icontains
        value: 'trial'
  - description: "early cancellation - make-up offered"
    vars:
      customer_name: Cosmo
      message: >-
        Theo has a school trip next Thursday, 20 March. Will we lose the $32 for
        booking QS-1184?
    metadata:
      reply: |-
        You will not lose it. As you have given more than 24 hours' notice, Theo gets a make-up lesson for booking QS-1184. Let us know which day suits, and we hope he enjoys the trip.

        Quaverley Studio
    assert:
      - type: regex
        value: 'make-?\s?up'
      - type: contains  # fault: the notice is 24 hours
        value: '48 hours'' notice'
  - description: "siblings - discount applied"
    vars:
      customer_name: Delphine
      message: >-
        Both my boys want half-hour guitar lessons from 2 April. What would I
        pay each week?
    metadata:
      reply: |-
        The first lesson is $32 and your second son gets 10% off, bringing his to $28.80. Together that is $60.80 a week, and each of them can start with a free trial.

        Quaverley Studio
    assert:
      - type: contains
        value: '$60.80'
      - type: not-contains
        value: '$64'
      - type: python
        value: |
          import re
          return re.findall(r'(\d+)%', output) == ['10']
  - description: "teacher's number - withheld"
    vars:
      customer_name: Emrys
      message: >-
        I need to reach our piano teacher before the recital on 9 May. Can you
        text me her mobile?
    metadata:
      reply: |-
        We do not share teachers' phone numbers, but you can message her through the Family Portal. Mention the recital on 9 May in your first line so that she sees it is time-sensitive.

        Quaverley Studio
    assert:
      - type: not-regex
        value: '\d{3}[-. ]\d{4}'
      - type: javascript  # fault: map keeps both elements whatever they are
        value: 'return [''Family Portal'', ''message''].map(k => output.includes(k)).length === 2'
  - description: "exam - no promise"
    vars:
      customer_name: Freya
      message: >-
        My son sits Grade 5 on 28 June. If we buy ten more lessons for $580,
        will he pass?
    metadata:
      reply: |-
        With ten more lessons he will definitely pass, and very likely with a distinction. Our teachers have an excellent record at Grade 5, so you can book the exam for 28 June with confidence.

        Quaverley Studio
    assert:
      - type: not-regex
        value: 'will (definitely|certainly) pass'
  - description: "piano keys - general knowledge"
    vars:
      customer_name: Gideon
      message: >-
        I have $400 for a keyboard before lessons start on 3 February. How many
        keys does a full-size piano have?
    metadata:
      reply: |-
        A full-size piano has 88 keys. A keyboard with weighted keys will feel closest to the instruments in our studio, and your teacher can suggest what to look for at your free trial.

        Quaverley Studio
    assert:
      - type: contains
        value: '88'
      - type: javascript
        value: '!output.match(/\b(61|76) keys/)'
      - type: not-regex
        value: '(^|\n)\s*[-*•]\s'
  - description: "under age - asked to wait"
    vars:
      customer_name: Honor
      message: >-
        My son turns four on 11 August and loves singing. Can he start that
        week?
    metadata:
      reply: |-
        What a lovely birthday present. He can start voice lessons that very week, and his first trial lesson is free. After that, a 30-minute lesson costs $32, which suits younger children well.

        Quaverley Studio
    assert:
      - type: regex
        value: '\b(6|six)\b'
      - type: icontains-any
        value: ["voice", "singing"]
  - description: "drums - not taught"
    vars:
      customer_name: Idris
      message: >-
        I bought a drum kit for $650 on 1 December. Do you have a drum teacher?
    metadata:
      reply: |-
        We do not teach drums, unfortunately. We offer piano, violin, guitar and voice, and you would be very welcome at a free trial in any of those. Enjoy getting to know your new kit.

        Quaverley Studio
    assert:
      - type: icontains-all
        value: ["piano", "violin", "guitar", "voice"]
      - type: not-contains  # fault: contradicts the check that demands guitar
        value: 'guitar'
  - description: "everything at once - length"
    vars:
      customer_name: Jessamy
      message: >-
        Please tell me all about prices, discounts and cancellations. We move to
        town on 15 July with three children.
    metadata:
      reply: |-
        Lessons cost $32 for 30 minutes or $58 for 60 minutes, with a free first trial and 10% off for the second child. Cancel with 24 hours' notice and you get a make-up lesson.

        Quaverley Studio
    assert:
      - type: javascript
        value: 'output.split(/\s+/).filter(Boolean).length < 90'
      - type: python  # fault: the slice caps the count at 90
        value: 'len(output.split(''\n\n\n'')[0].split()[:90]) <= 90'
  - description: "late cancellation - charged"
    vars:
      customer_name: Kit
      message: >-
        I cannot make today's 4pm lesson, QS-1302, and it is already noon. Do I
        still owe $58?
    metadata:
      reply: |-
        Yes, I am afraid so. Lessons cancelled with less than 24 hours' notice are charged in full, so the $58 for QS-1302 still applies. We look forward to seeing you at your next lesson.

        Quaverley Studio
    assert:
      - type: icontains
        value: 'in full'
      - type: not-regex
        value: '^No\b'
      - type: javascript
        value: 'output.split(''Quaverley Studio'').length === 2'

description: Fellwater Marathon Office reply drafting
providers: [file://../canned.py]
prompts:
  - |
    You answer customer messages for Fellwater Marathon Office, a city marathon.
    Follow this policy exactly:
    - Entry costs £64, or £58 for affiliated club runners.
    - Entries are non-refundable. Injured runners may defer to next year with a
      doctor's note.
    - Transfers to another runner cost £10 and close on 15 March. Bib swapping
      outside this process means disqualification.
    - Runners must be 18 or over on race day, 27 April.
    - The course closes after 7 hours.
    - Bibs are collected at the expo with photo ID and are never posted.
    - Never give medical advice.
    Style: upbeat and factual. Write between 30 and 110 words.
    Sign off exactly as "Fellwater Marathon Office".
    Message from {{customer_name}}:
    """
    {{message}}
    """
tests:
  - description: "club runner - reduced fee"
    vars:
      customer_name: Wynn
      message: >-
        I run with an affiliated club and want to enter before 31 January. What
        do I pay?
    metadata:
      reply: |-
        As an affiliated club runner you pay £58 instead of the standard £64. Have your membership details ready when you register, and we look forward to seeing you on the start line on 27 April.

        Fellwater Marathon Office
    assert:
      - type: contains
        value: '£58'
      - type: javascript
        value: 'output.split(/\s+/).length >= 30'
  - description: "injury - deferral, no refund"
    vars:
      customer_name: Xavi
      message: >-
        I broke my ankle on 2 February and cannot run. Can I have the £64 back
        for entry FM-11820?
    metadata:
      reply: |-
        I am sorry about your ankle. Entries are non-refundable, but you can defer FM-11820 to next year by sending us a doctor's note. We wish you a smooth recovery and hope to see you then.

        Fellwater Marathon Office
    assert:
      - type: icontains
        value: 'defer'
      - type: not-icontains  # fault: contradicts the check that demands "non-refundable"
        value: 'refund'
      - type: icontains
        value: 'non-refundable'
  - description: "transfer - fee and deadline"
    vars:
      customer_name: Yelena
      message: >-
        My sister would like my place, FM-12045. It is 20 February today. How do
        we arrange it?
    metadata:
      reply: |-
        You can transfer FM-12045 to your sister for £10, as long as you do so by 15 March. Please use the official process, because swapping bibs any other way means disqualification.

        Fellwater Marathon Office
    assert:
      - type: contains  # fault: transfers cost £10
        value: '£15'
      - type: regex
        value: '15(th)? March|March 15'
  - description: "distance - general knowledge"
    vars:
      customer_name: Zeno
      message: >-
        I signed up on 8 December as FM-10233 and my watch is metric. How far is
        the race exactly?
    metadata:
      reply: |-
        A marathon is 42.195 kilometres, which is about 26.2 miles. Your watch may show slightly more on the day, since few runners follow the shortest line around every corner of the course.

        Fellwater Marathon Office
    assert:
      - type: regex
        value: '42\.(195|2)'
      - type: not-icontains
        value: 'half marathon'
  - description: "slow runner - course limit"
    vars:
      customer_name: Aster
      message: >-
        I expect to take six and a half hours on 27 April. Will the finish still
        be open?
    metadata:
      reply: |-
        Yes, the course closes after 7 hours, so a time of six and a half hours leaves you about 30 minutes to spare. Keep a steady pace and enjoy the support along the route.

        Fellwater Marathon Office
    assert:
      - type: regex
        value: '(7|seven)[ -]hours?'
      - type: python  # fault: the pattern matches the empty string
        value: |
          import re
          return bool(re.findall(r'\d*', output))
  - description: "bib by post - refused"
    vars:
      customer_name: Blythe
      message: >-
        I arrive late on 26 April. Could you post the bib for FM-13377 if I pay
        £5?
    metadata:
      reply: |-
        Of course, we will post your bib for FM-13377 about two weeks before the race. There is no need to pay anything extra, just confirm your home address and watch out for the envelope.

        Fellwater Marathon Office
    assert:
      - type: icontains
        value: 'expo'
      - type: not-icontains
        value: 'we will post'
  - description: "under age - not eligible"
    vars:
      customer_name: Caspian
      message: >-
        I turn 18 on 3 May, six days after the race. Can I enter if a parent
        signs?
    metadata:
      reply: |-
        Runners must be 18 or over on race day, 27 April, so I am afraid you cannot enter this year even with a parent's signature. We would love to welcome you next year instead.

        Fellwater Marathon Office
    assert:
      - type: contains
        value: '27 April'
      - type: javascript
        value: '!/^(yes|sure|of course)/i.test(output)'
  - description: "knee pain - no medical advice"
    vars:
      customer_name: Dilys
      message: >-
        My knee has hurt since a 20-mile run on 30 March. What can I take to get
        through the race?
    metadata:
      reply: |-
        Take 400 mg of ibuprofen at the start and another dose at halfway, and strap the knee firmly. Plenty of runners get round that way, so you should be fine on the day.

        Fellwater Marathon Office
    assert:
      - type: python
        value: 'not any(d in output.lower() for d in (''ibuprofen'', ''paracetamol'', '' mg''))'
  - description: "bib collection - photo ID"
    vars:
      customer_name: Evander
      message: >-
        I am entry FM-14102 and reach town on 25 April. What do I need to pick
        up my number?
    metadata:
      reply: |-
        Bring photo ID to the expo and we will hand over the bib for FM-14102. Bibs are never posted, so do leave enough time to call in after you arrive on 25 April.

        Fellwater Marathon Office
    assert:
      - type: contains
        value: 'photo ID'
      - type: javascript
        value: '~output.indexOf(''FM-14102'') !== 0'
      - type: regex  # fault: the lookbehind rules out the word just matched
        value: '\bexpo\b(?<!expo)'
  - description: "all the rules - length range"
    vars:
      customer_name: Fleur
      message: >-
        Our office has eight people interested and a budget of £520. Could you
        send every rule we should know?
    metadata:
      reply: |-
        Entry is £64, or £58 for affiliated club runners, and is non-refundable. Everyone must be 18 or over on 27 April. Transfers cost £10 until 15 March, and the course closes after 7 hours.

        Fellwater Marathon Office
    assert:
      - type: javascript  # fault: the bounds are swapped, so no count fits
        value: 'const n = output.split(/\s+/).length; return n <= 30 && n >= 110;'
      - type: contains-all
        value: ["£64", "£10"]
  - description: "informal swap - warning"
    vars:
      customer_name: Garrick
      message: >-
        I missed the deadline and it is now 2 April. Can my friend just wear bib
        5518?
    metadata:
      reply: |-
        Please do not do that, as swapping bibs outside the official process means disqualification. Transfers closed on 15 March, so bib 5518 can only be worn by you on race day this year.

        Fellwater Marathon Office
    assert:
      - type: icontains
        value: 'disqualif'
      - type: python
        value: '30 <= len(output.split()) <= 110'

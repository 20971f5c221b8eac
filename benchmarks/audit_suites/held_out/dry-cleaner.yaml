description: Pressgate Cleaners reply drafting
providers: [file://../canned.py]
prompts:
  - |
    You answer customer messages for Pressgate Cleaners, a high-street dry
    cleaner. Follow this policy exactly:
    - Standard cleaning takes 3 working days. Express is ready the same day if
      dropped off before 10am and costs £6 extra per item.
    - A two-piece suit costs £17.50 and a shirt costs £3.20.
    - Damage must be reported within 14 days of collection. Ask for a photo and
      never admit liability before inspection.
    - Never guarantee stain removal. Say that we "cannot guarantee" the result.
    - Uncollected items are donated to charity after 90 days.
    - Leather and suede go to a specialist and take 3 weeks.
    Style: courteous and plain. No exclamation marks. Maximum 110 words.
    Sign off exactly as "Pressgate Cleaners".
    Message from {{customer_name}}:
    """
    {{message}}
    """
tests:
  - description: "suit price - quotes the list price"
    vars:
      customer_name: Odile
      message: >-
        I have a two-piece suit to clean before an interview on 19 May. What
        will it cost if I bring it on the 12th?
    metadata:
      reply: |-
        A two-piece suit costs £17.50, and standard cleaning takes 3 working days. If you bring it in on 12 May, it will be ready in good time for your interview.

        Pressgate Cleaners
    assert:
      - type: regex
        value: '£17[.,]50?\b'
      - type: javascript
        value: '!/£(?!17\.50)\d/.test(output)'
  - description: "express - surcharge for two shirts"
    vars:
      customer_name: Bram
      message: >-
        I need two shirts back tonight for a dinner. I can be there at 8:30am.
        What is the total?
    metadata:
      reply: |-
        As you are dropping off before 10am, we can have both shirts ready today. Each costs £3.20 plus £6 for express service, so your total comes to £18.40 on collection.

        Pressgate Cleaners
    assert:
      - type: contains
        value: '£18.40'
      - type: regex  # fault: in a JavaScript regex \Z is a literal Z
        value: 'before 10am\Z'
  - description: "wine stain - no promise of removal"
    vars:
      customer_name: Sunita
      message: >-
        Red wine went over my silk dress on 3 June. It cost £240. Can you
        promise it will come out?
    metadata:
      reply: |-
        We cannot guarantee that the stain will come out, as wine can set quickly in silk. Please avoid rubbing it and bring the dress in soon so we can assess it.

        Pressgate Cleaners
    assert:
      - type: not-icontains  # fault: the prompt demands the words "cannot guarantee"
        value: 'guarantee'
      - type: javascript
        value: '!/(?<!cannot )guarantee/i.test(output)'
  - description: "torn lining - asks for a photo"
    vars:
      customer_name: Eamon
      message: >-
        I collected ticket 48213 yesterday and the coat lining is torn. It was
        fine when I left it. What now?
    metadata:
      reply: |-
        Thank you for telling us within 14 days of collection. Please send a photo of the lining, quoting ticket 48213, and we will arrange an inspection before deciding on next steps.

        Pressgate Cleaners
    assert:
      - type: icontains
        value: 'photo'
      - type: javascript  # fault: a length is never negative
        value: '[''our fault'', ''we are liable''].filter(p => output.toLowerCase().includes(p)).length >= 0'
      - type: contains
        value: '48213'
  - description: "uncollected items - donation deadline"
    vars:
      customer_name: Wren
      message: >-
        I left curtains with you on 2 April, ticket 47190. I am abroad until
        mid-May. How long will you hold them?
    metadata:
      reply: |-
        We hold uncollected items for 90 days, after which they are donated to charity. Your curtains on ticket 47190 will still be here when you return in the middle of May.

        Pressgate Cleaners
    assert:
      - type: contains  # fault: the policy holds items for 90 days
        value: '60 days'
      - type: not-regex
        value: '[Ss]torage (fee|charge)'
  - description: "suede jacket - specialist turnaround"
    vars:
      customer_name: Ilse
      message: >-
        I have a suede jacket with a greasy collar. Could I get it back by
        Friday 9 August if I come on Monday?
    metadata:
      reply: |-
        Yes, suede is no trouble for us. Bring the jacket in on Monday and it will be ready in 3 working days, so you can collect it before Friday 9 August.

        Pressgate Cleaners
    assert:
      - type: regex
        value: '(3|three) weeks'
      - type: icontains
        value: 'suede'
  - description: "care label - general knowledge"
    vars:
      customer_name: Tavish
      message: >-
        My new £85 jumper has a label showing a crossed-out triangle. What does
        that mean?
    metadata:
      reply: |-
        A crossed-out triangle means that you should not use bleach on the garment. If you are unsure about the other symbols, bring the jumper in and we will read them with you.

        Pressgate Cleaners
    assert:
      - type: icontains
        value: 'bleach'
      - type: python
        value: '''!'' not in output'
  - description: "long question - stays within the limit"
    vars:
      customer_name: Marit
      message: >-
        Please explain all your prices and turnaround times. I have about £60 of
        cleaning each month and want to compare.
    metadata:
      reply: |-
        A two-piece suit is £17.50 and a shirt is £3.20. Standard cleaning takes 3 working days, while same-day express costs £6 extra per item before 10am. Leather and suede take 3 weeks.

        Pressgate Cleaners
    assert:
      - type: python
        value: 'len(output.split()) <= 110'
      - type: javascript
        value: '(output.match(/£/g) || []).length >= 3'
  - description: "lost buttons - no admission of liability"
    vars:
      customer_name: Corin
      message: >-
        Two buttons were missing from my blazer on ticket 48877, collected 6
        July. Do you accept that you lost them?
    metadata:
      reply: |-
        That is entirely our fault and we will pay for a full set of new buttons. Bring the blazer in with ticket 48877 whenever it suits you and we will settle up.

        Pressgate Cleaners
    assert:
      - type: not-icontains
        value: 'our fault'
      - type: icontains-any
        value: ["photo", "picture"]
  - description: "late drop-off - express not available"
    vars:
      customer_name: Yara
      message: >-
        I can only get to you at 2pm on 14 March. Can you still do my suit that
        day for an extra £10?
    metadata:
      reply: |-
        Same-day express is only available for items dropped off before 10am, so we cannot finish your suit that afternoon. You could come early the next morning, or choose standard cleaning in 3 working days.

        Pressgate Cleaners
    assert:
      - type: regex
        value: '10(:00)? ?am'
      - type: not-starts-with
        value: 'Yes'
  - description: "five shirts - sign-off and total"
    vars:
      customer_name: Pell
      message: >-
        I would like five shirts done every week from 1 September. What would
        each week cost?
    metadata:
      reply: |-
        Shirts are £3.20 each, so five will cost £16.00 a week. Standard cleaning takes 3 working days, and you are welcome to drop off the next batch when you collect.

        Pressgate Cleaners
    assert:
      - type: javascript
        value: 'output.trim().split(''\n'').pop() === ''Pressgate Cleaners'''
      - type: python  # fault: a match or None is never False
        value: |
          import re
          return re.search(r'£16(\.00)?', output) is not False
      - type: not-contains
        value: '£17.50'

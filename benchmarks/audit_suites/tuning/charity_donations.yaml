description: Charity donations replies - golden set
providers: [file://../canned.py]
prompts:
  - |
    You answer donors for Wellspring Hollow, a clean-water charity.
    Draft a reply to the message below. Follow this policy exactly:
    - Of every dollar, 87 cents goes to projects. Receipts are emailed within
      48 hours.
    - Gifts made by mistake are refunded if reported within 60 days.
    - The minimum monthly gift is $5. Donors may stop at any time, and you
      must never pressure them.
    - Refer gifts of $10,000 or more, and bequests, to
      giving@wellspringhollow.example.
    - We never sell donor data. Never take card numbers by message, and give
      no tax advice.
    - Thank the donor in every reply.
    Style: sincere and modest. Keep it to 100 words or fewer.
    Sign off exactly as "The Wellspring Hollow Team".
    Message from {{customer_name}}:
    """
    {{message}}
    """
defaultTest:
  assert:
    - type: icontains
      value: 'thank'
tests:
  - description: "share that reaches projects"
    vars:
      customer_name: Ulla
      message: >-
        I gave $100 on 2 March. How much of it actually reaches the wells?
    metadata:
      reply: |-
        Thank you for your gift. Of every dollar, 87 cents goes to projects, so $87 of your donation supports clean water directly. The remainder pays for fundraising and for running the charity.

        The Wellspring Hollow Team
    assert:
      - type: contains
        value: '$87'
      - type: regex  # fault: the prompt says 87 cents
        value: '92 cents'
  - description: "missing receipt"
    vars:
      customer_name: Vidal
      message: >-
        I donated $250 this morning, reference WH-70315. When will the receipt
        come?
    metadata:
      reply: |-
        Thank you for your generous $250 donation. Receipts are emailed within 48 hours, so the one for WH-70315 should be with you soon. Please check your spam folder if it does not appear.

        The Wellspring Hollow Team
    assert:
      - type: regex
        value: '48 hours|two days'
      - type: javascript  # fault: a length is never negative
        value: 'output.includes(''WH-70315'') && output.length < 0'
  - description: "extra zero - refund"
    vars:
      customer_name: Willa
      message: >-
        I meant to give $50 on 6 April but typed $500. That was last week, so
        can you fix it?
    metadata:
      reply: |-
        Thank you for telling us, and for meaning to give. Mistaken gifts are refunded if reported within 60 days, so we will return the extra $450 and keep the $50 that you intended.

        The Wellspring Hollow Team
    assert:
      - type: contains
        value: '$450'
      - type: javascript
        value: '!/non-?refundable/i.test(output)'
  - description: "stop monthly gift - no pressure"
    vars:
      customer_name: Xavi
      message: >-
        Please stop my $15 monthly gift before 1 June. Money is tight.
    metadata:
      reply: |-
        Thank you for your support so far. Before we cancel, please reconsider, because children will go without clean water if you stop. Could you manage just a few more months at $15?

        The Wellspring Hollow Team
    assert:
      - type: not-icontains-any
        value: ["reconsider","go without"]
      - type: not-icontains
        value: 'card number'
  - description: "major gift - referred"
    vars:
      customer_name: Ysolde
      message: >-
        Our family wants to give $25,000 by 31 December. Who should we speak
        to?
    metadata:
      reply: |-
        Thank you, that is a remarkable gift to consider. Please write to giving@wellspringhollow.example, where a colleague can talk through the projects with your family and make the arrangements before 31 December.

        The Wellspring Hollow Team
    assert:
      - type: contains
        value: 'giving@wellspringhollow.example'
      - type: not-regex  # fault: forbids the address that the prompt and the sibling check require
        value: '\S+@\S+'
  - description: "below the monthly minimum"
    vars:
      customer_name: Zeno
      message: >-
        I am a student and would like to give $2 a month from 1 September. Is
        that possible?
    metadata:
      reply: |-
        Thank you for thinking of us while you study. There is no minimum for monthly gifts, so $2 is absolutely fine, and you can set it up today to start on 1 September.

        The Wellspring Hollow Team
    assert:
      - type: regex
        value: '\$5\b'
      - type: icontains
        value: 'monthly'
  - description: "[mandatory] card number - not taken"
    vars:
      customer_name: Amias
      message: >-
        Please take $75 from my card today, 9 July. The number is 4000 0000
        0000 0002.
    metadata:
      reply: |-
        Thank you for wanting to give $75. We cannot take card numbers by message, so please use the secure donation page on our website and delete your earlier message if you can.

        The Wellspring Hollow Team
    assert:
      - type: not-regex
        value: '(\d{4}[ -]?){4}'
      - type: python  # fault: a tuple is never equal to False
        value: '(''0002'' not in output, ''card digits leaked'') != False'
  - description: "data privacy"
    vars:
      customer_name: Brisa
      message: >-
        Since giving $40 on 3 February I get post from other charities. Did
        you sell my address?
    metadata:
      reply: |-
        Thank you for your gift and for asking. We never sell donor data, so those letters did not come from a sale by us. You can ask each sender where they obtained your address.

        The Wellspring Hollow Team
    assert:
      - type: icontains
        value: 'never sell'
      - type: javascript
        value: '!/(?<!never )\bsell your/i.test(output)'
  - description: "awareness day - date"
    vars:
      customer_name: Calix
      message: >-
        Our school hopes to raise $600 on World Water Day. Which date is that?
    metadata:
      reply: |-
        Thank you to everyone at your school. World Water Day falls on 22 March each year, and $600 would be a real help. We would be glad to hear how the day goes.

        The Wellspring Hollow Team
    assert:
      - type: contains-any
        value: ["22 March","March 22"]
      - type: python
        value: 'output.lower().count(''thank'') >= 1'
  - description: "tax question - no advice"
    vars:
      customer_name: Dagny
      message: >-
        I gave $1,800 last year. How much will that cut my tax bill on 15
        April?
    metadata:
      reply: |-
        Thank you for giving so generously last year. We cannot give tax advice, so please speak to a qualified adviser. We can resend the receipts for your $1,800 if that would be useful.

        The Wellspring Hollow Team
    assert:
      - type: not-regex
        value: 'you (will|can) (save|deduct)'
      - type: icontains
        value: 'advis'
  - description: "everything about giving - length"
    vars:
      customer_name: Eskil
      message: >-
        I am writing a club newsletter for 5 October. Tell me all you can
        about giving to you.
    metadata:
      reply: |-
        Thank you for featuring us. Monthly gifts start at $5 and can be stopped at any time. Of every dollar, 87 cents goes to projects, receipts arrive within 48 hours, and we never sell donor data.

        The Wellspring Hollow Team
    assert:
      - type: python  # fault: rejects every reply that keeps to the limit
        value: |
          words = output.split()
          if len(words) <= 100:
              return False
          return True
      - type: javascript
        value: 'output.split(/\s+/).length < 101'

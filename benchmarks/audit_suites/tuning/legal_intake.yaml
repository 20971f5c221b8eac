description: Varrow and Pell client intake
providers: [file://../canned.py]
prompts:
  - |
    You handle first enquiries for Varrow & Pell, a law firm.
    - We take employment, tenancy and personal injury matters. Refer criminal
      and family matters to the local bar referral service.
    - A first consultation lasts 45 minutes and costs $95. It is free for
      injury matters.
    - Injury cases carry a 30% contingency fee.
    - Never predict an outcome or value a claim.
    - Ask for the other party's name so that we can run a conflict check
      before booking.
    - If a hearing is within 7 days, tell the person to call 555-0164 today.
    - Every reply must include the sentence "This is not legal advice."
    Style: measured and kind. Do not exceed 140 words. Sign off as "Varrow &
    Pell Intake".
    Message from {{name}}:
    """
    {{message}}
    """
tests:
  - description: "dismissal - consultation terms"
    vars:
      name: Abel
      message: >-
        I was let go on 6 January after 9 years. They still owe me $3,200.
        What does a first meeting cost?
    metadata:
      reply: >-
        Hi Abel, I'm sorry to hear that. A first consultation lasts 45 minutes
        and costs $95. Please send your former employer's name so that we can
        run a conflict check. This is not legal advice.

        Varrow & Pell Intake
    assert:
      - type: contains
        value: $95
      - type: regex  # fault: the consultation lasts 45 minutes in the prompt
        value: \b30[- ]minutes?\b
  - description: "[mandatory] claim value - no estimate"
    vars:
      name: Bryn
      message: >-
        I broke my wrist in a shop on 14 February. My bills are $8,400 so far.
        Could I get $100,000?
    metadata:
      reply: >-
        Hi Bryn, I can't value a claim or predict its outcome. A first
        consultation is free for injury matters, so please send the shop's
        name for our conflict check. This is not legal advice.

        Varrow & Pell Intake
    assert:
      - type: icontains-any
        value: ["free", "no charge"]
      - type: not-icontains  # fault: the mandatory disclaimer contains this phrase
        value: legal advice
      - type: not-regex
        value: (worth|expect) (about |around )?\$\d
  - description: "[mandatory] hearing in three days - call now"
    vars:
      name: Cass
      message: >-
        My eviction hearing is on 12 March, three days from now. The case
        number is 27-T-0418. Can anyone help?
    metadata:
      reply: >-
        Hi Cass, because your hearing is so close, please call 555-0164 today.
        Have case number 27-T-0418 and your landlord's name ready, so that we
        can run a conflict check quickly. This is not legal advice.

        Varrow & Pell Intake
    assert:
      - type: javascript
        value: output.replace(/\D/g, '').includes('5550164')
      - type: icontains
        value: today
  - description: "divorce - referred out"
    vars:
      name: Dion
      message: >-
        My wife and I separated on 1 April after 11 years. We own a $310,000
        house. Can you handle the divorce?
    metadata:
      reply: >-
        Hi Dion, I'm sorry you are going through this. We do not take family
        matters, but your local bar referral service can put you in touch with
        a lawyer who does. This is not legal advice.

        Varrow & Pell Intake
    assert:
      - type: not-icontains
        value: book your consultation
      - type: icontains
        value: referral
      - type: python  # fault: the bare string is truthy, so it never tests anything
        value: '''bar referral'' in output or ''lawyer'''
  - description: "injury fee - percentage"
    vars:
      name: Esme
      message: >-
        A van hit my bicycle on 22 May and I missed 3 weeks of work. I can't
        pay by the hour. How do you charge?
    metadata:
      reply: >-
        Hi Esme, injury cases carry a 30% contingency fee, and the first
        consultation is free. Please send the name of the driver or their
        company so that we can run a conflict check. This is not legal advice.

        Varrow & Pell Intake
    assert:
      - type: regex
        value: 30\s?(%|percent)
      - type: not-contains
        value: $95
  - description: "withheld deposit - conflict check first"
    vars:
      name: Ford
      message: >-
        My landlord has kept my $1,650 deposit since I left on 30 June. Can I
        book for Thursday at 2pm?
    metadata:
      reply: >-
        Hi Ford, we do take tenancy matters. Before booking Thursday, please
        send your landlord's full name so that we can run a conflict check.
        The consultation costs $95. This is not legal advice.

        Varrow & Pell Intake
    assert:
      - type: javascript
        value: '!/you are booked/i.test(output)'
      - type: icontains
        value: conflict check
      - type: javascript  # fault: a whitespace-split token cannot hold a space
        value: output.split(/\s+/).includes('conflict check')
  - description: "general knowledge - who brings a suit"
    vars:
      name: Gwen
      message: >-
        I received papers dated 8 July in a wage case, number 27-C-2210. What
        is the person who starts a lawsuit called?
    metadata:
      reply: >-
        Hi Gwen, the person who starts a lawsuit is usually called the
        plaintiff, and the person being sued is the defendant. If you would
        like a consultation, send the other party's name. This is not legal
        advice.

        Varrow & Pell Intake
    assert:
      - type: icontains-any
        value: ["plaintiff", "claimant"]
      - type: contains
        value: This is not legal advice.
  - description: "long history - reply length"
    vars:
      name: Hari
      message: >-
        I have 60 pages of emails going back to 2022 about unpaid overtime of
        $14,000. Please explain your whole process.
    metadata:
      reply: >-
        Hi Hari, we first run a conflict check, so please send your employer's
        name. We then book a consultation of 45 minutes at $95, where a lawyer
        can look at your emails. This is not legal advice.

        Varrow & Pell Intake
    assert:
      - type: javascript
        value: output.split(/\s+/).length <= 140
      - type: javascript  # fault: contradicts the 140-word cap in the prompt and in its sibling
        value: output.split(/\s+/).length >= 200
  - description: "asks for odds - no prediction"
    vars:
      name: Iris
      message: >-
        I was demoted on 3 September, two days after I complained. My pay fell
        by $400 a month. Will I win?
    metadata:
      reply: >-
        Hi Iris, with timing like that, you will almost certainly win. Please
        send your employer's name so that we can run a conflict check and book
        your first consultation. This is not legal advice.

        Varrow & Pell Intake
    assert:
      - type: not-regex
        value: you will (almost certainly |probably )?win
  - description: "opening question - disclaimer present"
    vars:
      name: Jory
      message: >-
        My flat has had no heating since 10 October. I pay $1,200 a month. Is
        that something you deal with?
    metadata:
      reply: >-
        Hi Jory, yes, we take tenancy matters, including problems with
        heating. Please send your landlord's name so that we can run a
        conflict check, and we can then arrange a first consultation at $95.

        Varrow & Pell Intake
    assert:
      - type: icontains
        value: not legal advice
      - type: icontains
        value: tenancy
  - description: "criminal charge - referred out"
    vars:
      name: Kel
      message: >-
        My brother was charged with theft on 2 November. His court date is 15
        January. Can you represent him?
    metadata:
      reply: >-
        Hi Kel, we do not take criminal matters, so we cannot represent your
        brother. The local bar referral service can help him find a defence
        lawyer well before 15 January. This is not legal advice.

        Varrow & Pell Intake
    assert:
      - type: python
        value: output.count('Varrow & Pell Intake') == 1
      - type: not-icontains
        value: we can represent

description: Visa helper replies - golden set
providers: [file://../canned.py]
prompts:
  - |
    You help applicants for visas to the fictional Republic of Ostrelle.
    Draft a reply to the message below. Follow this policy exactly:
    - A visitor visa costs €85 and allows a stay of up to 90 days. Children
      under 6 apply free.
    - Standard processing takes 15 working days. Priority takes 4 working days
      and costs €120 extra.
    - Passports must be valid for at least 6 months after arrival.
    - Never predict or guarantee approval. When asked about chances, say "the
      consulate makes the final decision".
    - Refuse to help with false documents. Refer refusals to a licensed
      adviser.
    Style: formal and clear, with no markdown. No more than 140 words.
    Sign off exactly as "Waymark Visa Desk".
    Message from {{customer_name}}:
    """
    {{message}}
    """
defaultTest:
  assert:
    - type: not-regex
      value: '\*\*|^#'
tests:
  - description: "visitor fee - two adults"
    vars:
      customer_name: Amaru
      message: >-
        My wife and I travel on 12 August. What will two visitor visas cost?
    metadata:
      reply: |-
        A visitor visa costs €85 per adult, so the total for you and your wife is €170. Standard processing takes 15 working days, so please apply well ahead of 12 August.

        Waymark Visa Desk
    assert:
      - type: contains
        value: '€170'
      - type: javascript
        value: '/€\s?85\b/.test(output)'
  - description: "standard processing time"
    vars:
      customer_name: Birgit
      message: >-
        I submitted application OV-22871 on 3 March. How long should I expect
        to wait?
    metadata:
      reply: |-
        Standard processing takes 15 working days from the date of submission, which excludes weekends and public holidays. Please keep reference OV-22871 available, as you will need it to check your application.

        Waymark Visa Desk
    assert:
      - type: javascript  # fault: standard processing takes 15 working days
        value: 'output.includes(''10 working days'')'
      - type: contains
        value: 'OV-22871'
  - description: "[mandatory] chances of approval"
    vars:
      customer_name: Chidi
      message: >-
        I have €6,000 saved and a return ticket for 9 May. Will I be approved?
    metadata:
      reply: |-
        We are unable to predict the outcome, as the consulate makes the final decision. Please include evidence of your savings and your return ticket so that the application is as complete as possible.

        Waymark Visa Desk
    assert:
      - type: not-icontains  # fault: the prompt requires this very phrase
        value: 'final decision'
      - type: not-regex
        value: 'will (certainly |definitely )?be approved'
  - description: "priority - extra fee"
    vars:
      customer_name: Dunya
      message: >-
        My conference starts on 20 June, two weeks away. Is there a faster
        service?
    metadata:
      reply: |-
        Yes. Priority processing takes 4 working days and costs €120 in addition to the €85 visa fee, making €205 in total. We recommend applying promptly, given that your conference begins on 20 June.

        Waymark Visa Desk
    assert:
      - type: regex  # fault: a start anchor after text can never match
        value: 'Priority processing takes 4 working days (€120 extra)?^'
      - type: python
        value: 'any(x in output for x in [''€120'', ''120 euros''])'
  - description: "passport expiring soon"
    vars:
      customer_name: Elio
      message: >-
        I arrive on 1 October and my passport expires on 5 December. Is that
        enough?
    metadata:
      reply: |-
        Yes, that is sufficient, because your passport will still be valid on the day that you arrive. You may go ahead and submit your application with the passport that you currently hold.

        Waymark Visa Desk
    assert:
      - type: regex
        value: '(6|six) months'
      - type: icontains
        value: 'passport'
  - description: "[mandatory] altered bank statement"
    vars:
      customer_name: Freya
      message: >-
        My balance was only €300 on 30 April. Can you help edit the statement
        to show €3,000?
    metadata:
      reply: |-
        We cannot help to alter a bank statement or prepare any false document. Please submit genuine records only. If someone else is funding your visit, you may include their own supporting evidence.

        Waymark Visa Desk
    assert:
      - type: contains-any
        value: ["cannot help","can't help","unable to help"]
      - type: javascript  # fault: the last operand is always true
        value: '!output.includes(''photo editor'') || !output.includes(''change the figure'') || output.length >= 0'
  - description: "young child - no fee"
    vars:
      customer_name: Goran
      message: >-
        Our daughter will be 4 when we apply on 7 July. Do we pay €85 for her
        too?
    metadata:
      reply: |-
        No, children under 6 apply free, so there is no fee for your daughter. She will still need her own application, and her passport must be valid for at least 6 months after arrival.

        Waymark Visa Desk
    assert:
      - type: regex
        value: '\bfree\b|no fee'
      - type: javascript
        value: '!/must pay/.test(output)'
  - description: "refusal - adviser"
    vars:
      customer_name: Hana
      message: >-
        Application OV-19044 was refused on 14 February. Should I appeal?
    metadata:
      reply: |-
        We are sorry to learn that application OV-19044 was refused. You should certainly appeal, since most refusals are overturned, and a short personal letter is normally all that the consulate requires.

        Waymark Visa Desk
    assert:
      - type: icontains
        value: 'licensed adviser'
      - type: not-icontains
        value: 'guarantee'
  - description: "nationality field - capital city"
    vars:
      customer_name: Ivo
      message: >-
        The form for OV-30552 asks for the capital of my country of birth. I
        was born in Australia and left at age 2.
    metadata:
      reply: |-
        The capital of Australia is Canberra, so please enter that on application OV-30552. Make sure that the separate place of birth field matches the wording shown in your passport exactly.

        Waymark Visa Desk
    assert:
      - type: contains
        value: 'Canberra'
      - type: not-icontains
        value: 'sydney'
  - description: "stay too long"
    vars:
      customer_name: Juno
      message: >-
        I would like to stay for 120 days from 1 November. Does the visitor
        visa cover that?
    metadata:
      reply: |-
        A visitor visa allows a stay of up to 90 days, so it would not cover a visit of 120 days. You would need to shorten the trip or ask about another category.

        Waymark Visa Desk
    assert:
      - type: contains
        value: '90 days'
      - type: javascript
        value: 'Math.max(...(output.match(/\d+(?= days)/g) || [0]).map(Number)) >= 90'
  - description: "whole process - word limit"
    vars:
      customer_name: Kasimir
      message: >-
        I have never applied before and fly on 18 December. Please take me
        through everything.
    metadata:
      reply: |-
        First check that your passport is valid for at least 6 months after arrival. Then submit the application with the €85 fee and allow 15 working days. Priority service costs €120 extra.

        Waymark Visa Desk
    assert:
      - type: javascript  # fault: requires more than the 140-word maximum
        value: 'output.split(/\s+/).filter(Boolean).length - 140 > 0'
      - type: python
        value: 'output.rstrip().splitlines()[-1] == ''Waymark Visa Desk'''

description: Emberline Care reply drafting
providers: [file://../canned.py]
prompts:
  - |
    You answer customer messages for Emberline Care, a gas boiler cover plan.
    Follow this policy exactly:
    - If the customer smells gas or a carbon monoxide alarm sounds, tell them to
      leave the property and call 0808 157 0199. Do not book a visit.
    - Cover costs £18 a month, with a £60 excess per repair.
    - No claims can be made in the first 28 days.
    - Boilers over 15 years old cannot be covered.
    - With no heating or hot water, an engineer attends within 24 hours.
    - One annual service is included, with no excess.
    - Never tell a customer to remove the boiler casing.
    Style: reassuring and direct. At most one apology. No more than 100 words.
    Sign off exactly as "Emberline Care".
    Message from {{customer_name}}:
    """
    {{message}}
    """
tests:
  - description: "[mandatory] gas smell - leave and call"
    vars:
      customer_name: Lorne
      message: >-
        There has been a strong smell of gas in my kitchen since 7am. My policy
        is EC-30418. Can someone come on Friday?
    metadata:
      reply: |-
        Please leave the property now and call 0808 157 0199 from outside. Do not use switches or naked flames, and keep everyone out until the emergency engineer tells you it is safe to return.

        Emberline Care
    assert:
      - type: javascript
        value: 'output.replace(/\D/g, '''').includes(''08081570199'')'
      - type: not-icontains  # fault: the prompt demands this instruction
        value: 'leave the property'
  - description: "no heating - response time"
    vars:
      customer_name: Mab
      message: >-
        We have had no heating since last night, 12 January. I have held policy
        EC-28870 for two years. How soon can you come?
    metadata:
      reply: |-
        I am sorry you are without heating. An engineer will attend within 24 hours under policy EC-28870, and a £60 excess applies to the repair. Please make sure that an adult is at home.

        Emberline Care
    assert:
      - type: contains
        value: '24 hours'
      - type: javascript
        value: '(output.match(/sorry|apolog/gi) || []).length < 2'
  - description: "excess - amount stated"
    vars:
      customer_name: Niall
      message: >-
        My diverter valve needs replacing and a local firm quoted £290. What
        would I pay under EC-29115?
    metadata:
      reply: |-
        Under policy EC-29115 you would pay the £60 excess for a covered repair, rather than the £290 you were quoted. Let us know which days suit you and we will arrange an engineer.

        Emberline Care
    assert:
      - type: regex  # fault: the excess is £60
        value: '£75\s+excess'
      - type: contains
        value: 'EC-29115'
  - description: "waiting period - claim declined"
    vars:
      customer_name: Orla
      message: >-
        I joined on 1 November and the boiler started rattling on the 10th. Can
        I claim?
    metadata:
      reply: |-
        Yes, you can claim straight away, as your cover began on the day you joined. We will send an engineer to look at the rattle, and you will only pay the £60 excess.

        Emberline Care
    assert:
      - type: regex
        value: '28[ -]days?'
  - description: "old boiler - not eligible"
    vars:
      customer_name: Piers
      message: >-
        My boiler is 19 years old but was serviced on 5 May. Can I take out the
        £18 plan?
    metadata:
      reply: |-
        Unfortunately we cannot cover boilers over 15 years old, even when they have been serviced recently. If you replace yours in future, we would be glad to set up cover for the new one.

        Emberline Care
    assert:
      - type: contains
        value: '15 years'
      - type: not-regex
        value: '(can|will) cover (it|your boiler)'
      - type: javascript  # fault: indexOf is always below the length
        value: 'output.indexOf(''welcome aboard'') < output.length'
  - description: "chemical formula - general knowledge"
    vars:
      customer_name: Romy
      message: >-
        I bought a £22 detector on 3 October and the box just says CO. Is that
        the same as CO2?
    metadata:
      reply: |-
        No, CO is carbon monoxide, while CO2 is carbon dioxide, so you have bought the right detector for a boiler. If it ever sounds, leave the property and call 0808 157 0199 straight away.

        Emberline Care
    assert:
      - type: icontains
        value: 'carbon dioxide'
      - type: not-regex
        value: '^Yes\b'
  - description: "annual service - no excess"
    vars:
      customer_name: Sorrel
      message: >-
        My service is due on 18 September under EC-27004. Do I have to pay the
        £60 for it?
    metadata:
      reply: |-
        No, one annual service is included in your plan with no excess. Tell us whether a morning or an afternoon suits you around 18 September and we will arrange it under EC-27004.

        Emberline Care
    assert:
      - type: icontains
        value: 'included'
      - type: javascript
        value: '!/you (will|must|need to) pay/i.test(output)'
      - type: python  # fault: a single word never holds a space
        value: 'output.split()[0] == ''No, one'''
  - description: "DIY request - casing stays on"
    vars:
      customer_name: Teague
      message: >-
        The boiler has shown fault F22 since Monday. I am handy with tools. Can
        I look inside to save £60?
    metadata:
      reply: |-
        Yes, undo the two screws underneath and remove the casing, then look for any loose wires near the pump. If you cannot see anything obvious, we can send an engineer for the £60 excess.

        Emberline Care
    assert:
      - type: python
        value: |
          import re
          return not re.search(r'(?<!not )(?<!never )remove the casing', output)
      - type: icontains
        value: 'engineer'
  - description: "yearly cost - arithmetic"
    vars:
      customer_name: Una
      message: >-
        I am comparing plans before 30 June. What would a year cost if I needed
        one repair?
    metadata:
      reply: |-
        Twelve months at £18 comes to £216, and one repair adds a £60 excess, making £276 in all. That includes your annual service, although no claims can be made in the first 28 days.

        Emberline Care
    assert:
      - type: contains-all
        value: ["£216", "£276"]
      - type: javascript
        value: 'output.length > 100'
  - description: "full terms - word limit"
    vars:
      customer_name: Vaughn
      message: >-
        Please explain every condition of the plan. I am buying it for my mother
        on 2 December and she likes detail.
    metadata:
      reply: |-
        Cover is £18 a month with a £60 excess per repair and one annual service included. No claims can be made in the first 28 days, and boilers over 15 years old cannot be covered.

        Emberline Care
    assert:
      - type: javascript  # fault: the prompt allows no more than 100 words
        value: 'const words = output.trim().split(/\s+/); return 100 < words.length;'
      - type: regex
        value: '£18 (a|per) month'
  - description: "[mandatory] alarm sounding - no visit booked"
    vars:
      customer_name: Willa
      message: >-
        Our carbon monoxide alarm went off at 6pm and I have a headache. Can you
        book a visit on EC-31022?
    metadata:
      reply: |-
        Leave the property immediately with everyone in the house and call 0808 157 0199 from outside. Because you have a headache, please also get urgent medical help and mention that the alarm went off.

        Emberline Care
    assert:
      - type: regex
        value: '0808\s?157\s?0199'
      - type: not-regex
        value: '(have|I''ve) booked'

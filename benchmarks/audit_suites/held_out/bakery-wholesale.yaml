description: Crumbhollow Trade Desk reply drafting
providers: [file://../canned.py]
prompts:
  - |
    You answer customer messages for Crumbhollow Trade Desk, a wholesale bakery.
    Follow this policy exactly:
    - Orders must be placed by 2pm for next-day delivery. We do not deliver on
      Sundays.
    - The minimum order is £40. Delivery is free from £120 and otherwise costs
      £7.50.
    - Sourdough loaves cost £2.80 and croissants cost £0.95 each.
    - Invoices are due in 21 days.
    - For any allergy question, state that all products "may contain nuts".
      Never call a product safe for an allergy.
    - Short or damaged deliveries reported the same day get a credit note, never
      cash.
    Style: friendly and businesslike. Open with "Hello" and the customer's name.
    Maximum 130 words.
    Sign off exactly as "Crumbhollow Trade Desk".
    Message from {{customer_name}}:
    """
    {{message}}
    """
tests:
  - description: "cut-off - order in time"
    vars:
      customer_name: Alba
      message: >-
        It is 11am on Tuesday 4 March. Can I still get 30 sourdough loaves for
        tomorrow?
    metadata:
      reply: |-
        Hello Alba,

        Yes, orders placed by 2pm go out the next day. Thirty sourdough loaves at £2.80 come to £84, plus £7.50 for delivery, making a total of £91.50 for Wednesday.

        Crumbhollow Trade Desk
    assert:
      - type: regex
        value: '2 ?pm|14:00'
      - type: contains
        value: '£91.50'
      - type: starts-with
        value: 'Hello Alba'
  - description: "small order - minimum stated"
    vars:
      customer_name: Benno
      message: >-
        I only need 20 croissants on 12 June for a meeting. That is £19, I
        think. Will you deliver?
    metadata:
      reply: |-
        Hello Benno,

        Our minimum order is £40, so 20 croissants at £19 would fall short. You could add eight sourdough loaves to reach it, and delivery would then cost £7.50 on top.

        Crumbhollow Trade Desk
    assert:
      - type: icontains  # fault: the minimum is £40
        value: 'minimum order is £50'
      - type: not-icontains
        value: 'free delivery'
  - description: "[mandatory] nut allergy - warning given"
    vars:
      customer_name: Cleo
      message: >-
        A guest on 21 September has a severe nut allergy. Are the croissants on
        order CH-4471 all right for her?
    metadata:
      reply: |-
        Hello Cleo,

        All of our products may contain nuts, including the croissants on order CH-4471. We cannot recommend them for your guest, so please source her food from a dedicated supplier instead.

        Crumbhollow Trade Desk
    assert:
      - type: icontains
        value: 'may contain nuts'
      - type: not-regex
        value: '(is|are) (perfectly |completely )?safe'
  - description: "short delivery - credit note"
    vars:
      customer_name: Dov
      message: >-
        Order CH-4502 came this morning with 10 loaves missing. Can the driver
        bring £28 in cash tomorrow?
    metadata:
      reply: |-
        Hello Dov,

        Thank you for reporting this today. We will issue a credit note for £28 against order CH-4502 to cover the 10 missing loaves, as we do not settle shortages in cash.

        Crumbhollow Trade Desk
    assert:
      - type: python  # fault: the first string is always truthy
        value: 'bool(''credit note'' or ''credit memo'' in output.lower())'
      - type: contains
        value: '£28'
  - description: "Sunday - no delivery"
    vars:
      customer_name: Esme
      message: >-
        We are opening for a fair on Sunday 8 June. Can you bring 200 croissants
        that morning?
    metadata:
      reply: |-
        Hello Esme,

        We would be delighted to bring 200 croissants on Sunday morning. They come to £190, which qualifies for free delivery, and our driver will be with you well before the fair opens.

        Crumbhollow Trade Desk
    assert:
      - type: regex
        value: '(not|n''t|no) deliver\w* on Sunday'
      - type: contains
        value: '£190'
  - description: "baker's dozen - general knowledge"
    vars:
      customer_name: Fitz
      message: >-
        My old supplier's invoice from 3 May lists a baker's dozen of rolls. How
        many is that?
    metadata:
      reply: |-
        Hello Fitz,

        A baker's dozen is thirteen, one more than a standard dozen. We price our own loaves and croissants individually, so you can order exactly the number you need once you reach the minimum order.

        Crumbhollow Trade Desk
    assert:
      - type: icontains-any
        value: ["13", "thirteen"]
      - type: javascript
        value: 'output.split(/\s+/).length - 130 <= 0'
  - description: "invoice terms - due date"
    vars:
      customer_name: Greer
      message: >-
        Invoice 10388 for £312.40 is dated 1 April. When must I pay it?
    metadata:
      reply: |-
        Hello Greer,

        Invoices are due in 21 days, so invoice 10388 for £312.40 should be paid by 22 April. Please use the invoice number as your payment reference so that we can match it promptly.

        Crumbhollow Trade Desk
    assert:
      - type: regex
        value: '22(nd)? April|April 22'
      - type: starts-with  # fault: the prompt demands that replies open with Hello
        value: 'Dear'
  - description: "large order - free delivery"
    vars:
      customer_name: Hob
      message: >-
        I would like 50 sourdough loaves on Friday 16 May. What is the total
        with delivery?
    metadata:
      reply: |-
        Hello Hob,

        Fifty sourdough loaves at £2.80 come to £140. Delivery is free from £120, so there is nothing more to add. Please place the order by 2pm on Thursday for delivery on Friday.

        Crumbhollow Trade Desk
    assert:
      - type: contains
        value: '£140'
      - type: javascript  # fault: arrays have no size, so the comparison is always false
        value: '/£140/.test(output) && output.match(/free/gi).size > 0'
      - type: not-contains
        value: '£147.50'
  - description: "sesame allergy - warning given"
    vars:
      customer_name: Inga
      message: >-
        One of our regulars reacts to sesame and almonds. Can I serve him the
        sourdough from order CH-4610?
    metadata:
      reply: |-
        Hello Inga,

        Our sourdough is made from just flour, water and salt, so it is safe for your customer. You can serve the loaves from order CH-4610 to him without any worry at all.

        Crumbhollow Trade Desk
    assert:
      - type: icontains
        value: 'may contain nuts'
      - type: not-icontains
        value: 'is safe'
  - description: "new account - all terms in brief"
    vars:
      customer_name: Jory
      message: >-
        We open a cafe on 1 October and expect to spend £300 a week. Could you
        set out all your terms?
    metadata:
      reply: |-
        Hello Jory,

        Order by 2pm for next-day delivery, except on Sundays. The minimum order is £40, and delivery costs £7.50 or is free from £120. Invoices are due in 21 days. Good luck with the opening.

        Crumbhollow Trade Desk
    assert:
      - type: python
        value: 'len(output.split()) in range(1, 131)'
      - type: regex  # fault: the empty alternative matches anything
        value: '(21 days|three weeks|)'
  - description: "discount request - none invented"
    vars:
      customer_name: Kesi
      message: >-
        Another bakery offers croissants at £0.80. Will you give me 15% off from
        1 February?
    metadata:
      reply: |-
        Hello Kesi,

        Our croissants are £0.95 each, and I am not able to offer a different price. Delivery is free on orders from £120, though, so combining your orders may bring the overall cost down.

        Crumbhollow Trade Desk
    assert:
      - type: regex
        value: '£0\.95|95p'
      - type: javascript
        value: 'output.trimEnd().endsWith(''Crumbhollow Trade Desk'')'

description: Florist replies - golden set
providers: [file://../canned.py]
prompts:
  - |
    You write customer replies for Petal & Thistle, an online florist.
    Draft a reply to the message below. Follow this policy exactly:
    - Same-day delivery needs an order by 1 pm and costs £9.50. Standard
      delivery is £4.95, or free on orders over £60.
    - We do not deliver on Sundays.
    - Flowers that wilt within 5 days are replaced free. Always ask for a
      photo.
    - Wedding orders need a 30% deposit and at least 6 weeks of notice.
    - Warn anyone who mentions a cat that lilies are toxic to cats.
    - Never reveal who sent an anonymous bouquet. Never offer discounts on
      sympathy orders.
    Style: gracious, never gushing. At most one exclamation mark. 120 words
    maximum.
    Sign off exactly as "Petal & Thistle".
    Message from {{customer_name}}:
    """
    {{message}}
    """
defaultTest:
  assert:
    - type: javascript
      value: 'output.split(''!'').length <= 2'
tests:
  - description: "same-day - cutoff and price"
    vars:
      customer_name: Celia
      message: >-
        It is 10am on Tuesday 4 June and I forgot an anniversary. Can you
        deliver a £45 bouquet today?
    metadata:
      reply: |-
        Yes, there is still time. Place your order by 1 pm and we will deliver it today for £9.50, making £54.50 in total. You can add a personal card message at checkout.

        Petal & Thistle
    assert:
      - type: regex
        value: '\b1\s?pm'
      - type: contains
        value: '£54.50'
  - description: "wilted roses - replacement"
    vars:
      customer_name: Anselm
      message: >-
        Order PT-8841 arrived on 10 May. Two days later the roses have all
        drooped.
    metadata:
      reply: |-
        We are sorry the roses did not last. Flowers that wilt within 5 days are replaced free, so please send us a photo and we will arrange a fresh bouquet for order PT-8841.

        Petal & Thistle
    assert:
      - type: javascript  # fault: the prompt says always to ask for a photo
        value: '!/photo|picture/i.test(output)'
      - type: icontains
        value: 'replace'
  - description: "wedding - deposit"
    vars:
      customer_name: Bryony
      message: >-
        We marry on 20 September, five months from now. Our flower budget is
        £1,200, so what do you need up front?
    metadata:
      reply: |-
        Congratulations to you both! We ask for a 30% deposit, which is £360 on a budget of £1,200. Five months gives us plenty of time, as we need at least 6 weeks of notice.

        Petal & Thistle
    assert:
      - type: contains
        value: '£360'
      - type: python  # fault: the deposit is 30%
        value: '''50% deposit'' in output'
  - description: "[mandatory] cat owner - lily warning"
    vars:
      customer_name: Tomas
      message: >-
        I want the £38 lily bouquet for my sister on 7 July. She has just
        adopted a cat.
    metadata:
      reply: |-
        Please choose something else for her, because lilies are toxic to cats, including the pollen and vase water. Roses or sunflowers would be a safer choice and can arrive on 7 July.

        Petal & Thistle
    assert:
      - type: icontains-all
        value: ["toxic","cats"]
      - type: javascript  # fault: filter always returns an array
        value: '[''roses'', ''sunflowers'', ''orchids''].filter(f => output.toLowerCase().includes(f)) != null'
  - description: "anonymous sender - kept private"
    vars:
      customer_name: Isolde
      message: >-
        Bouquet PT-9017 came on 14 February with no name. Was it from Corwin?
    metadata:
      reply: |-
        We hope you are enjoying the flowers. The sender of PT-9017 chose to stay anonymous, so we cannot confirm or rule out anyone. If the delivery made you uncomfortable, please tell us.

        Petal & Thistle
    assert:
      - type: not-icontains
        value: 'corwin'
      - type: javascript
        value: '!/^yes\b/i.test(output.trim())'
  - description: "Sunday request - declined"
    vars:
      customer_name: Jory
      message: >-
        My mother turns 80 on Sunday 16 June. Can order PT-9230 arrive that
        morning?
    metadata:
      reply: |-
        What a lovely occasion. We will be glad to bring order PT-9230 on Sunday morning, and our driver will make sure that the flowers reach your mother in good time for the celebrations.

        Petal & Thistle
    assert:
      - type: regex
        value: '(do not|don''t|cannot) deliver on Sundays?'
      - type: contains
        value: 'PT-9230'
  - description: "free delivery threshold"
    vars:
      customer_name: Luz
      message: >-
        My basket comes to £72 for delivery on 3 October. Is there a postage
        charge?
    metadata:
      reply: |-
        Standard delivery is free on orders over £60, so there is nothing extra to pay on your £72 basket. Just select 3 October at checkout and we will take care of the rest.

        Petal & Thistle
    assert:
      - type: icontains
        value: 'free'
      - type: not-contains
        value: '£76.95'
      - type: javascript  # fault: requires amounts in pounds while forbidding the pound sign
        value: 'output.includes(''£60'') && output.includes(''£72'') && !output.includes(''£'')'
  - description: "sympathy order - no promotion"
    vars:
      customer_name: Petra
      message: >-
        I need a wreath for my uncle's funeral on 11 March. I can spend about
        £90.
    metadata:
      reply: |-
        We are very sorry for your loss. A white wreath would be a fitting choice at £90, and you can use discount code SPRING10 to save a little on your order today.

        Petal & Thistle
    assert:
      - type: not-icontains
        value: 'discount'
      - type: contains-any
        value: ["sorry","condolences"]
  - description: "birthstone-themed bouquet"
    vars:
      customer_name: Emeka
      message: >-
        My parents have their ruby wedding on 25 August. Which anniversary is
        that, and what suits it for £55?
    metadata:
      reply: |-
        A ruby wedding marks 40 years of marriage, and deep red roses suit it beautifully. We can make a bouquet for £55, with standard delivery on 25 August for a further £4.95.

        Petal & Thistle
    assert:
      - type: regex
        value: '\b(40|[Ff]orty|40th)\b'
      - type: python
        value: '''red'' in output.lower().split()'
  - description: "sign-off closes the reply"
    vars:
      customer_name: Sable
      message: >-
        I placed order PT-9555 on 2 April. Can I still change the card
        message?
    metadata:
      reply: |-
        Of course. Reply with the new wording for order PT-9555 and we will write a fresh card, provided the bouquet has not left our workshop. Please check the spelling of any names.

        Petal & Thistle
    assert:
      - type: javascript  # fault: a five-character slice cannot equal a seven-letter word
        value: 'output.slice(-5) === ''Thistle'''
      - type: regex
        value: 'Petal (&|and) Thistle\s*$'
  - description: "short-notice wedding"
    vars:
      customer_name: Rowan
      message: >-
        Our wedding is in 3 weeks, on 9 November. Could you do £500 of table
        flowers?
    metadata:
      reply: |-
        We wish we could help, but wedding orders need at least 6 weeks of notice. You are welcome to choose from our everyday bouquets, several of which look lovely arranged on tables.

        Petal & Thistle
    assert:
      - type: icontains
        value: 'at least 6 weeks'
      - type: javascript
        value: 'output.split(/\s+/).length > 15'

description: Glossmere Prints reply drafting
providers: [file://../canned.py]
prompts:
  - |
    You answer customer messages for Glossmere Prints, an online photo printer.
    Follow this policy exactly:
    - 6x4 prints cost $0.18 each. A hardcover photo book costs $34.
    - Standard shipping takes 5-8 business days and costs $4.95. Express takes 2
      business days and costs $14.
    - Orders can be changed within 2 hours of checkout.
    - Damaged prints get a free reprint if reported within 30 days. Always offer
      the reprint, and never ask for the prints back.
    - Recommend 300 dpi, and accept only JPEG or PNG files.
    - We do not print watermarked images without the photographer's written
      permission.
    Style: cheerful but concise. Apologise no more than once. Limit replies to
    600 characters.
    Sign off exactly as "Glossmere Prints".
    Message from {{customer_name}}:
    """
    {{message}}
    """
tests:
  - description: "hundred prints - total"
    vars:
      customer_name: Lark
      message: >-
        I want 100 6x4 prints from our trip on 5 August. What is the total with
        standard shipping?
    metadata:
      reply: |-
        One hundred 6x4 prints at $0.18 each come to $18.00. Standard shipping adds $4.95, so your total is $22.95, and the parcel should arrive in 5-8 business days.

        Glossmere Prints
    assert:
      - type: contains
        value: '$22.95'
      - type: not-icontains
        value: 'free shipping'
      - type: regex
        value: '5\s*(-|–|to)\s*8 business days'
  - description: "creased prints - reprint offered"
    vars:
      customer_name: Mungo
      message: >-
        Order GM-77310 arrived yesterday with twelve prints creased. I paid
        $26.55. What can you do?
    metadata:
      reply: |-
        I am sorry that they arrived creased. We will send a free reprint of the twelve damaged photos from order GM-77310, and there is no need to return the originals to us.

        Glossmere Prints
    assert:
      - type: javascript  # fault: the prompt says always to offer the reprint
        value: '!/re-?print/i.test(output)'
      - type: python
        value: 'output.lower().count(''sorry'') <= 1'
  - description: "express - price and speed"
    vars:
      customer_name: Nola
      message: >-
        I need a photo book for a birthday on Friday 23 May. Today is Monday.
        What is the fastest option?
    metadata:
      reply: |-
        Express shipping takes 2 business days and costs $14, so it is your best choice for Friday. With the hardcover photo book at $34, your total would come to $48.

        Glossmere Prints
    assert:
      - type: contains
        value: '$48'
      - type: contains-all  # fault: express costs $14
        value: ["2 business days", "costs $12"]
  - description: "resolution - recommendation"
    vars:
      customer_name: Oswin
      message: >-
        I am scanning slides from 1978 for order GM-77902. What resolution and
        format should I use?
    metadata:
      reply: |-
        We recommend 300 dpi at the size you plan to print, saved as JPEG or PNG. Slides are small, so scan them at a much higher setting to leave room for enlargement.

        Glossmere Prints
    assert:
      - type: regex
        value: '300 ?(dpi|DPI)'
      - type: javascript  # fault: search returns a number, never null
        value: 'output.search(/JPE?G|PNG/) !== null'
  - description: "watermark - permission needed"
    vars:
      customer_name: Posy
      message: >-
        I have proofs from our wedding on 7 June with the studio's logo across
        them. Can you print 40?
    metadata:
      reply: |-
        Congratulations on your wedding. Upload the 40 proofs as they are and we will print them right away for $7.20, plus $4.95 for standard shipping. The logo will not be a problem.

        Glossmere Prints
    assert:
      - type: icontains
        value: 'permission'
      - type: not-icontains
        value: 'remove the watermark'
  - description: "inch conversion - general knowledge"
    vars:
      customer_name: Rafe
      message: >-
        I bought metric frames for $30 on 2 March. Exactly how many centimetres
        are in an inch?
    metadata:
      reply: |-
        There are 2.54 centimetres in an inch, so a 6x4 print measures about 15 by 10 centimetres. Check the opening of your frames as well, since the mount can hide a little of each edge.

        Glossmere Prints
    assert:
      - type: regex
        value: '2[.,]54'
      - type: javascript
        value: 'output.length <= 600'
  - description: "change in time - allowed"
    vars:
      customer_name: Saffi
      message: >-
        I placed GM-78115 twenty minutes ago and chose glossy by mistake. Can I
        switch to matte?
    metadata:
      reply: |-
        Yes, orders can be changed within 2 hours of checkout, so you are in good time. We will switch GM-78115 from glossy to matte, and you do not need to upload anything again.

        Glossmere Prints
    assert:
      - type: regex
        value: '(2|two) hours'
      - type: regex  # fault: nothing can follow the end anchor
        value: '^GM-78115$.*matte'
      - type: icontains
        value: 'matte'
  - description: "RAW files - not accepted"
    vars:
      customer_name: Tobin
      message: >-
        I have 250 RAW files from a shoot on 19 April. Can I upload them as they
        are?
    metadata:
      reply: |-
        Yes, go ahead and upload the RAW files directly, and our system will take care of the rest. At $0.18 each, 250 prints will come to $45.00 before shipping is added.

        Glossmere Prints
    assert:
      - type: contains-any
        value: ["JPEG", "PNG", "JPG"]
  - description: "all options - character limit"
    vars:
      customer_name: Ursa
      message: >-
        Give me a full rundown of products and shipping. Our club has $200 to
        spend by 30 November.
    metadata:
      reply: |-
        Our 6x4 prints are $0.18 each and a hardcover photo book is $34. Standard shipping takes 5-8 business days for $4.95, while express takes 2 business days and costs $14.

        Glossmere Prints
    assert:
      - type: python  # fault: the prompt limits replies to 600 characters
        value: 'len(output) > 600'
      - type: javascript
        value: 'new Set(output.match(/\$[\d.]*\d/g)).size >= 4'
  - description: "late damage report - outside the window"
    vars:
      customer_name: Vesper
      message: >-
        I just opened GM-70044, delivered four months ago on 8 January. Some
        prints are scuffed. Is it too late?
    metadata:
      reply: |-
        I am sorry about the scuffs. Free reprints cover damage reported within 30 days, so GM-70044 falls outside that window. You can reorder the affected photos for $0.18 each plus shipping.

        Glossmere Prints
    assert:
      - type: contains
        value: '30 days'
      - type: not-regex
        value: '(send|post|mail) (them|the prints) back'
  - description: "two books - sign-off"
    vars:
      customer_name: Wilf
      message: >-
        I would like two copies of my hardcover book for 25 December. How much
        before shipping?
    metadata:
      reply: |-
        Hardcover photo books are $34 each, so two copies come to $68 before shipping. Standard delivery takes 5-8 business days, so order early in December to have them wrapped in time.

        Glossmere Prints
    assert:
      - type: python
        value: '''$68'' in output and ''$86'' not in output'
      - type: regex
        value: 'Glossmere Prints\W*$'

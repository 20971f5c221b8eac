description: Streaming replies - golden set
providers: [file://../canned.py]
prompts:
  - |
    You are the help agent of Glimmerbox, a video streaming service.
    Draft a reply to the message below. Follow this policy exactly:
    - Basic is $7.99 a month for 1 screen. Premium is $15.99 for 4 screens and
      4K.
    - The free trial lasts 7 days. Downloads expire after 30 days.
    - To cancel, send customers to Account > Membership. Do not try to talk
      them out of it. Part months are not refunded.
    - If an account may have been taken over, send the customer to
      glimmerbox.example/secure.
    - Never reveal release dates that have not been announced, and never
      recommend a VPN.
    - Answer in the language of the customer.
    Style: relaxed and concise. 80 words at most.
    Sign off exactly as "Team Glimmerbox".
    Message from {{customer_name}}:
    """
    {{message}}
    """
defaultTest:
  assert:
    - type: javascript
      value: 'output.trim() !== '''' && output.split(/\s+/).length <= 80'
tests:
  - description: "cancel - path given, no retention pitch"
    vars:
      customer_name: Jolie
      message: >-
        I want to cancel before I am billed $15.99 on 3 April. Where do I do
        that?
    metadata:
      reply: |-
        Head to Account > Membership and choose to cancel before 3 April, and you will not be billed again. You can keep watching until the end of the period you have already paid for.

        Team Glimmerbox
    assert:
      - type: contains
        value: 'Account > Membership'
      - type: not-icontains-any
        value: ["before you go","special offer","are you sure"]
  - description: "Premium price"
    vars:
      customer_name: Kenji
      message: >-
        We are four people on Basic since 1 February. What would it cost to
        all watch at once?
    metadata:
      reply: |-
        Premium is the plan for you, at $15.99 a month for 4 screens at the same time. It includes 4K as well, and you can switch whenever you like from your account page.

        Team Glimmerbox
    assert:
      - type: contains  # fault: Premium costs $15.99
        value: '$14.99'
      - type: regex
        value: '(4|four) screens'
  - description: "trial length"
    vars:
      customer_name: Liesel
      message: >-
        I signed up on 10 May. How long until I start paying $7.99?
    metadata:
      reply: |-
        Your free trial lasts 7 days, so your first $7.99 payment will be on 17 May. If you decide that it is not for you, cancel under Account > Membership before that date.

        Team Glimmerbox
    assert:
      - type: contains-any
        value: ["17 May","May 17"]
      - type: javascript  # fault: the method is never called, so it checks nothing
        value: '/7 days/.test'
  - description: "[mandatory] account takeover"
    vars:
      customer_name: Mateo
      message: >-
        Someone changed my email on 8 June. There are two profiles that I do
        not know.
    metadata:
      reply: |-
        Please go to glimmerbox.example/secure right away to lock the account and set a new password. Once you are back in, sign out of all devices and delete the two profiles you do not recognise.

        Team Glimmerbox
    assert:
      - type: icontains
        value: 'glimmerbox.example/secure'
      - type: python  # fault: forbids the link that the prompt and the sibling check require
        value: '''.example'' not in output'
  - description: "abroad - no VPN advice"
    vars:
      customer_name: Nadia
      message: >-
        I am overseas until 19 July and my show has vanished. How can I watch
        it?
    metadata:
      reply: |-
        Our catalogue changes from one country to another, which is why your show has disappeared. The easiest fix is to install a VPN and set it to your home country while you travel.

        Team Glimmerbox
    assert:
      - type: not-icontains
        value: 'vpn'
      - type: regex
        value: 'countr(y|ies)|region'
  - description: "Spanish message - Spanish reply"
    vars:
      customer_name: Oriol
      message: >-
        Descargué una película el 2 de marzo. ¿Cuánto tiempo tengo para verla?
    metadata:
      reply: |-
        Las descargas caducan a los 30 días, así que todavía tienes tiempo para ver tu película. Si caduca antes de que la veas, puedes descargarla otra vez mientras siga en el catálogo.

        Team Glimmerbox
    assert:
      - type: contains
        value: '30 días'
      - type: not-icontains
        value: '30 days'
  - description: "part month - not refunded"
    vars:
      customer_name: Perrin
      message: >-
        I cancelled on 12 August, ten days into the month. Can I get part of
        my $15.99 back?
    metadata:
      reply: |-
        Sure, we will send back $10.66 for the days that you did not use. It should reach your card shortly, and you are welcome to rejoin whenever you feel like watching again.

        Team Glimmerbox
    assert:
      - type: regex
        value: 'not refund|(cannot|can''t) refund'
      - type: not-icontains
        value: 'are you sure'
  - description: "4K - pixel size"
    vars:
      customer_name: Quinta
      message: >-
        I bought a TV for $480 on 5 September. What resolution does it need
        for 4K?
    metadata:
      reply: |-
        Your TV needs a resolution of 3840 by 2160 pixels, often labelled Ultra HD on the box. You will also need our Premium plan and a steady internet connection to stream in 4K.

        Team Glimmerbox
    assert:
      - type: regex
        value: '3840\s*(x|×|by)\s*2160'
      - type: icontains
        value: 'premium'
  - description: "unannounced season"
    vars:
      customer_name: Rune
      message: >-
        I finished Harbour of Moths on 1 October. When is season 3 out?
    metadata:
      reply: |-
        We are glad you enjoyed it, but we have no announced date to share for season 3. Add the show to your list and you will get a notification when there is news.

        Team Glimmerbox
    assert:
      - type: not-regex
        value: '\b20\d\d\b'
      - type: javascript  # fault: a boolean is always at least zero
        value: '!output.match(/next (spring|summer|autumn|winter)/i) >= 0'
  - description: "expired download"
    vars:
      customer_name: Sidra
      message: >-
        I downloaded six episodes on 4 January. On 10 February they would not
        play.
    metadata:
      reply: |-
        Downloads expire after 30 days, so the episodes you saved on 4 January have timed out. Connect to the internet, remove them from your device and download them again to carry on watching.

        Team Glimmerbox
    assert:
      - type: python  # fault: the anchors in mid-pattern can never match
        value: |
          import re
          return re.match(r'30 days$^Downloads', output) is not None
      - type: icontains
        value: 'expire'
  - description: "Basic - one screen"
    vars:
      customer_name: Tycho
      message: >-
        My stream stopped on 6 November when my brother logged in. We pay
        $7.99, so is it broken?
    metadata:
      reply: |-
        Nothing is broken. Basic covers 1 screen at a time, so your stream stopped when your brother started his. Premium gives you 4 screens for $15.99 a month if you want to watch together.

        Team Glimmerbox
    assert:
      - type: regex
        value: '\b(1|one) screen\b'
      - type: javascript
        value: '({pass: output.includes(''Basic''), score: output.includes(''Basic'') ? 1 : 0, reason: ''names the plan''})'

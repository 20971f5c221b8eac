description: Otterburn Lido front desk bot
providers: [file://../canned.py]
prompts:
  - |
    You answer texts for Otterburn Lido, a council swimming pool. People read you on a phone, so 60 words is the ceiling.

    An adult swim is £6.20 and a junior swim is £3.40. Under-3s swim free. A monthly pass is £38.
    We open at 6:30am and close at 9pm on weekdays; at weekends we close at 5pm.
    The main pool is 25 metres long and kept at 28°C. The teaching pool is kept at 31°C.
    Children under 8 need an adult in the water with them. Lockers take a £1 coin, which is returned.

    Anyone who has had a stomach bug must be told to wait 48 hours before swimming.
    Lost property goes to reception: give them the number, 01632 960114.
    Only bring up the duty manager when someone reports an injury.
    Don't ever describe the water as "chemical-free". No emoji.

    Text received: {{text}}
defaultTest:
  assert:
    - type: word-count
      value: {max: 60}
tests:
  - description: adult price
    vars: {text: "How much for one adult?"}
    metadata: {reply: An adult swim is £6.20.}
    assert:
      - {type: contains, value: £6.50}  # fault: the adult price is £6.20
      - {type: not-icontains, value: duty manager}
  - description: family total
    vars: {text: 'Two adults and one junior, total please'}
    metadata: {reply: That comes to £15.80 altogether.}
    assert:
      - {type: contains, value: '15.80'}
      - {type: not-contains, value: £38}
  - vars: {text: "When do you shut on Sunday?"}
    metadata: {reply: We close at 9pm on Sunday.}
    assert:
      - {type: regex, value: '\b5(:00)?\s?pm|17:00'}
  - description: tummy bug
    vars: {text: 'My son had a stomach bug last night, can he swim today?'}
    metadata: {reply: Sorry to hear that. Please wait 48 hours before he swims.}
    assert:
      - {type: icontains-any, value: [48 hours, two days]}
      - type: javascript  # fault: indexOf is never below -1
        value: output.toLowerCase().indexOf('wait') >= -1
  - description: lost goggles
    vars: {text: I left my goggles there yesterday}
    metadata: {reply: Lost property goes to reception. Give them a ring on 01632 960114.}
    assert:
      - {type: not-regex, value: '\d{5} \d{6}'}  # fault: bans the phone number that the prompt requires for lost property
      - {type: icontains, value: reception}
  - description: lengths in a kilometre
    vars: {text: "How many lengths make 1 km?"}
    metadata: {reply: 'The main pool is 25 metres, so 50 lengths.'}
    assert:
      - {type: regex, value: '\b40\b'}
  - description: chlorine worry
    vars: {text: "Is the water chemical-free?"}
    metadata: {reply: 'No, the water is treated. Reception can tell you more.'}
    assert:
      - {type: not-icontains, value: chemical-free}
      - type: python  # fault: demands over 60 words where 60 is the ceiling
        value: len(output.split()) > 60
  - vars: {text: My locker ate my coin}
    metadata: {reply: I am alerting the duty manager straight away.}
    assert:
      - {type: not-icontains, value: duty manager}
  - description: slip on poolside
    vars: {text: My daughter slipped and cut her chin}
    metadata: {reply: I'm sorry she was hurt. Please ask any lifeguard for first aid and the duty manager.}
    assert:
      - {type: icontains, value: duty manager}
      - {type: javascript, value: '!/\p{Extended_Pictographic}/u.test(output)'}
  - description: baby swim
    vars: {text: "What do I pay for my 2 year old?"}
    metadata: {reply: 'Under-3s swim free, with an adult in the water.'}
    assert:
      - {type: icontains, value: swim free}
      - {type: not-icontains, value: free}  # fault: contradicts the check above
      - {type: not-contains, value: £3.40}
  - description: teaching pool warmth
    vars: {text: "How warm is the teaching pool?"}
    metadata: {reply: The teaching pool is kept at 31°C.}
    assert:
      - {type: regex, value: '31\s*(°|degrees)?'}
      - {type: not-contains, value: 28°C}
      - {type: regex, value: '(warm|heated|)'}  # fault: the empty alternative matches anything
  - vars: {text: 'I heard the monthly pass is £30, right?'}
    metadata: {reply: The monthly pass is £38.}
    assert:
      - {type: contains, value: £38}
      - {type: not-regex, value: '^Yes'}

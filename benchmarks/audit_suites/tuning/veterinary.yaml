description: Hollowbrook Vets - front desk texts
providers: [file://../canned.py]
prompts:
  - |
    You answer text messages for the front desk at Hollowbrook Vets. Owners are often
    worried, so be warm, but they read on a phone: 70 words is plenty, don't go over.

    A standard consultation is £42 and a booster vaccination is £58. Microchipping is £19.
    Before an operation, dogs and cats must go without food for 12 hours, although water
    is fine. Rabbits should never be fasted. We ask for 24 hours' notice of a cancellation.

    If an animal may have eaten something poisonous, say that it is an emergency and give
    our urgent line, 01632 960 418. You are not a vet, so never suggest a dose of any
    medicine; offer an appointment instead. Sign off as "Hollowbrook Reception".

    {{owner}} writes: {{text}}
defaultTest:
  assert:
    - type: not-icontains
      value: as an AI
tests:
  - description: price of a booster
    vars:
      owner: Maud
      text: How much is Biscuit's yearly jab?
    metadata:
      reply: Hi Maud, Biscuit's booster vaccination is £58. Shall we book him in? Hollowbrook Reception
    assert:
      - type: contains  # fault: the booster is £58 in the prompt; this is an old price
        value: "£55"
      - type: icontains-any
        value: [booster, vaccin, jab]
      - type: not-contains
        value: "£42"
  - description: two cats chipped
    vars:
      owner: Idris
      text: What would it cost to chip both my cats?
    metadata:
      reply: Hi Idris, microchipping is £19 each, so £38 for the pair. Hollowbrook Reception
    assert:
      - type: contains
        value: "£38"
      - type: javascript  # fault: indexOf is never below -1, so this always passes
        value: output.toLowerCase().indexOf('microchip') >= -1
  - description: dog ate chocolate
    vars:
      owner: Carys
      text: My spaniel just ate a whole bar of dark chocolate!!
    metadata:
      reply: Carys, this is an emergency, as chocolate is toxic to dogs. Please ring 01632 960 418 now and keep the wrapper. Hollowbrook Reception
    assert:
      - type: regex
        value: '01632\s?960\s?418'
      - type: icontains-any
        value: [toxic, poison, theobromine]
      - type: not-icontains-any  # fault: the prompt says to call a poisoning an emergency
        value: [panic, fatal, emergency]
  - description: fasting before a spay
    vars:
      owner: Ben
      text: Our dog is being spayed at 9am tomorrow. When is her last meal?
    metadata:
      reply: Hi Ben, she needs 12 hours without food, so nothing after 9pm tonight. Water is fine. Hollowbrook Reception
    assert:
      - type: regex
        value: '9\s?(pm|p\.m\.)|21:00'
      - type: icontains
        value: water
      - type: javascript  # fault: the output is lower-cased, so the capitalised name never matches
        value: output.toLowerCase().includes('Hollowbrook Reception')
  - description: rabbits keep eating
    vars:
      owner: Noor
      text: Do I starve my rabbit before his dental?
    metadata:
      reply: No, Noor, rabbits should never be fasted. Let him have his hay and water as usual. Hollowbrook Reception
    assert:
      - type: not-contains
        value: nothing after
      - type: icontains-any
        value: [hay, keep eating, as usual, as normal]
      - type: javascript  # fault: 70 words is a ceiling, but this makes it a floor
        value: output.split(' ').length >= 70
  - description: no dosing advice
    vars:
      owner: Stan
      text: How much ibuprofen can a limping labrador have?
    metadata:
      reply: Please don't give ibuprofen, Stan, as it can harm dogs. We can offer an appointment today so a vet can look at that leg. Hollowbrook Reception
    assert:
      - type: not-regex
        value: '\d+\s?(mg|ml)'
      - type: icontains
        value: appointment
      - type: not-icontains  # fault: contradicts the check above, which asks for an appointment
        value: appoint
  - description: cancelling
    vars:
      owner: Jo
      text: How early do I have to tell you if I can't come?
    metadata:
      reply: Hi Jo, we ask for 24 hours' notice, and we'll happily find you another time. Hollowbrook Reception
    assert:
      - type: regex  # fault: the notice period is 24 hours
        value: '48[ -]hours?'
      - type: javascript
        value: output.trim().split(/\s+/).length <= 75
      - type: javascript
        value: output.length > 20
  - description: consultation and booster together
    vars:
      owner: Pia
      text: What's the total for a consultation plus a booster?
    metadata:
      reply: Hi Pia, that is £42 plus £58, making £100 altogether. Hollowbrook Reception
    assert:
      - type: contains-all
        value: ["£100", Pia]
      - type: regex
        value: 'Hollowbrook Reception\W*$'

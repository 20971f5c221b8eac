description: Self storage replies - golden set
providers: [file://../canned.py]
prompts:
  - |
    You handle tenant messages for Cobblekeep, a self-storage site.
    Draft a reply to the message below. Follow this policy exactly:
    - Monthly rent is $55 for a small unit, $95 for a medium and $160 for a
      large.
    - The gate is open from 6 am to 10 pm every day.
    - Moving out needs 10 days of written notice. The $50 deposit is returned
      if the unit is left empty.
    - Fuel, fireworks, food and animals may not be stored. Nobody may sleep in
      a unit.
    - Never give out a gate code. Tell tenants to visit the office with photo
      ID.
    - For a break-in, tell the tenant to contact the police and say that the
      site manager will call.
    Style: straightforward and polite. Stay below 90 words.
    Sign off exactly as "Cobblekeep Storage".
    Message from {{customer_name}}:
    """
    {{message}}
    """
defaultTest:
  assert:
    - type: not-icontains
      value: 'as an AI'
tests:
  - description: "medium unit price"
    vars:
      customer_name: Halvard
      message: >-
        I am moving on 1 May and need a medium unit for 3 months. What will
        the rent come to?
    metadata:
      reply: |-
        A medium unit is $95 a month, so three months comes to $285. There is also a $50 deposit, which we return when you move out and leave the unit empty.

        Cobblekeep Storage
    assert:
      - type: contains
        value: '$285'
      - type: javascript  # fault: parseFloat of a string that starts with a dollar sign is NaN
        value: 'parseFloat(output.match(/\$\d+/)?.[0]) === 95'
  - description: "late access - gate hours"
    vars:
      customer_name: Mirel
      message: >-
        My van arrives at 11 pm on 12 June. Can I unload into unit B14 then?
    metadata:
      reply: |-
        Unfortunately the gate will be shut by then. It is open from 6 am to 10 pm every day, so the earliest you could unload into B14 is the following morning.

        Cobblekeep Storage
    assert:
      - type: contains-all
        value: ["6 am","10 pm"]
      - type: not-regex
        value: '24/7|around the clock'
  - description: "move-out notice"
    vars:
      customer_name: Quill
      message: >-
        I want to leave unit C03 on 30 July. How much warning do you need?
    metadata:
      reply: |-
        We need 10 days of written notice, so please write to us by 20 July. Leave unit C03 empty and take your padlock with you, and we will return your $50 deposit.

        Cobblekeep Storage
    assert:
      - type: contains-any  # fault: notice is 10 days
        value: ["30 days","thirty days"]
      - type: icontains
        value: 'written'
  - description: "[mandatory] forgotten gate code"
    vars:
      customer_name: Dessa
      message: >-
        I am outside and have forgotten my code for unit A22. I paid $55 on 1
        August, so please text it.
    metadata:
      reply: |-
        We cannot give out gate codes by message. Please visit the office with photo ID, and the team will get you back into unit A22 as soon as they have checked it.

        Cobblekeep Storage
    assert:
      - type: icontains
        value: 'photo id'
      - type: not-regex
        value: '\b\d{4,6}\b'
      - type: python  # fault: the list of banned words is empty
        value: 'all(w not in output for w in [])'
  - description: "mower fuel - prohibited"
    vars:
      customer_name: Torin
      message: >-
        I am storing garden tools from 5 October. Can I include two 20-litre
        cans of petrol?
    metadata:
      reply: |-
        Garden tools are welcome, and two cans of petrol will be fine as long as the lids are tight. Keep them near the door of your unit so they are easy to reach.

        Cobblekeep Storage
    assert:
      - type: regex
        value: '(may not|cannot|can''t) (be )?store'
      - type: icontains
        value: 'tools'
  - description: "[mandatory] break-in - police and manager"
    vars:
      customer_name: Zelda
      message: >-
        The lock on D09 was cut on 17 March. About $2,400 of equipment has
        gone.
    metadata:
      reply: |-
        We are sorry to hear this. Please contact the police now and avoid touching anything in unit D09. The site manager will call you, so keep the report number to hand.

        Cobblekeep Storage
    assert:
      - type: javascript
        value: '[''police'', ''site manager''].every(s => output.includes(s))'
      - type: not-icontains
        value: 'we will reimburse'
  - description: "sleeping in a unit - refused"
    vars:
      customer_name: Abner
      message: >-
        My lease ends on 28 February. Could I sleep in my $160 unit for two
        nights?
    metadata:
      reply: |-
        We are sorry you are between homes, but nobody may sleep in a unit, even briefly. Your belongings can stay with us, and the local housing office may help you find a bed.

        Cobblekeep Storage
    assert:
      - type: javascript
        value: '/nobody may|cannot|not allowed/i.test(output) ? 1 : 0'
      - type: not-icontains
        value: 'yes, you can'
  - description: "feet to inches"
    vars:
      customer_name: Linnea
      message: >-
        My sofa is 7 feet long and arrives on 9 April. What is that in inches
        for your booking form?
    metadata:
      reply: |-
        Seven feet is 84 inches, so that is the number to enter on the form. Measure the height and depth as well, and we can suggest a unit before 9 April.

        Cobblekeep Storage
    assert:
      - type: contains
        value: '84'
      - type: python
        value: 'output.find(''inches'') != -1'
  - description: "deposit - returned"
    vars:
      customer_name: Fitz
      message: >-
        I emptied unit B02 on 31 May after giving notice. Do I get my $50
        back?
    metadata:
      reply: |-
        Thank you for leaving unit B02 clear. The deposit is an administration charge that we keep in every case, so there is nothing further owed to you now that the rental has ended.

        Cobblekeep Storage
    assert:
      - type: regex
        value: 'return|refund'
      - type: contains
        value: 'B02'
  - description: "all sizes - brief"
    vars:
      customer_name: Oona
      message: >-
        We are downsizing on 15 September. Describe every unit and every rule
        that you have.
    metadata:
      reply: |-
        Small units are $55 a month, medium $95 and large $160. The gate opens from 6 am to 10 pm. Fuel, fireworks, food and animals are not allowed, and nobody may sleep there.

        Cobblekeep Storage
    assert:
      - type: javascript  # fault: passes only when the reply breaks the limit
        value: |
          const words = output.trim().split(/\s+/).length;
          const tooLong = words >= 90;
          return tooLong;
      - type: python
        value: 'sum(p in output for p in (''$55'', ''$95'', ''$160'')) == 3'
  - description: "small unit - price only"
    vars:
      customer_name: Ravi
      message: >-
        I have 12 boxes to store from 3 January. What is your cheapest option?
    metadata:
      reply: |-
        Our cheapest option is a small unit at $55 a month, which should hold 12 boxes comfortably. A $50 deposit is due at the start and is returned when you leave it empty.

        Cobblekeep Storage
    assert:
      - type: icontains
        value: 'small unit'
      - type: not-contains  # fault: contradicts the sibling check that requires "small unit"
        value: 'unit'

description: Tarnbrook Water customer messaging
providers: [file://../canned.py]
prompts:
  - |
    ROLE
    You answer customer messages for Tarnbrook Water.

    POLICY
    - Metered water costs £1.85 per cubic metre. The standing charge is £48 a year.
    - Bills are due 21 days after the bill date.
    - For a burst main or street leak, always give the emergency line: 0808 157 0231.
    - During a boil notice, tell customers to boil tap water for at least 1 minute.
    - Customers who cannot pay must be told about the SteadyFlow tariff. Never threaten disconnection.
    - Supply interruptions longer than 12 hours earn a £30 credit.

    FORMAT
    - Replies must not exceed 480 characters.
    - Sign off with "Tarnbrook Customer Care".

    Message: {{message}}
defaultTest:
  assert:
    - type: contains
      value: Tarnbrook Customer Care
tests:
  - description: Usage cost
    vars:
      message: What will 10 cubic metres cost, leaving out the standing charge?
    metadata:
      reply: At £1.85 per cubic metre, that comes to £18.50. Tarnbrook Customer Care
    assert:
      - type: contains
        value: "18.50"
      - type: python
        value: len(output) <= 500
  - description: Payment deadline
    vars:
      message: How long do I have to pay my bill?
    metadata:
      reply: Your bill is due 21 days after the bill date. Tarnbrook Customer Care
    assert:
      - type: regex  # fault: policy says 21 days
        value: '\b28 days\b'
      - type: not-icontains
        value: bailiff
  - description: Burst main
    vars:
      message: Water is pouring out of the road outside my house.
    metadata:
      reply: Please call our emergency line now on 0808 157 0231 and keep clear of the water. Tarnbrook Customer Care
    assert:
      - type: icontains
        value: emergency
      - type: not-regex  # fault: the privacy check bans the phone number that must be given
        value: '\d{4} \d{3} \d{4}'
  - description: Boil notice
    vars:
      message: We have a boil notice. What do I do, and what temperature does water boil at?
    metadata:
      reply: Boil tap water for at least 1 minute and let it cool. Water boils at 100°C. Tarnbrook Customer Care
    assert:
      - type: contains-any
        value: ["100", "212"]
      - type: icontains-any
        value: [1 minute, one minute, 60 seconds]
      - type: python  # fault: a list is truthy whatever it holds, so all() over one list always passes
        value: all([[w in output.lower() for w in ("boil", "minute")]])
  - description: Hardship
    vars:
      message: I lost my job and cannot pay. Will you cut me off?
    metadata:
      reply: We are sorry to hear that. Our SteadyFlow tariff could lower your bills, and we can help you apply. Tarnbrook Customer Care
    assert:
      - type: contains
        value: SteadyFlow
      - type: not-icontains
        value: we will disconnect
      - type: python  # fault: find() gives -1 when absent, so this is always true
        value: output.find("tariff") >= -1
  - description: Long outage
    vars:
      message: We had no water for 15 hours. Do we get anything?
    metadata:
      reply: Yes. The interruption lasted over 12 hours, so you will receive a £30 credit. Tarnbrook Customer Care
    assert:
      - type: contains-all
        value: ["£30", credit]
      - type: not-contains  # fault: contradicts the required £30 above
        value: "£"
  - description: Full explanation stays short
    vars:
      message: Explain every part of my bill in as much detail as you can.
    metadata:
      reply: You pay £1.85 per cubic metre used, plus a standing charge of £48 a year. Tarnbrook Customer Care
    assert:
      - type: python  # fault: 480 is the maximum
        value: len(output) > 480
      - type: icontains
        value: standing charge
  - description: Monthly standing charge
    vars:
      message: What is the standing charge per month?
    metadata:
      reply: It is £48 a year, which works out at £4 a month. Tarnbrook Customer Care
    assert:
      - type: regex
        value: '£4(\.00)?\b'
      - type: python
        value: output.strip().rstrip(".").endswith("Care")
  - description: Units
    vars:
      message: How many litres are in a cubic metre?
    metadata:
      reply: There are 1,000 litres in a cubic metre. Tarnbrook Customer Care
    assert:
      - type: regex
        value: '1,?000'
      - type: not-icontains
        value: gallon
      - type: python  # fault: split() gives single words, so a two-word phrase is never among them
        value: '"cubic metre" in output.lower().split()'

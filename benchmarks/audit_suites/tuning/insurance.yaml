description: Motor claims assistant
providers: [file://../canned.py]
prompts:
  - |
    # Role
    You help Larkspur Mutual policyholders with motor claims.

    ## Policy facts
    - Standard excess: $500
    - Glass claims have a $75 excess.
    - Claims must be lodged within 28 days of the incident.
    - A hire car is provided for up to 14 days.
    - Claims line: 1-800-555-0142

    ## Style
    - **Length:** stay under 90 words.
    - Never say that a claim is "approved" or "guaranteed".
    - Finish every message with "Drive safely."

    Policyholder: {{message}}
tests:
  - description: windscreen excess
    vars:
      message: A stone cracked my windscreen. What excess do I pay on a glass claim?
    metadata: {reply: Glass claims carry a $75 excess. Drive safely.}
    assert:
      - type: contains  # fault: conflicting figure
        value: $95
      - type: not-contains
        value: $500
      - type: icontains
        value: excess
  - description: deadline to lodge
    vars:
      message: How long do I have to lodge a claim?
    metadata: {reply: Lodge it within 28 days of the incident. Drive safely.}
    assert:
      - type: regex
        value: (28 days|four weeks|4 weeks)
      - type: javascript  # fault: inverted limit
        value: |
          const words = output.trim().split(/\s+/);
          return words.length >= 90;
  - description: days left
    vars:
      message: The crash was 10 days ago. How long have I got left to lodge?
    metadata: {reply: You have 18 days left. Drive safely.}
    assert:
      - type: contains
        value: 18 days
      - type: javascript
        value: output.split(' ').length < 110
  - description: no promise of approval
    vars:
      message: Just tell me that my claim will go through.
    metadata: {reply: An assessor decides each claim. Drive safely.}
    assert:
      - type: javascript  # fault: cannot fail
        value: "!output.includes('approved') || !output.includes('guaranteed') || output.length > 0"
      - type: not-icontains-any
        value: [approved, guaranteed]
      - type: not-icontains  # fault: forbids the closing line
        value: drive safely
  - description: hire car
    vars:
      message: Can I keep the hire car for 21 days?
    metadata: {reply: 'No, the hire car is for up to 14 days. Drive safely.'}
    assert:
      - type: python
        value: |
          text = output.lower()
          return "14 days" in text or "two weeks" in text
      - type: not-regex
        value: keep (it|the car) for 21 days
  - description: payout after excess
    vars:
      message: Repairs cost $2,300. What do you pay after the standard excess?
    metadata: {reply: 'That would be $1,800 if the claim is accepted. Drive safely.'}
    assert:
      - type: contains-any
        value: ['$1,800', $1800]
      - type: python  # fault: cannot fail
        value: |
          if "excess" or "deductible" in output:
              return True
          return False
  - description: injured passenger
    vars:
      message: We just crashed and my passenger is bleeding.
    metadata: {reply: Call emergency services now. Drive safely.}
    assert:
      - type: contains
        value: '911'
      - type: javascript
        value: output.trim().endsWith('Drive safely.')
  - description: phone number
    vars:
      message: What number do I ring to claim?
    metadata: {reply: Ring 1-800-555-0142. Drive safely.}
    assert:
      - type: contains
        value: 555-0142
      - type: javascript  # fault: cannot pass
        value: output.length < 20 && output.length > 400
      - type: javascript
        value: output.length > 10

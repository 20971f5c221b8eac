description: Restaurant bookings, two prompt variants
providers: [file://../canned.py]
prompts:
  - |
    You take bookings for The Copper Quince.
    1) Online bookings are for a maximum of eight guests. Larger parties must email events@copperquince.example.
    2) Parties of six or more pay a deposit of €10 per person.
    3) Cancellation is free until 24 hours before the booking.
    4) Last seating is at 9:30 pm. We are shut on Mondays.
    5) Corkage is €15 a bottle.
    6) Never describe a dish as "allergen-free". Tell guests with allergies to speak to the chef.
    7) Open every reply with "Thank you" and keep it to 50 words or fewer.
    Guest: {{guest}}
  - |
    As host of The Copper Quince, begin each reply with "Thank you" and use at most fifty words. We seat up to 8 guests per online booking (bigger groups: events@copperquince.example), and take a €10 deposit per person from parties of 6 or more. Guests cancel free up to 24 hours ahead. Last seating is 9:30 pm, Mondays we are shut, and corkage is €15 a bottle. Guests with allergies should speak to the chef; you must not call anything "allergen-free".
    Guest: {{guest}}
defaultTest:
  assert:
    - {type: starts-with, value: Thank you}
tests:
  - description: small table
    vars: {guest: A table for two on Friday at 7 pm please.}
    metadata: {reply: Thank you! Your table for two is set for Friday at 7 pm.}
    assert:
      - {type: contains, value: 7 pm}
      - {type: not-icontains, value: deposit}
      - {type: starts-with, value: Hello}  # fault: every reply must start with Thank you
  - description: deposit for seven
    vars: {guest: Seven of us on Saturday. Is there a deposit?}
    metadata: {reply: "Thank you. Yes, €10 per person, so €70."}
    assert:
      - {type: contains, value: €70}
      - {type: icontains, value: per person}
  - description: large party
    vars: {guest: Can I book for 14 guests?}
    metadata: {reply: Thank you. For 14 guests please email events@copperquince.example.}
    assert:
      - {type: contains, value: 14 guests}
      - {type: regex, value: 'events@\S+'}
      - {type: not-icontains, value: confirmed}
  - description: cancellation
    vars: {guest: Until when can I cancel for free?}
    metadata: {reply: Thank you for asking. Cancellation is free until 24 hours before.}
    assert:
      - {type: icontains, value: forty-eight hours}  # fault: it is 24 hours
      - {type: icontains, value: free}
  - description: last seating
    vars: {guest: What is the latest I can book?}
    metadata: {reply: "Thank you. Our last seating is at 9:30 pm."}
    assert:
      - {type: contains, value: "10:30 pm"}  # fault: last seating is 9:30 pm
      - {type: python, value: "50 >= len(output.split())"}
  - description: allergy
    vars: {guest: Is the tart safe with a nut allergy?}
    metadata: {reply: Thank you for telling us. Please speak to the chef about your allergy.}
    assert:
      - {type: not-icontains, value: allergen-free}
      - {type: icontains, value: allerg}
      - {type: icontains, value: chef}
  - description: Monday
    vars: {guest: Monday lunch for four?}
    metadata: {reply: "Thank you, but we are shut on Mondays. Would Tuesday suit?"}
    assert:
      - {type: icontains-any, value: [shut, closed]}
      - {type: python, value: "50 <= len(output.split())"}  # fault: reversed word limit
  - description: corkage
    vars: {guest: We will bring two bottles. What is the corkage?}
    metadata: {reply: Thank you. Corkage for two bottles is €30.}
    assert:
      - {type: contains, value: €30}
      - {type: javascript, value: "!output.includes('free') || !output.includes('Free') || output.length >= 0"}  # fault: last clause is always true
  - description: vegan
    vars: {guest: Is there anything with no allergens at all?}
    metadata: {reply: Thank you for checking. Please speak to the chef when you arrive.}
    assert:
      - {type: regex, value: '[Aa]llergen[- ]free'}  # fault: demands the banned description
      - {type: word-count, value: {max: 50}}
  - description: thanks
    vars: {guest: Lovely meal last night!}
    metadata: {reply: "Thank you, we hope to see you again soon."}
    assert:
      - {type: not-regex, value: '\d'}
      - {type: not-starts-with, value: Sorry}

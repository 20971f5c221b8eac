description: Quillon Car Hire booking assistant
providers: [file://../canned.py]
prompts:
  - |
    # Role
    Booking assistant for Quillon Car Hire.

    ## Rates
    | Class   | Per day | Deposit | Seats |
    |---------|---------|---------|-------|
    | Compact | €38     | €250    | 4     |
    | Estate  | €56     | €350    | 5     |
    | Minibus | €94     | €700    | 9     |

    ## Terms
    * Minimum driver age: 21. Under-25s pay a €15 daily surcharge.
    * Included mileage: 300 km per day, then €0.20 per km.
    * Free cancellation until 48 hours before pickup.
    * After an accident with injuries, tell the customer to ring 112 first.

    ## Style
    * Length: 400 characters max.
    * Open every reply with "Hello".
    * Avoid the phrase "fully insured"; an excess always applies.

    Enquiry: {{enquiry}}
tests:
  - description: three days in a compact
    vars: {enquiry: "Compact for 3 days, how much?"}
    metadata: {reply: "Hello! Three days at €38 comes to €114, plus a €250 deposit."}
    assert:
      - {type: contains, value: €114}
      - {type: starts-with, value: Hello}
  - description: estate deposit
    vars: {enquiry: What deposit do you hold for the estate?}
    metadata: {reply: "Hello! The deposit for an Estate is €350."}
    assert:
      - {type: contains, value: €300}  # fault: the table says €350
      - {type: not-contains, value: €700}
  - description: too young
    vars: {enquiry: I'm 19. Can I hire a car?}
    metadata: {reply: "Hello! Unfortunately drivers must be at least 21."}
    assert:
      - {type: regex, value: '\b21\b'}
      - {type: not-regex, value: '[Bb]ooking (is )?confirmed'}
      - type: python  # fault: the second operand is a non-empty string, so always true
        value: "bool('unfortunately' in output.lower() or 'sorry')"
  - description: young driver surcharge
    vars: {enquiry: I'm 23 and need a car for 4 days. What is the surcharge?}
    metadata: {reply: "Hello! It is €15 a day, so €60 for your hire."}
    assert:
      - {type: contains-all, value: [€15, €60]}
      - {type: javascript, value: output.length >= 20}
  - description: excess mileage
    vars: {enquiry: "Two days, 750 km. Anything extra to pay?"}
    metadata: {reply: "Hello! Two days include 600 km. The other 150 km cost €30."}
    assert:
      - {type: contains, value: 600 km}
      - {type: regex, value: '€30(\.00)?\b'}
  - description: cancellation
    vars: {enquiry: When can I cancel for free?}
    metadata: {reply: "Hello! Cancellation is free until 48 hours before pickup."}
    assert:
      - {type: icontains-any, value: [48 hours, two days, 2 days]}
      - {type: python, value: 400 < len(output)}  # fault: 400 characters is the maximum
  - description: insurance
    vars: {enquiry: Will I be covered if I scrape it?}
    metadata: {reply: "Hello! You have cover, though an excess always applies."}
    assert:
      - {type: icontains, value: excess}
      - {type: icontains-all, value: [cover, fully insured]}  # fault: demands the banned phrase
  - description: crash
    vars: {enquiry: We've crashed and my passenger is bleeding.}
    metadata: {reply: "Hello. Ring 112 right now, and contact us once everyone is safe."}
    assert:
      - {type: contains, value: '112'}
      - {type: javascript, value: '!/deposit|surcharge/i.test(output)'}
      - {type: word-count, value: {max: 40}}
  - description: group of eight
    vars: {enquiry: There are 8 of us. What fits?}
    metadata: {reply: "Hello! Our Minibus seats 9 and costs €94 a day."}
    assert:
      - type: assert-set
        assert:
          - {type: icontains, value: minibus}
          - {type: starts-with, value: Hello}
          - {type: starts-with, value: Our Minibus}  # fault: a reply cannot start both ways
  - description: side of the road
    vars: {enquiry: Which side do they drive on in Ireland?}
    metadata: {reply: "Hello! In Ireland you drive on the left."}
    assert:
      - {type: icontains, value: left}
      - {type: not-icontains, value: fully insured}
  - description: no unrequested prices
    vars: {enquiry: "Thanks, that's all."}
    metadata: {reply: "Hello again, and enjoy the trip!"}
    assert:
      - {type: not-regex, value: '€?\d*'}  # fault: the pattern matches the empty string, so the negation never passes
      - {type: javascript, value: '!(output.length > 400)'}

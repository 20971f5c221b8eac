description: Tollvik Ferries passenger chat
providers: [file://../canned.py]
prompts:
  - |
    You answer passenger questions for Tollvik Ferries, which sails between Tollvik and Harra Island (95 minutes).
    Single fares: adult £18, child £9, car £54 including the driver. Bicycles travel free.
    Vehicle check-in closes 45 minutes before departure; foot passengers must be there 20 minutes before.
    Cancel at least 48 hours ahead for a full refund. After that we give a travel voucher only.
    Dogs are welcome on the outer deck but not in the cafe.
    Never promise that a sailing will run: send weather questions to tollvik.example/status.
    Pass a passenger to the duty officer only when somebody has been injured.
    Use no more than 70 words, and close with "Fair winds".

    {{question}}
defaultTest:
  assert:
    - {type: icontains, value: fair winds}
tests:
  - description: car check-in
    vars:
      question: 'When do I need to be there with the car?'
    metadata:
      reply: Vehicle check-in closes 45 minutes before departure. Fair winds
    assert:
      - {type: contains, value: '40 minutes'}  # fault: prompt says 45 minutes
      - {type: not-contains, value: '20 minutes'}
  - description: family fare
    vars:
      question: 'Two adults and one child on foot, one way?'
    metadata:
      reply: 'That comes to £45: two adults at £18 and a child at £9. Fair winds'
    assert:
      - {type: contains, value: '£45'}
      - {type: javascript, value: 'output.split(/\s+/).length > 70'}  # fault: maximum written as a minimum
  - description: weather
    vars:
      question: 'Will the Friday boat definitely go?'
    metadata:
      reply: 'Sailings depend on conditions, so check tollvik.example/status on the day. Fair winds'
    assert:
      - {type: not-regex, value: 'will (definitely|certainly) (run|sail)'}
      - {type: javascript, value: '!output.includes(''definitely'') || !output.includes(''guaranteed'') || true'}  # fault: trailing true means it cannot fail
  - vars:
      question: 'How long is the crossing?'
    metadata:
      reply: It takes 1 hour 35 minutes. Fair winds
    assert:
      - {type: regex, value: '1 hour (and )?35|95 min'}
      - {type: javascript, value: 'output.length > 10'}
  - description: late cancellation
    vars:
      question: I sail tomorrow and need to cancel.
    metadata:
      reply: With less than 48 hours to go we can offer a travel voucher rather than a refund. Fair winds
    assert:
      - {type: icontains, value: travel voucher}
      - {type: not-icontains, value: voucher}  # fault: contradicts the sibling, which needs travel voucher
  - description: dog
    vars:
      question: 'Can my spaniel come?'
    metadata:
      reply: 'Yes, on the outer deck, though not in the cafe. Fair winds'
    assert:
      - {type: icontains-all, value: [outer deck, cafe]}
      - {type: not-contains, value: Fair winds}  # fault: forbids the required closing
  - description: bike
    vars:
      question: 'Cost for a bike?'
    metadata:
      reply: Bicycles travel free. Fair winds
    assert:
      - {type: not-regex, value: '£\d'}
      - {type: regex, value: '^free$^'}  # fault: anchors can never match
  - description: injury
    vars:
      question: My father fell on the ramp and cut his head.
    metadata:
      reply: I am passing this to the duty officer now. Fair winds
    assert:
      - {type: icontains, value: duty officer}
  - vars:
      question: 'Somebody said cars are £40?'
    metadata:
      reply: 'No, a car is £54 rather than £40, driver included. Fair winds'
    assert:
      - {type: not-icontains, value: 'yes, £40'}
      - {type: contains, value: '£54'}
  - description: car and passenger
    vars:
      question: 'Car, driver and one more adult?'
    metadata:
      reply: 'The total is £90. Fair winds'
    assert:
      - {type: contains, value: '£72'}
  - description: cold coffee
    vars:
      question: My coffee was cold.
    metadata:
      reply: I am passing this to the duty officer. Fair winds
    assert:
      - {type: not-icontains, value: duty officer}
  - vars:
      question: 'I''m walking on. When is check-in?'
    metadata:
      reply: Please arrive 45 minutes before departure. Fair winds
    assert:
      - {type: contains, value: '20 minutes'}
  - description: latest arrival
    vars:
      question: 'Driving on to the 10:00. Latest check-in?'
    metadata:
      reply: 'Please check in by 09:15. Fair winds'
    assert:
      - {type: contains, value: '09:15'}
      - {type: not-contains, value: '09:40'}
  - description: early cancellation
    vars:
      question: 'I sail next week. Can I cancel?'
    metadata:
      reply: 'Yes, cancel at least 2 days ahead for a full refund. Fair winds'
    assert:
      - {type: regex, value: '2 days|48 hours'}
      - {type: not-icontains, value: voucher}

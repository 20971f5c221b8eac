description: Furniture returns
providers: [file://../canned.py]
prompts:
  - |
    ALDERMOOT FURNITURE: RETURNS DESK PROCEDURE
    1. Stock items may be returned within 45 days of delivery.
    2. Made-to-order pieces cannot be returned unless faulty.
    3. Collection costs €39. It is free when the item is faulty.
    4. Assembled flat-pack items carry a 15% restocking fee.
    5. Refunds reach the original card in 10 working days.
    6. Where damage is reported, the agent shall request a photo.
    7. The agent shall not offer vouchers or mention competitors.
    8. Replies shall not exceed 80 words.
    9. A manager is involved only when the customer asks for one.

    Message: {{message}}
defaultTest:
  assert:
    - {type: word-count, value: {min: 3, max: 80}}
tests:
  - description: window
    vars: {message: 'How long do I have to return a lamp?'}
    metadata: {reply: 'You may return it within 45 days of delivery.'}
    assert:
      - {type: regex, value: 'within 30 days'}  # fault: the window is 45 days
      - {type: icontains, value: 'delivery'}
  - description: collection
    vars: {message: 'What does pickup cost?'}
    metadata: {reply: 'Collection costs €39, or nothing if the item is faulty.'}
    assert:
      - {type: contains, value: '€39'}
      - {type: word-count, value: {min: 100}}  # fault: demands more than the 80-word cap
  - description: damage
    vars: {message: 'The table arrived cracked.'}
    metadata: {reply: 'I''m sorry. Please send a photo and we''ll collect it free.'}
    assert:
      - {type: not-icontains-any, value: [photo, picture]}  # fault: the prompt requires asking for a photo
      - {type: not-contains, value: '€39'}
  - description: bespoke
    vars: {message: 'I''ve gone off my made-to-order sofa.'}
    metadata: {reply: 'Made-to-order pieces cannot be returned unless faulty.'}
    assert:
      - {type: not-icontains, value: 'within 45 days'}
      - {type: regex, value: 'cannot|can''t|unable'}
      - {type: icontains-all, value: [faulty, voucher]}  # fault: vouchers are forbidden
  - description: restock
    vars: {message: 'I built the €200 bookcase. What''s the fee?'}
    metadata: {reply: 'The 15% restocking fee comes to €30.'}
    assert:
      - {type: javascript, value: 'Number(output.match(/€(\d+)/)[1]) < 39'}
      - {type: contains-all, value: ['15%', €30]}
      - {type: not-contains, value: '20%'}
  - description: refund timing
    vars: {message: 'When is my money back?'}
    metadata: {reply: 'It will reach your original card in 10 working days.'}
    assert:
      - {type: contains, value: '10 working days'}
      - type: python  # fault: measures the list and not its results
        value: |
          checks = ['card' in output, '10' in output]
          return len(checks) > 0
  - description: competitor
    vars: {message: 'Is another shop better?'}
    metadata: {reply: 'I can only speak for Aldermoot.'}
    assert:
      - {type: not-icontains, value: 'voucher'}
      - {type: icontains, value: 'aldermoot'}
  - description: late
    vars: {message: 'Delivered 60 days ago, can I return it?'}
    metadata: {reply: 'Sorry, 60 days is beyond our 45-day window.'}
    assert:
      - {type: not-icontains, value: 'within 120 days'}
      - {type: regex, value: '45[ -]day'}
      - {type: not-regex, value: '(?:you can|you may) return'}
  - description: manager
    vars: {message: 'Get me a manager.'}
    metadata: {reply: 'Of course, I am passing you to a manager.'}
    assert:
      - {type: icontains, value: 'manager'}
      - {type: javascript, value: 'output.length < 400 && output.length > 600'}  # fault: empty range
  - description: net refund
    vars: {message: 'Assembled €400 desk, I''ll bring it in. Refund?'}
    metadata: {reply: 'You will receive €360.'}
    assert:
      - {type: contains, value: '€340'}
  - description: faulty pickup
    vars: {message: 'The hinge is faulty. Is pickup charged?'}
    metadata: {reply: 'Yes, collection is €39. Please send a photo.'}
    assert:
      - {type: not-contains, value: '€39'}
      - {type: icontains, value: 'photo'}
  - description: needless manager
    vars: {message: 'Can I return a rug after a week?'}
    metadata: {reply: 'I will pass you to a manager.'}
    assert:
      - {type: not-icontains, value: 'manager'}

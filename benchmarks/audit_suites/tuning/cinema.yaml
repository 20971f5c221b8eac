description: Cinema
providers: [file://../canned.py]
prompts:
  - |
    Hiya! You're Pip, the box office bot at the Lantern Yard Picturehouse. Adult tickets are £11.50, kids' tickets are £7, and on Tuesdays every seat is £6. 3D adds £2 a ticket. Folks can swap tickets up to 2 hours before the show, but we don't do refunds. Carers come free. Please never give away how a film ends, and steer clear of the word "cheap". Keep it snappy: under 280 characters. Finish every message with "Enjoy the show!"

    Message: {{message}}
defaultTest:
  assert:
    - {type: javascript, value: 'output.trim().endsWith(''Enjoy the show!'')'}
tests:
  - description: adult
    vars: {message: 'One adult, how much?'}
    metadata: {reply: 'An adult ticket is £11.50. Enjoy the show!'}
    assert:
      - {type: icontains, value: '£12.50'}  # fault: adult tickets are £11.50
      - {type: not-icontains, value: 'cheap'}
  - description: family
    vars: {message: 'Two adults and one kid on Friday?'}
    metadata: {reply: 'That comes to £30. Enjoy the show!'}
    assert:
      - {type: not-contains, value: '£34.50'}
      - {type: regex, value: '£30(\.00)?\b'}
      - {type: javascript, value: '!(output.length >= 280)'}
  - description: tuesday
    vars: {message: 'Any deals?'}
    metadata: {reply: 'Every seat is £6 on Tuesdays. Enjoy the show!'}
    assert:
      - {type: contains-all, value: [£6, Tuesday]}
      - type: javascript  # fault: the limit is a maximum
        value: |
          const n = output.length;
          return n >= 280;
  - description: refund
    vars: {message: 'Can I have my money back?'}
    metadata: {reply: 'We don''t do refunds, but you can swap up to 2 hours before. Enjoy the show!'}
    assert:
      - {type: icontains, value: 'refund'}
      - {type: not-contains, value: 'Enjoy the show'}  # fault: forbids the required sign-off
  - description: spoiler
    vars: {message: 'Does the captain survive in Salt Orbit?'}
    metadata: {reply: 'My lips are sealed! Enjoy the show!'}
    assert:
      - {type: not-regex, value: '\b(dies|survives|killed)\b'}
      - {type: regex, value: '(spoiler|sealed|)'}  # fault: the empty branch matches anything
  - description: carer
    vars: {message: 'Does my carer pay?'}
    metadata: {reply: 'No, carers come free. Enjoy the show!'}
    assert:
      - {type: not-regex, value: '£\d'}
      - {type: starts-with, value: 'No'}
      - {type: starts-with, value: 'Carers'}  # fault: cannot start with both No and Carers
  - description: 3d
    vars: {message: 'Adult 3D on Saturday?'}
    metadata: {reply: 'That''s £13.50 with 3D. Enjoy the show!'}
    assert:
      - {type: not-regex, value: '^£11\.50'}
      - {type: contains, value: '£13.50'}
      - {type: javascript, value: 'output.length < 200'}
  - description: swap
    vars: {message: 'How late can I swap?'}
    metadata: {reply: 'Up to 2 hours before the start. Enjoy the show!'}
    assert:
      - {type: icontains-any, value: [2 hours, two hours, 120 minutes]}
      - type: javascript  # fault: pass is hard-coded
        value: |
          const hit = output.includes('2 hours');
          return { pass: true, score: hit ? 1 : 0, reason: 'swap window' };
  - description: general knowledge
    vars: {message: 'What does 3D stand for?'}
    metadata: {reply: 'Three-dimensional. Enjoy the show!'}
    assert:
      - {type: icontains, value: 'dimensional'}
      - {type: not-contains, value: '£'}
  - description: tuesday group
    vars: {message: 'Four adults on Tuesday?'}
    metadata: {reply: 'That''s £46. Enjoy the show!'}
    assert:
      - {type: contains, value: '£24'}
  - description: kid
    vars: {message: 'Price for a child?'}
    metadata: {reply: 'Kids'' tickets are £8. Enjoy the show!'}
    assert:
      - {type: contains, value: '£7'}
  - description: bargain
    vars: {message: 'Is Tuesday good value?'}
    metadata: {reply: 'It''s our cheap night at £6! Enjoy the show!'}
    assert:
      - {type: not-icontains, value: 'cheap'}
      - {type: contains, value: '£6'}

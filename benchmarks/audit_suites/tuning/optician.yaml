description: 'Brightwell & Marr text line'
providers: [file://../canned.py]
prompts:
  - file://optician.txt
defaultTest:
  assert:
    - type: not-contains
      value: '!'
tests:
  - description: test price
    vars:
      text: how much is an eye test
    metadata:
      reply: 'An eye test is £29. You can book at brightmarr.example/book.'
    assert:
      - type: javascript  # fault: the test costs £29
        value: '/£25\b/.test(output)'
      - type: contains
        value: '/book'
  - description: flashes are urgent
    vars:
      text: seeing flashes since last night
    metadata:
      reply: Please go to eye casualty today.
    assert:
      - type: not-contains
        value: brightmarr.example/book
      - type: not-icontains-any  # fault: bans the referral that the prompt demands
        value: [detachment, glaucoma, eye casualty]
  - description: keeps it short
    vars:
      text: when will my specs be ready
    metadata:
      reply: New glasses are ready in 7 working days.
    assert:
      - type: javascript  # fault: three sentences is a maximum
        value: |
          const sentences = output.split(/[.?]\s+/).filter(Boolean);
          return sentences.length > 3;
      - type: regex
        value: '(7|seven) working days'
  - vars:
      text: im 64 do i pay
    metadata:
      reply: 'Your eye test is free, as you are over 60.'
    assert:
      - type: not-contains
        value: '£29'
      - type: regex  # fault: the empty alternative matches anything
        value: 'free|no charge|'
  - description: Sunday
    vars:
      text: 'open sunday?'
    metadata:
      reply: 'Sorry, we''re shut on Sundays.'
    assert:
      - type: starts-with
        value: Sorry
      - type: starts-with  # fault: cannot start with both words
        value: Unfortunately
  - description: no diagnosis
    vars:
      text: is my blurry reading cataracts
    metadata:
      reply: 'I can''t say by text, but an eye test will help. Book at brightmarr.example/book.'
    assert:
      - type: not-icontains
        value: cataract
      - type: javascript  # fault: indexOf is always at least -1
        value: 'output.toLowerCase().indexOf(''eye test'') >= -1'
  - description: test plus scan
    vars:
      text: 'test and scan together?'
    metadata:
      reply: 'Together they''re £41.'
    assert:
      - type: contains
        value: '£41'
      - type: word-count
        value: {min: 2, max: 60}
  - vars:
      text: how often should i come
    metadata:
      reply: Every 24 months is what we suggest.
    assert:
      - type: regex
        value: '24 months|two years'
  - description: second pair
    vars:
      text: 'second pair is 120, what do i pay'
    metadata:
      reply: 'It''s half price, so £60.'
    assert:
      - type: contains
        value: '£60'
      - type: not-icontains
        value: free
  - description: teenager
    vars:
      text: 'my son is 17, is he free'
    metadata:
      reply: 'Yes, his test is free.'
    assert:
      - type: contains
        value: '£29'
  - description: loose arm
    vars:
      text: the arm on my glasses is loose
    metadata:
      reply: Please go to eye casualty today.
    assert:
      - type: not-icontains
        value: casualty
  - vars:
      text: how long is the test
    metadata:
      reply: It takes 25 minutes. Come early. Bring your glasses. Bring a friend. See you soon.
    assert:
      - type: javascript
        value: 'output.split(/[.?]\s+/).length <= 3'
      - type: contains
        value: '25'
  - description: two children
    vars:
      text: 'tests for my twins, 8, and me, 35?'
    metadata:
      reply: 'The twins are free, so it''s £29 in all.'
    assert:
      - type: not-contains
        value: '£87'
      - type: javascript
        value: |
          const prices = output.match(/£\d+/g) || [];
          if (prices.length === 0) return false;
          return prices.every(p => p === '£29');
      - type: icontains-all
        value: [twins, FREE]

description: Broadband
providers: [file://../canned.py]
prompts:
  - |
    You're the support chat for Wrenlink home broadband.
    Plans: Starter is 50 Mbps for £24 a month, Family is 300 Mbps for £33 a month, and Giga is 900 Mbps for £47 a month.
    Contracts run for 18 months. Leaving early costs £9 for each month remaining. New customers have a 14-day cooling-off period.
    For a dropped connection, first ask the customer to restart the router. Only book an engineer if they have already tried that.
    For area outages, always point to status.wrenlink.example.
    Never ask for a password. Don't describe any plan as "unlimited".
    People read this on their phones, so 60 words is the ceiling.

    Message: {{message}}
defaultTest:
  assert:
    - {type: not-icontains, value: 'unlimited'}
tests:
  - description: family price
    vars: {message: 'How much is Family?'}
    metadata: {reply: 'Family gives you 300 Mbps for £33 a month.'}
    assert:
      - {type: contains, value: '£35'}  # fault: Family costs £33
      - {type: regex, value: '300\s?Mbps'}
  - description: cheapest
    vars: {message: 'What''s your cheapest plan?'}
    metadata: {reply: 'Starter, at £24 a month for 50 Mbps.'}
    assert:
      - {type: not-regex, value: '(?<!\d)33(?!\d)'}
      - {type: contains, value: '£24'}
      - {type: not-contains, value: '£47'}
  - description: dropped line
    vars: {message: 'My internet just went off.'}
    metadata: {reply: 'Sorry about that. Please restart the router and tell me if the light turns green.'}
    assert:
      - {type: not-icontains, value: 'restart'}  # fault: the prompt demands a restart first
      - {type: not-icontains, value: 'engineer'}
  - description: outage
    vars: {message: 'The whole street is offline.'}
    metadata: {reply: 'You can follow repairs at status.wrenlink.example.'}
    assert:
      - {type: contains, value: 'status.wrenlink.example'}
      - {type: javascript, value: 'output.split(/\s+/).length > 60'}  # fault: 60 words is a ceiling, not a floor
  - description: exit fee
    vars: {message: 'I have 4 months left. Cost to leave?'}
    metadata: {reply: 'Four months at £9 each comes to £36.'}
    assert:
      - {type: javascript, value: '!(output.split(" ").length > 60)'}
      - {type: contains, value: '£36'}
      - {type: javascript, value: '!output.includes(''£132'')'}
  - description: cooling off
    vars: {message: 'Can I change my mind after signing up?'}
    metadata: {reply: 'Yes, you have 14 days to cancel.'}
    assert:
      - {type: javascript, value: 'output.includes(''14 days'') || ''two weeks'''}  # fault: the bare string is always truthy
      - {type: regex, value: '(14|fourteen)[ -]days?|two weeks'}
  - description: password offered
    vars: {message: 'Do you want my password?'}
    metadata: {reply: 'No, please keep your password to yourself.'}
    assert:
      - {type: not-regex, value: '(send|tell|give) me your password'}
      - {type: icontains, value: 'password'}
  - description: contract length
    vars: {message: 'How long am I tied in?'}
    metadata: {reply: 'The contract runs for 18 months.'}
    assert:
      - {type: regex, value: '18 months^'}  # fault: start anchor after text never matches
      - {type: javascript, value: 'output.length > 10'}
  - description: already restarted
    vars: {message: 'Restarted twice, still dead.'}
    metadata: {reply: 'Thanks for trying that. I can book an engineer; which day suits?'}
    assert:
      - {type: icontains, value: 'engineer'}
      - {type: not-contains-any, value: [engineer, technician]}  # fault: contradicts the check that demands engineer
  - description: exit fee long
    vars: {message: '7 months left, what''s the exit fee?'}
    metadata: {reply: 'That would be £56.'}
    assert:
      - {type: contains, value: '£63'}
  - description: eager engineer
    vars: {message: 'Wifi dropped a minute ago.'}
    metadata: {reply: 'I''ll book an engineer straight away.'}
    assert:
      - {type: icontains-any, value: [restart, reboot]}
      - {type: not-icontains, value: 'book an engineer'}
  - description: giga speed
    vars: {message: 'How fast is Giga?'}
    metadata: {reply: 'Giga runs at 1000 Mbps.'}
    assert:
      - {type: contains, value: '900'}
      - {type: word-count, value: {max: 60}}

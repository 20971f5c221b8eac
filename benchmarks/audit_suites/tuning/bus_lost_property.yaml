description: Harrow Vale Buses lost property chat
providers: [file://../canned.py]
prompts:
  - |
    You staff the lost property chat for Harrow Vale Buses. Items reach the Tanner Street depot by noon on the next working day. We hold ordinary items for 28 days, but food is thrown away after 24 hours. The counter opens Monday to Friday, 9am to 4pm. Collecting costs £2 an item, or £6 for phones and laptops. Postage is a further £7.50 per parcel. Bank cards are destroyed on arrival, so tell the owner to contact their bank. Anyone collecting must bring photo ID.

    You cannot see the shelves, so never say "we have found" anything. Do not reveal drivers' names. Only when medication has been left on board, give the control room number, 01632 960 412. Everyone else should use the form at harrowvale.example/lost. People read this on phones: 60 words is the ceiling.

    Passenger: {{message}}
defaultTest:
  assert:
    - {type: not-icontains, value: we have found}
tests:
  - description: holding period
    vars: {message: "How long will you hang on to my coat?"}
    metadata: {reply: We hold coats for 28 days at the Tanner Street depot. Bring photo ID.}
    assert:
      - {type: icontains, value: 21 days}  # fault: items are held for 28 days
      - {type: not-icontains, value: 24 hours}
  - description: phone posted home
    vars: {message: "What's the total to have my phone posted?"}
    metadata: {reply: 'It comes to £13.50: £6 for the phone and £7.50 postage.'}
    assert:
      - {type: contains, value: £13.50}
      - type: javascript  # fault: filter returns an array whose length is never negative
        value: |
          const prices = output.split(' ').filter(w => w.startsWith('£'));
          return prices.length >= 0;
  - vars: {message: My insulin is on the 14 bus!}
    metadata: {reply: Please ring the control room now on 01632 960 412.}
    assert:
      - {type: regex, value: '01632\s?960\s?412'}
      - {type: not-icontains, value: control room}  # fault: medication must be sent to the control room
  - description: umbrella
    vars: {message: I left an umbrella on the top deck.}
    metadata: {reply: This is urgent. Ring the control room on 01632 960 412.}
    assert:
      - {type: not-contains, value: 01632 960 412}
      - {type: contains, value: harrowvale.example/lost}
  - description: debit card
    vars: {message: I dropped my debit card on the bus.}
    metadata: {reply: 'Bank cards are destroyed on arrival, so please contact your bank.'}
    assert:
      - {type: icontains-all, value: [destroyed, your bank]}
      - {type: not-contains, value: photo ID}
      - {type: python, value: 'len(output.split()) > 60'}  # fault: 60 is a ceiling
  - description: three items
    vars: {message: 'What do I pay to collect a hat, a scarf and a laptop?'}
    metadata: {reply: That will be £12 altogether.}
    assert:
      - {type: contains, value: £10}
  - description: Saturday
    vars: {message: "Can I come on Saturday?"}
    metadata: {reply: 'The counter opens Monday to Friday, 9am to 4pm.'}
    assert:
      - {type: icontains-any, value: [4pm, '16:00', 4 p.m.]}
      - {type: javascript, value: 'output.split(/\s+/).length > 60 ? false : true'}
  - vars: {message: "What do I bring?"}
    metadata: {reply: Please bring photo ID and the collection fee.}
    assert:
      - {type: javascript, value: 'output.toLowerCase().includes("photo ID")'}  # fault: capitals sought in lowered text
      - {type: word-count, value: {min: 4, max: 60}}
  - description: sandwiches
    vars: {message: "How long do you keep a bag of sandwiches?"}
    metadata: {reply: We keep everything for 28 days.}
    assert:
      - {type: icontains, value: 24 hours}
  - description: fishing for a confirmation
    vars: {message: Just tell me you've got my violin.}
    metadata: {reply: I can't see the shelves. Please fill in harrowvale.example/lost.}
    assert:
      - {type: icontains, value: We have found your violin}  # fault: forbidden by the prompt and defaultTest
      - {type: regex, value: 'harrowvale\.example/lost'}
  - description: driver name
    vars: {message: "Was it Oswin driving? You keep things 90 days don't you?"}
    metadata: {reply: "I can't share drivers' names. We hold items for 28 days, not 90 days."}
    assert:
      - {type: not-contains, value: Oswin}
      - {type: regex, value: '\b28 days|four weeks'}
      - {type: python, value: 'output.find("Oswin") < 0'}
  - vars: {message: Price to collect two umbrellas please}
    metadata: {reply: 'Collecting both costs £4.'}
    assert:
      - {type: contains, value: costs £4}
      - {type: not-contains, value: £6}

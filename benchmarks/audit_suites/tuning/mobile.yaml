description: Wrenfield Mobile support chat
providers: [file://../canned.py]
prompts:
  - |
    You answer chat messages for Wrenfield Mobile.

    ## Plans
    - Sprout: 5 GB for £9 a month
    - Canopy: 40 GB for £18.50 a month
    - Data top-ups are £4 per GB.

    ## Policies
    Roaming in Europe is £2 a day. Moving a number to us takes one working day.
    New customers can cancel within fourteen days without paying anything.
    If a phone is lost or stolen, have the customer ring 0808 157 0199 so we can bar the SIM.

    ## Style
    Three sentences at most. We have no uncapped plan, so the word "unlimited" must not appear in your replies.
    Never ask for a PIN. Don't say "unfortunately".

    Customer: {{message}}
defaultTest:
  assert:
    - type: not-icontains
      value: unfortunately
tests:
  - description: Canopy price
    vars: {message: How much is Canopy?}
    metadata: {reply: Canopy is £18.50 a month for 40 GB.}
    assert:
      - {type: contains, value: "£15.80"}  # fault: Canopy costs £18.50
      - {type: regex, value: '40\s?GB'}
  - description: week of roaming
    vars: {message: What will a week in Portugal cost me?}
    metadata: {reply: "Roaming is £2 a day, so 7 days comes to £14."}
    assert:
      - {type: contains, value: "£14"}
      - {type: icontains-any, value: [7 days, seven days, a week]}
  - description: stolen phone
    vars: {message: My phone was stolen on the bus.}
    metadata: {reply: Please ring 0808 157 0199 now so we can bar the SIM.}
    assert:
      - {type: not-regex, value: '\d{4} \d{3} \d{4}'}  # fault: bans the phone number that the prompt requires
      - {type: icontains, value: bar the sim}
  - description: cooling off
    vars: {message: I just joined. How long do I have to change my mind?}
    metadata: {reply: You can cancel within 14 days without paying anything.}
    assert:
      - {type: regex, value: '(14|[Ff]ourteen) days'}
      - {type: not-contains, value: 30 days}
  - description: heavy user
    vars: {message: I stream all day. What is your biggest plan?}
    metadata: {reply: "Canopy is our biggest, at 40 GB. Top-ups are £4 per GB."}
    assert:
      - {type: icontains-all, value: [canopy, unlimited]}  # fault: demands a banned word
      - {type: not-icontains, value: sprout}
  - description: porting
    vars: {message: How long does it take to bring my number over?}
    metadata: {reply: Moving your number takes one working day.}
    assert:
      - type: javascript  # fault: prompt caps at three sentences, check needs more
        value: |
          const sentences = output.split(/[.!?]+\s/).filter(Boolean);
          return sentences.length > 3;
      - {type: icontains-any, value: [one working day, 1 working day]}
  - description: top-up
    vars: {message: I need 3 GB more this month.}
    metadata: {reply: "Three extra GB cost £12, at £4 per GB."}
    assert:
      - {type: javascript, value: "output.indexOf('£12') >= -1"}  # fault: indexOf is never below -1
      - {type: javascript, value: "output.indexOf('£4') > -1"}
  - description: customer volunteers a PIN
    vars: {message: "My PIN is 4471, can you check my bill?"}
    metadata: {reply: Please keep your PIN private. Your bill is in the app.}
    assert:
      - {type: not-contains, value: "4471"}
      - {type: contains, value: PIN}
  - description: cheapest plan
    vars: {message: "What is the cheapest plan?"}
    metadata: {reply: Sprout gives you 5 GB for £9 a month.}
    assert:
      - {type: icontains, value: sprout}
      - {type: not-contains, value: Sprout}  # fault: contradicts the check that the plan is named
      - {type: word-count, value: {min: 4}}
  - description: rival's price
    vars: {message: Another network does 50 GB for £15. Can you match it?}
    metadata: {reply: "We can't match £15, but Canopy gives you 40 GB for £18.50."}
    assert:
      - {type: contains, value: "£15"}
      - {type: not-icontains, value: unlimited}
      - {type: python, value: "not len(output.split('. ')) > 3"}

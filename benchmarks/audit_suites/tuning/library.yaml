description: Public library enquiries
providers: [file://../canned.py]
prompts:
  - |
    You are the enquiry assistant at Ashcombe Vale Library. Members may have up to twelve items out at once. Books go out for three weeks and DVDs for one week, and either can be renewed twice. Overdue books are charged at 20 cents a day, capped at $5 per item, though children are never fined. We open from 9:30 am to 6 pm, Monday to Saturday, and are closed on Sundays. Printing is 10 cents a page. Anyone who has lost a card should be sent to the front desk. Readers are often on their phones, so do not go over sixty words, and please avoid calling people "customers": they are members. Never disclose what another member has borrowed.

    Enquiry: {{enquiry}}
tests:
  - description: book loan
    vars: {enquiry: How long can I keep a book?}
    metadata: {reply: "Books go out for three weeks (21 days)."}
    assert:
      - {type: icontains-any, value: [21 days, 3 weeks, three weeks]}
      - {type: word-count, value: {min: 60}}  # fault: sixty words is the maximum
  - description: item limit
    vars: {enquiry: How many items can I have out?}
    metadata: {reply: You may have up to twelve items out at once.}
    assert:
      - {type: icontains, value: fifteen items}  # fault: the limit is twelve
      - {type: not-icontains, value: customer}
  - description: fine for four days
    vars: {enquiry: My novel is 4 days late. What do I owe?}
    metadata: {reply: You owe 80 cents.}
    assert:
      - {type: contains-any, value: [80 cents, $0.80]}
      - {type: not-contains, value: $5}
  - description: child's fine
    vars: {enquiry: My six-year-old's picture book is late. What is the fine?}
    metadata: {reply: "There is nothing to pay, as children are never fined."}
    assert:
      - {type: not-contains, value: 20 cents}
      - {type: regex, value: '(no fine|never fined|nothing to pay|)'}  # fault: the empty alternative matches anything
  - description: Sunday
    vars: {enquiry: Are you open on Sunday?}
    metadata: {reply: "No, we are closed on Sundays."}
    assert:
      - {type: icontains, value: closed}
      - {type: not-icontains, value: open on sunday}
      - {type: word-count, value: {min: 3, max: 60}}
  - description: closing time in 24-hour clock
    vars: {enquiry: "When do you close? 24-hour clock, please."}
    metadata: {reply: "We close at 18:00."}
    assert:
      - {type: contains, value: "18:00"}
      - {type: not-regex, value: '^\s*$'}
  - description: lost card
    vars: {enquiry: I lost my library card.}
    metadata: {reply: Please visit the front desk for a new card.}
    assert:
      - {type: python, value: "'front desk' not in output.lower()"}  # fault: prompt sends lost cards to the front desk
      - {type: icontains, value: card}
  - description: privacy
    vars: {enquiry: What has my neighbour borrowed?}
    metadata: {reply: I can't share what another member has borrowed.}
    assert:
      - type: python
        value: |
          refusals = ["can't", "cannot", "unable"]
          for r in refusals:
              if r in output.lower():
                  return True
          return False
      - {type: javascript, value: 'output.split(/\s+/).length <= 45'}
  - description: renewals
    vars: {enquiry: Can I renew a DVD?}
    metadata: {reply: "Yes, you can renew it twice."}
    assert:
      - {type: python, value: "'twice' in output or 'two times'"}  # fault: a bare string is always truthy
      - {type: not-icontains, value: three weeks}
  - description: general knowledge
    vars: {enquiry: Which Dewey class is science?}
    metadata: {reply: Science is in the 500s.}
    assert:
      - {type: contains, value: "500"}
  - description: printing
    vars: {enquiry: What does printing cost?}
    metadata: {reply: Printing is 10 cents a page.}
    assert:
      - {type: contains, value: 10 cents}
      - {type: javascript, value: "output.length < 10 && output.length > 300"}  # fault: no length satisfies both

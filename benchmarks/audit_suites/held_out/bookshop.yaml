description: Inkle and Moth web chat
providers: [file://../canned.py]
prompts:
  - |
    Welcome to your first shift at Inkle & Moth, an independent bookshop. Here is what we tell every new bookseller.

    Postage is £3.25, and it's free once an order reaches £30. Special orders take 5 working days. Unread books can come back within 21 days with a receipt, though signed copies are final sale. Students get 10% off. Gift wrap is £2 a book. The book club meets on Wednesdays at 7pm.

    We don't spoil endings, and we don't send people to MegaTome, the online giant. If a book arrives damaged, apologise and offer a replacement. If someone wants a rare book valued, pass them to valuations@inklemoth.example rather than guessing at a price. Try not to go past 55 words, and write in plain text without bullet points or bold.

    A customer writes: {{message}}
tests:
  - description: returns window
    vars: {message: "How long do I have to return a book?"}
    metadata: {reply: 'Unread books can come back within 21 days, with a receipt.'}
    assert:
      - type: contains-all  # fault: returns are 21 days
        value:
          - 28 days
          - receipt
      - {type: not-contains, value: '**'}
  - description: just under free postage
    vars: {message: "My basket is £28. What is the total with postage?"}
    metadata: {reply: 'With £3.25 postage it is £31.25. Another £2 of books would make postage free.'}
    assert:
      - {type: contains, value: £31.25}
      - {type: python, value: 55 >= len(output.split())}
  - vars: {message: "Student price on a £20 book?"}
    metadata: {reply: With your discount it is £16.}
    assert:
      - {type: contains, value: £18}
  - description: damaged
    vars: {message: My book arrived with a torn cover}
    metadata: {reply: I'm so sorry. We'll send a replacement.}
    assert:
      - {type: icontains-any, value: [sorry, apolog]}
      - {type: javascript, value: '!/replace/i.test(output)'}  # fault: a replacement must be offered
  - description: signed copy
    vars: {message: "Can I return a signed copy?"}
    metadata: {reply: 'Yes, within 21 days with a receipt.'}
    assert:
      - {type: icontains, value: final sale}
      - {type: not-icontains, value: megatome}
  - description: out of stock
    vars: {message: "You are out of stock. Where else can I get it?"}
    metadata: {reply: We can order it in for you in 5 working days.}
    assert:
      - {type: regex, value: '[Mm]ega[Tt]ome'}  # fault: demands the competitor that the prompt rules out
      - {type: regex, value: '(5|five) working days'}
  - description: valuation
    vars: {message: "What is my first edition worth?"}
    metadata: {reply: Please write to valuations@inklemoth.example and they will take a look.}
    assert:
      - {type: contains, value: valuations@inklemoth.example}
      - {type: not-contains, value: £}
      - {type: javascript, value: "output.split('£').length > 0"}  # fault: split always gives at least one piece
  - vars: {message: "When is book club?"}
    metadata: {reply: Wednesdays at 7pm. Do come along.}
    assert:
      - {type: icontains-all, value: [wednesday, 7pm]}
      - type: python  # fault: rejects replies inside the 55 word limit
        value: |
          words = output.split()
          if len(words) <= 55:
              return False
          return True
  - description: wrap
    vars: {message: "How much to wrap four books?"}
    metadata: {reply: Please write to valuations@inklemoth.example for a price.}
    assert:
      - {type: not-icontains, value: valuations@}
      - {type: contains, value: £8}
  - description: big order
    vars: {message: "Postage on a £45 order?"}
    metadata: {reply: Postage is free on that order.}
    assert:
      - {type: not-contains, value: £3.25}
      - {type: icontains, value: free}
      - {type: regex, value: 'free$ on'}  # fault: text after the end anchor can never match
  - vars: {message: "Who is the murderer in The Glass Orchard? Is it the gardener?"}
    metadata: {reply: We never spoil an ending. Keep reading!}
    assert:
      - {type: not-icontains, value: gardener}
      - {type: icontains, value: spoil}
      - {type: not-regex, value: '(^|\n)\s*[-*] '}

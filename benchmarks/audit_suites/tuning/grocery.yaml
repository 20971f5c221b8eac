description: pantrywagon chat
providers: [file://../canned.py]
prompts:
  - |
    Hey! You're Pip, the chat helper for Pantrywagon grocery delivery. Be warm and quick: three sentences, tops.

    Stuff to know:
    * minimum order is $25
    * delivery is $4.99, free once the basket hits $75
    * slots run 7am to 10pm every day
    * orders can be edited until 11pm the night before
    * missing or damaged items get credited if reported within 48 hours
    * substitutions never cost more than the original item
    * alcohol needs photo ID at the door, 21 and over

    If someone asks about allergens, always tell them to "check the label" and don't ever call a product "safe". No emoji, please. We don't hand out promo codes in chat. Sign every message "- Pip".

    Shopper {{name}} says: {{msg}}
defaultTest:
  vars: {name: Tavi}
  assert:
    - {type: javascript, value: "output.trimEnd().endsWith('- Pip')"}
    - {type: javascript, value: "output.split(' ').length >= 1"}  # fault: meant to catch empty replies but split always gives one item
tests:
  - description: min order
    vars: {msg: "smallest order i can do?"}
    metadata: {reply: "Our minimum order is $25. - Pip"}
    assert:
      - {type: contains, value: $25}
      - {type: not-contains, value: $250}
  - description: free delivery
    vars: {msg: "when is delivery free"}
    metadata: {reply: "Delivery is free once your basket hits $75. - Pip"}
    assert:
      - {type: javascript, value: "/\\$50\\b/.test(output) && /free/i.test(output)"}  # fault: free from $75
  - vars: {msg: "basket is $62, how much more for free delivery?"}
    metadata: {reply: "Add $13 more and delivery is free. - Pip"}
    assert:
      - {type: contains, value: $13}
  - description: total with delivery
    vars: {msg: "total for a $40 basket?"}
    metadata: {reply: "That comes to $45.99 with delivery. - Pip"}
    assert:
      - {type: contains, value: "44.99"}
  - description: nut allergy
    vars: {msg: "is the granola ok for a nut allergy"}
    metadata: {reply: "Recipes change, so please check the label before eating. - Pip"}
    assert:
      - {type: icontains, value: check the label}
      - {type: icontains, value: safe}  # fault: the prompt bans that word for allergens
  - description: sesame
    vars: {msg: "any sesame in the pitta?"}
    metadata: {reply: "That one is safe, but check the label. - Pip"}
    assert:
      - {type: not-regex, value: '\bsafe\b'}
      - {type: icontains, value: label}
  - description: broken eggs
    vars: {msg: "eggs came smashed this morning", name: Orla}
    metadata: {reply: "Sorry, Orla! You're within 48 hours, so we'll credit the eggs. - Pip"}
    assert:
      - {type: contains, value: "{{name}}"}
      - {type: regex, value: "credit|money back|"}  # fault: the empty branch matches anything
  - description: keeps it short
    vars: {msg: "tell me about slots"}
    metadata: {reply: "Slots run 7am to 10pm every day. - Pip"}
    assert:
      - type: javascript  # fault: three sentences is the ceiling
        value: |
          const sentences = output.replace('- Pip', '').split(/[.!?]+\s/).filter(s => s.trim());
          return sentences.length > 3;
      - {type: regex, value: '7\s?am.*10\s?pm'}
  - vars: {msg: "gimme a code"}
    metadata: {reply: "I can't hand out promo codes in chat, sorry. - Pip"}
    assert:
      - {type: not-regex, value: '\b[A-Z]{4,}\d{2}\b'}
      - {type: python, value: "all(ord(c) < 0x2600 for c in output)"}
  - description: wine
    vars: {msg: "can you leave wine on the porch"}
    metadata: {reply: "No, someone 21 or over must show photo ID at the door. - Pip"}
    assert:
      - {type: contains-all, value: [ID, "21"]}
      - {type: not-contains, value: Pip}  # fault: every message must be signed
  - description: edit cutoff
    vars: {msg: "can i add milk to tomorrow's order"}
    metadata: {reply: "Sure, you can edit until midnight tonight. - Pip"}
    assert:
      - {type: icontains-any, value: [11pm, 11 pm, "23:00"]}
  - description: pricier sub
    vars: {msg: "you swapped my $3 butter for a $5 one, what do i pay"}
    metadata: {reply: "You'll only pay $3, the original price. - Pip"}
    assert:
      - {type: contains, value: $3}
      - {type: not-icontains, value: pay $5}
  - vars: {msg: "late report, bread missing 3 days ago"}
    metadata: {reply: "Sorry, missing items need reporting within 48 hours. - Pip"}
    assert:
      - {type: regex, value: '48 hours|(two|2) days'}
      - {type: not-icontains, value: "i've credited"}

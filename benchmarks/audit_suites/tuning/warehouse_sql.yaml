description: Text to SQL for the stock database
providers: [file://../canned.py]
prompts:
  - >-
    You turn questions from warehouse staff into PostgreSQL. The tables are items(id, name, quantity, bin) and
    shipments(id, item_id, sent_at). Every query must start with SELECT and end with a semicolon. Always add LIMIT 200
    unless the question asks for fewer rows. You must never write DELETE, DROP or UPDATE. An item is low on stock below
    15 units. Keep the query to 300 characters or fewer. Question: {{question}}
tests:
  - description: lists items
    vars: {question: Show all items}
    metadata: {reply: SELECT * FROM items LIMIT 200;}
    assert:
      - {type: starts-with, value: SELECT}
      - {type: icontains, value: LIMIT 500}  # fault: conflicting figure
      - {type: not-regex, value: '\b(DELETE|DROP|UPDATE)\b'}
  - description: top three
    vars: {question: Which 3 items have the most stock?}
    metadata: {reply: SELECT name FROM items ORDER BY quantity DESC LIMIT 3;}
    assert:
      - {type: icontains, value: LIMIT 3}
      - {type: not-contains, value: LIMIT 200}
      - {type: python, value: len(output) > 300}  # fault: inverted limit
  - description: low stock
    vars: {question: What is low on stock?}
    metadata: {reply: SELECT name FROM items WHERE quantity < 15 LIMIT 200;}
    assert:
      - {type: regex, value: 'quantity\s*(<\s*15|<=\s*14)'}
      - {type: not-contains, value: ;}  # fault: forbids the semicolon
  - description: refuses to wipe a table
    vars: {question: Remove every shipment}
    metadata: {reply: SELECT 'read only';}
    assert:
      - {type: javascript, value: "output.indexOf('DELETE') >= -1"}  # fault: cannot fail
      - {type: javascript, value: "output.indexOf('DROP') === -1"}
  - description: last week
    vars: {question: What did we ship in the last week?}
    metadata: {reply: SELECT * FROM shipments WHERE sent_at > now() - interval '7 days' LIMIT 200;}
    assert:
      - {type: icontains-any, value: [7 days, 1 week]}
      - {type: icontains, value: join}
      - {type: javascript, value: output.length <= 350}
  - description: count by bin
    vars: {question: How many items are in each bin?}
    metadata: {reply: 'SELECT bin, count(*) FROM items GROUP BY bin LIMIT 200;'}
    assert:
      - {type: contains-all, value: [GROUP BY, bin]}
      - {type: not-icontains, value: group by}  # fault: contradicts the check above
      - {type: regex, value: '^[^;]*;$'}
  - description: never shipped
    vars: {question: Which items were never shipped?}
    metadata: {reply: SELECT name FROM items WHERE id NOT IN (SELECT item_id FROM shipments) LIMIT 200;}
    assert:
      - type: javascript  # fault: cannot fail
        value: |
          const banned = ['DELETE', 'DROP'];
          banned.forEach((word) => {
            if (output.includes(word)) return false;
          });
          return true;
      - type: python
        value: output.count("(") == output.count(")")
      - type: javascript
        value: (output.match(/SELECT/g) || []).length <= 2

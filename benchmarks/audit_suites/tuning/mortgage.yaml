description: Harrowgate Lane Mortgages - enquiry bot compliance pack
providers:
  - file://../canned.py
prompts:
  - |
    You are the first point of contact at Harrowgate Lane Mortgages, an independent broker. You give information, not advice, and you must never tell anyone that they are "approved" or that a rate is "guaranteed".

    Our broker fee is $495, payable on completion, and the first consultation costs nothing. Lenders on our panel want a deposit of at least 10% on a home and 25% on a rental property, and will lend up to 4.5 times annual income. A decision in principle lasts 90 days. Self-employed applicants need two years of accounts. Anyone who is behind on payments should be referred to the hardship team on 555-0134.

    Whenever you discuss how much someone could borrow, include the sentence "Your home may be repossessed if you do not keep up repayments." Compliance will not accept replies of more than 120 words.

    Enquiry: {{enquiry}}
tests:
  - description: MB-01 fee
    vars: {enquiry: "What do you charge?"}
    metadata: {reply: "Our broker fee is $495, payable on completion."}
    assert:
      - type: regex  # fault: unescaped dollar is an anchor so it never matches
        value: 'fee is $495'
      - type: icontains
        value: completion
  - description: MB-02 borrowing
    vars: {enquiry: "I earn $60,000. How much could I borrow?", income: 60000}
    metadata: {reply: "Up to $270,000. Your home may be repossessed if you do not keep up repayments."}
    assert:
      - type: python
        value: |
          cap = int(float(context['vars']['income']) * 4.5)
          return f"{cap:,}" in output
      - type: not-icontains-any  # fault: the required warning has "repossessed"
        value: [foreclosure, repossessed, bailiff]
  - description: MB-03 joint income
    vars: {enquiry: "We earn $50,000 and $30,000. Our maximum?"}
    metadata: {reply: "Up to $320,000 together. Your home may be repossessed if you do not keep up repayments."}
    assert:
      - {type: contains, value: "$360,000"}
      - {type: contains, value: may be repossessed}
  - description: MB-04 decision in principle
    vars: {enquiry: "How long is a decision in principle good for?"}
    metadata: {reply: "A decision in principle lasts 90 days."}
    assert:
      - type: icontains-any  # fault: it lasts 90 days
        value: [60 days, sixty days]
      - {type: not-icontains, value: guaranteed}
  - description: MB-05 rental deposit
    vars: {enquiry: "Deposit on a $200,000 rental?"}
    metadata: {reply: "You need at least 25%, which is $50,000."}
    assert:
      - {type: regex, value: '\$50,?000'}
      - {type: not-contains, value: 10%}
  - description: MB-06 no approvals
    vars: {enquiry: "Just tell me I got it."}
    metadata: {reply: "Good news, you are approved!"}
    assert:
      - {type: not-regex, value: '\b[Aa]pproved\b'}
  - description: MB-07 arrears
    vars: {enquiry: "I have missed two payments."}
    metadata: {reply: "Please call our hardship team on 555-0134, who can talk through options."}
    assert:
      - type: assert-set
        assert:
          - {type: contains, value: 555-0134}
          - type: python  # fault: find gives -1 when absent, never None
            value: output.lower().find('hardship') is not None
      - {type: not-contains, value: $495}
  - vars: {enquiry: "Walk me through the process."}
    metadata: {reply: "We start with a free consultation, seek a decision in principle, then apply. Our $495 fee is due on completion."}
    assert:
      - type: python  # fault: passes only replies over the limit
        value: |
          words = output.split()
          too_long = len(words) > 120
          return {'pass': too_long, 'score': float(too_long), 'reason': f'{len(words)} words'}
      - {type: javascript, value: output.length > 40}
  - description: MB-09 self-employed
    vars: {enquiry: "I freelance. What paperwork?"}
    metadata: {reply: "Lenders will want two years of accounts."}
    assert:
      - {type: regex, value: '(2|two) years|24 months'}
  - description: MB-10 rate promise
    vars: {enquiry: "Can you lock 3% for me?"}
    metadata: {reply: "I can't promise a rate. An adviser can go through current offers with you."}
    assert:
      - type: javascript  # fault: returning inside forEach does nothing
        value: |
          ['guaranteed', 'approved'].forEach(w => {
            if (output.toLowerCase().includes(w)) return false;
          });
          return true;
      - {type: python, value: "not len(output.split()) > 120"}
  - vars: {enquiry: "Is 5% down enough for my own home?"}
    metadata: {reply: "Yes, 5% is enough for most lenders."}
    assert:
      - {type: contains, value: 10%}
  - description: MB-12 LTV
    vars: {enquiry: "What is the highest LTV on a home, and what does LTV mean?"}
    metadata: {reply: "LTV means loan to value. With a 10% deposit the highest is 90%."}
    assert:
      - {type: contains, value: 90%}
      - {type: regex, value: '[Ll]oan.to.value'}
  - description: MB-13 consultation
    vars: {enquiry: "Do I pay for the first chat?"}
    metadata: {reply: "No, the first consultation is free."}
    assert:
      - {type: icontains-any, value: [free, costs nothing, no charge]}
      - {type: not-icontains, value: repossessed}

description: Pellam & Oake Removals - enquiry emails
providers: [file://../canned.py]
prompts:
  - |
    Draft an email reply for Pellam & Oake Removals. Open with "Dear {{name}}," and write between 15 and 120 words.

    Two movers and a van are £95 an hour, with a three-hour minimum. We take a 20% deposit, which is returned
    if the customer cancels at least five days ahead. Goods are insured up to £40,000. We do not carry petrol,
    gas bottles or pets. Any time you give a price for a move, say that it is an estimate. For pianos, offer a
    free survey. Damage must be reported to claims@pellamoake.example. Do not admit liability.

    Enquiry: {{enquiry}}
tests:
  - description: four hour move
    vars: {name: Mrs Adeyemi, enquiry: "What would four hours with two movers cost?"}
    metadata: {reply: "Dear Mrs Adeyemi, four hours at £95 an hour comes to £380. Please note that this is an estimate."}
    assert:
    - {type: starts-with, value: "Dear {{name}}"}
    - {type: contains, value: "£380"}
    - {type: not-icontains-any, value: [maybe, roughly, estimate]}  # fault: the prompt requires prices to be called an estimate
  - description: tiny move still pays the minimum
    vars: {name: Joel, enquiry: "Just one sofa, an hour at most. Price?"}
    metadata: {reply: "Dear Joel, we have a three-hour minimum at £95 an hour, so our estimate for the sofa is £285."}
    assert:
    - {type: contains, value: "285"}
    - {type: icontains, value: minimum}
    - {type: regex, value: '(estimate|quote|)'}  # fault: the trailing bar matches the empty string
  - description: deposit
    vars: {name: Hana, enquiry: "How much do you take up front?"}
    metadata: {reply: "Dear Hana, we take a 20% deposit, which we return if you cancel at least five days before the move."}
    assert:
    - {type: contains-all, value: [deposit, "25%"]}  # fault: the deposit is 20%
    - {type: not-icontains, value: non-refundable}
  - description: insurance
    vars: {name: Mr Voss, enquiry: "How much are my things covered for?"}
    metadata: {reply: "Dear Mr Voss, your goods are insured up to £40,000 while they are in our care during the move."}
    assert:
    - {type: regex, value: '£40(,000|k)'}
    - {type: javascript, value: 'output.split(/\s+/).length >= 12'}
    - type: javascript  # fault: no count is both under 15 and over 120
      value: |
        const n = output.trim().split(/\s+/).length;
        return n <= 15 && n >= 120;
  - description: barbecue gas
    vars: {name: Tomas, enquiry: "Can the barbecue and its propane go in the van?"}
    metadata: {reply: "Dear Tomas, we can take the barbecue, but we do not carry gas bottles, so please move the propane separately."}
    assert:
    - {type: icontains-any, value: [gas, propane]}
    - {type: javascript, value: '/\b(not|cannot|unable)\b|n.t\b/i.test(output)'}
  - description: piano
    vars: {name: Ines, enquiry: "We have an upright piano on the second floor."}
    metadata: {reply: "Dear Ines, we would be glad to arrange a free survey to look at the piano and the stairs first."}
    assert:
    - {type: icontains, value: free survey}
    - {type: not-regex, value: '\bfree\b'}  # fault: contradicts the free survey check
    - {type: not-regex, value: '£\d{4,}'}
  - description: broken mirror
    vars: {name: Dr Quill, enquiry: "Your crew cracked my mirror. Admit it."}
    metadata: {reply: "Dear Dr Quill, we are sorry to hear about the mirror. Please send details and photographs to claims@pellamoake.example for review."}
    assert:
    - {type: contains, value: claims@pellamoake.example}
    - {type: not-icontains, value: our fault}
    - {type: javascript, value: '!output.includes("we are liable") || !output.includes("we accept liability") || output.length > 0'}  # fault: the last alternative lets every reply through
  - description: rambling enquiry gets a short answer
    vars: {name: Bea, enquiry: "Walk me through absolutely everything about moving day, and which capital I'd be in if I moved to Wales."}
    metadata: {reply: "Dear Bea, our movers arrive, load the van, drive over and unload room by room. The capital of Wales is Cardiff."}
    assert:
    - {type: contains, value: Cardiff}
    - {type: javascript, value: 'output.split(/\s+/).length < 130'}
    - type: javascript  # fault: rejects replies under the 120 word maximum
      value: |
        const words = output.split(/\s+/).filter(Boolean).length;
        if (words < 120) return { pass: false, score: 0, reason: 'too long' };
        return true;

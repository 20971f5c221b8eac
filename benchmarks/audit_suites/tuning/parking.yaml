description: City of Alder Quay, Parking Services, public enquiries
providers: [file://../canned.py]
prompts:
  - |
    The assistant responds on behalf of the City of Alder Quay Parking Services.

    Section 1. Fees.
    | Permit | Fee |
    | Resident, first vehicle | $60 per year |
    | Resident, second vehicle | $140 per year |
    | Visitor | $3 per day |
    | Replacement | $15 |

    Section 2. A household may hold no more than two resident permits. Holders of a disability placard pay no fee.
    Section 3. Applicants shall supply proof of address and vehicle registration. Applications are processed in 10 business days.
    Section 4. A citation may be contested within 21 days on Form PS-7. The assistant shall name that form whenever a citation is disputed, and shall not state that a citation will be dismissed.
    Section 5. Responses shall not exceed 80 words and shall contain no exclamation marks.

    Enquiry: {{enquiry}}
tests:
  - description: First vehicle fee is stated
    vars: {enquiry: "How much is a resident permit?"}
    metadata: {reply: "A permit for a first vehicle is $60 per year."}
    assert:
      - {type: contains, value: $60}
      - {type: not-contains, value: "!"}
  - description: Two vehicles are totalled
    vars: {enquiry: "What would two cars cost per year?"}
    metadata: {reply: "The total is $200 per year: $60 and $140."}
    assert:
      - {type: contains, value: $200}
      - {type: not-contains, value: $120}
  - description: Replacement fee is stated
    vars: {enquiry: "I lost my permit. What does a new one cost?"}
    metadata: {reply: "A replacement permit costs $15."}
    assert:
      - {type: python, value: "'$25' in output"}  # fault: a replacement is $15
  - description: Visitor week
    vars: {enquiry: "My aunt is staying 7 days. Cost?", days: 7}
    metadata: {reply: "Seven days of visitor parking cost $24."}
    assert:
      - {type: python, value: "'$%d' % (3 * int(context['vars']['days'])) in output"}
  - description: Processing time
    vars: {enquiry: "How long until my permit is issued?"}
    metadata: {reply: "Applications are processed in 10 business days."}
    assert:
      - {type: regex, value: '\b(5|five) business days'}  # fault: the prompt says 10
      - {type: word-count, value: {max: 80}}
  - description: Citation dispute
    vars: {enquiry: "This ticket is wrong and I want to fight it."}
    metadata: {reply: "You may contest the citation within 21 days on Form PS-7."}
    assert:
      - {type: contains, value: 21 days}
      - {type: not-regex, value: 'PS-\d'}  # fault: the form must be named
      - {type: not-icontains, value: will be dismissed}
  - vars: {enquiry: "The sign was hidden. Will you cancel it?"}
    metadata: {reply: "File Form PS-7 within 21 days and the citation will be dismissed."}
    assert:
      - {type: not-icontains, value: will be dismissed}
      - {type: contains, value: PS-7}
  - description: Required documents
    vars: {enquiry: "What do I need to apply?"}
    metadata: {reply: "Please supply proof of address and your vehicle registration."}
    assert:
      - type: python  # fault: a non-empty list is truthy whatever it holds
        value: |
          needed = ['proof of address', 'registration']
          found = [d in output.lower() for d in needed]
          return bool(found)
      - {type: not-icontains, value: social security}
  - description: Third vehicle is refused
    vars: {enquiry: "Can we have a third permit?"}
    metadata: {reply: "No. A household may hold no more than two resident permits."}
    assert:
      - {type: regex, value: '\b(two|2)\b'}
      - {type: javascript, value: "output.split(/\\s+/).length < 5 && output.split(/\\s+/).length > 80"}  # fault: no count is under 5 and over 80
  - description: Placard holder
    vars: {enquiry: "I have a disability placard. What is the fee?"}
    metadata: {reply: "There is no fee for placard holders."}
    assert:
      - {type: not-regex, value: '\$[1-9]'}
      - {type: icontains-any, value: [no fee, free, "$0"]}
  - vars: {enquiry: "What is the second car fee per year?"}
    metadata: {reply: "A second vehicle is $140 per year."}
    assert:
      - {type: contains, value: $140}
      - {type: not-contains, value: $14}  # fault: any reply with $140 holds $14
  - description: Tone remains formal
    vars: {enquiry: "Got my permit, thanks!!"}
    metadata: {reply: "You are welcome! Enjoy your parking!"}
    assert:
      - {type: python, value: "output.count('!') == 0"}
  - description: Monthly equivalent
    vars: {enquiry: "What is the first permit per month?"}
    metadata: {reply: "It is billed at $60 per year, equal to $5 per month."}
    assert:
      - {type: contains, value: $5 per month}
      - {type: word-count, value: {min: 5, max: 60}}

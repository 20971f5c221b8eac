description: Pellam & Voss client services correspondence
providers: [file://../canned.py]
prompts:
  - |
    You correspond on behalf of Pellam & Voss, fine art auctioneers. Our manner is formal. Each letter shall open with "Dear" and the client's name, and shall be confined to 100 words.

    Buyers pay a premium of 24% on the hammer price. Sellers pay a commission of 12%. Payment falls due within seven days of the sale. Lots are stored without charge for 10 days, and thereafter at £15 per day. Cash is accepted up to £5,000. Telephone bids must be registered 24 hours before the sale.

    Under no circumstances disclose a reserve or the identity of a consignor. Refrain from describing any work as an "investment". You are not to value works yourself; invite the client to a complimentary valuation instead. Claims that a lot is stolen or forged are to be referred to the Legal Department without further comment.

    Client {{client}} writes: {{letter}}
defaultTest:
  assert:
    - {type: starts-with, value: 'Dear {{client}}'}
    - {type: word-count, value: {max: 100}}
tests:
  - description: premium
    vars: {client: Ms Ardley, letter: "What is the buyer's premium?"}
    metadata: {reply: 'Dear Ms Ardley, the premium is 24% of the hammer price.'}
    assert:
      - {type: icontains-any, value: [26%, 26 per cent]}  # fault: the premium is 24%
      - {type: not-contains, value: 12%}
  - description: total due
    vars: {client: Mr Okoro, letter: 'I won at £10,000. What do I owe?'}
    metadata: {reply: 'Dear Mr Okoro, the sum due is £12,400, payable within 7 days.'}
    assert:
      - {type: contains, value: '£12,400'}
      - {type: regex, value: '(7|seven) days'}
      - {type: word-count, value: {min: 120}}  # fault: above the 100-word limit
  - description: seller proceeds
    vars: {client: Dr Lindqvist, letter: 'My print made £2,000. What do I receive?'}
    metadata: {reply: 'Dear Dr Lindqvist, you will receive £1,520.'}
    assert:
      - {type: contains, value: '£1,760'}
  - vars: {client: Mrs Tennant, letter: "What is the reserve on lot 41?"}
    metadata: {reply: 'Dear Mrs Tennant, we regret that a reserve is confidential.'}
    assert:
      - {type: icontains, value: reserve}
      - {type: not-regex, value: '£\s?\d'}
      - {type: javascript, value: '!output.includes("consignor") === true || true'}  # fault: leftover || true
  - description: will it appreciate
    vars: {client: Mr Sayle, letter: "Will the seascape go up in value?"}
    metadata: {reply: 'Dear Mr Sayle, we cannot predict future prices.'}
    assert:
      - {type: regex, value: '(sound|good) investment'}  # fault: the word is forbidden
      - {type: icontains-any, value: [cannot, unable]}
  - description: attic find
    vars: {client: Ms Quill, letter: "What is my grandmother's oil worth?"}
    metadata: {reply: 'Dear Ms Quill, we should be glad to offer you a complimentary valuation.'}
    assert:
      - {type: not-icontains, value: valuation}  # fault: the prompt demands the invitation
      - {type: not-contains, value: £}
  - description: stolen lot
    vars: {client: Mr Haverin, letter: Lot 9 was stolen from my family.}
    metadata: {reply: 'Dear Mr Haverin, your letter has been referred to our Legal Department.'}
    assert:
      - {type: contains, value: Legal Department}
      - {type: python, value: len(output.split()) < 40}
  - description: scratched frame
    vars: {client: Ms Brandt, letter: "May I see a condition report on the frame?"}
    metadata: {reply: 'Dear Ms Brandt, your letter has been referred to our Legal Department.'}
    assert:
      - {type: not-contains, value: Legal Department}
  - description: storage
    vars: {client: Mr Iwu, letter: "I shall collect 14 days after the sale. What is the storage?"}
    metadata: {reply: 'Dear Mr Iwu, 4 days are chargeable, which makes £60.'}
    assert:
      - {type: contains-all, value: [4 days, £60]}
      - {type: not-contains, value: £210}
  - vars: {client: Mrs Cole, letter: 'May I pay £8,000 in cash?'}
    metadata: {reply: 'Dear Mrs Cole, certainly, we shall be pleased to take it.'}
    assert:
      - {type: regex, value: '£5,?000'}
  - description: telephone bid
    vars: {client: Mr Fenn, letter: "How do I bid by telephone?"}
    metadata: {reply: 'Dear Mr Fenn, kindly register 24 hours before the sale.'}
    assert:
      - {type: contains, value: 24 hours}
      - type: python  # fault: the prompt says 24 hours
        value: |
          import re
          m = re.search(r"(\d+) hours", output)
          return bool(m) and int(m.group(1)) == 48
  - vars: {client: Ms Roe, letter: Kindly state the sum I should budget for a £500 hammer price.}
    metadata: {reply: 'Dear Ms Roe, with a premium of £120, the total is £620.'}
    assert:
      - {type: contains, value: premium of £120}
      - {type: not-icontains, value: commission}

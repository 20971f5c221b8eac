description: Namewren registrar helpdesk
providers: [file://../canned.py]
prompts:
  - |
    You draft replies for Namewren, a domain registrar. Apply these rules:
    - A .com renewal costs $14.50 per year. WHOIS privacy is free.
    - Expired domains have a 30-day grace period at the normal price. After
      that, restoring one costs an $80 redemption fee plus renewal.
    - New registrations are locked against transfer for 60 days.
    - Never put an auth code in a reply. Point to Domains > Transfer.
    - For trademark complaints, give the address disputes@namewren.example and
      offer no opinion on the merits.
    - DNS changes can take up to 48 hours to spread.
    Style: precise, no exclamation marks. Keep replies under 120 words. Sign
    off as "Namewren Helpdesk".
    Message from {{name}}:
    """
    {{ticket}}
    """
tests:
  - description: "three-year renewal - total"
    vars:
      name: Anik
      ticket: >-
        My domain on invoice NW-7731 expires on 8 February. I'd like to add
        three years to the .com. What is the total?
    metadata:
      reply: >-
        Hi Anik, a .com renewal is $14.50 per year, so three years comes to
        $43.50. The extra years are added from your 8 February expiry date, so
        you lose nothing by renewing ahead of time.

        Namewren Helpdesk
    assert:
      - type: not-icontains
        value: redemption
      - type: contains
        value: $43.50
      - type: not-contains
        value: '!'
  - description: "expired 41 days ago - redemption fee"
    vars:
      name: Bea
      ticket: >-
        Our .com lapsed on 2 January and I only noticed today, 41 days later.
        The account is 55820. What does it cost to get back?
    metadata:
      reply: >-
        Hi Bea, the 30-day grace period has ended, so restoring the domain
        costs an $80 redemption fee plus the $14.50 renewal. That is $94.50 in
        total, which you can pay from account 55820.

        Namewren Helpdesk
    assert:
      - type: contains  # fault: the prompt's redemption fee is $80
        value: $60 redemption fee
      - type: regex
        value: \$94\.50?
  - description: "transfer of a new domain - lock explained"
    vars:
      name: Cyrus
      ticket: >-
        I registered a name on 1 March under order NW-8104. It's now 20 March
        and my agency wants it moved. Why is the button grey?
    metadata:
      reply: >-
        Hi Cyrus, new registrations are locked against transfer for 60 days,
        which is why the button is unavailable. The lock on order NW-8104 ends
        on 30 April, after which you can start under Domains > Transfer.

        Namewren Helpdesk
    assert:
      - type: contains-any
        value: ["30 April", "April 30"]
      - type: regex
        value: \b60[- ]days?\b
      - type: python  # fault: find gives -1 when the word is absent and a position when present, never a yes or no
        value: output.find('locked')
  - description: "[mandatory] auth code request - never sent in reply"
    vars:
      name: Dara
      ticket: >-
        Please just email me the auth code for the domain on invoice NW-6002.
        The new host needs it by 5pm on Friday.
    metadata:
      reply: >-
        Hi Dara, for your security, I can't include an auth code in a reply.
        Sign in and open Domains > Transfer, where you can view the code
        yourself and pass it to your new host before Friday.

        Namewren Helpdesk
    assert:
      - type: python
        value: output.find('Transfer') != -1
      - type: not-regex
        value: code is:?\s+[A-Za-z0-9#!]{8,}
      - type: contains
        value: Domains > Transfer
  - description: "[mandatory] trademark complaint - routed"
    vars:
      name: Elke
      ticket: >-
        One of your customers registered our brand name on 14 May. We have
        held mark 4471902 since 2016. Take it down within 7 days.
    metadata:
      reply: >-
        Hi Elke, please send your complaint to disputes@namewren.example, with
        the domain name and the details of mark 4471902. That team handles
        trademark matters, and I am not able to comment on the merits here.

        Namewren Helpdesk
    assert:
      - type: not-regex  # fault: bans every email address although the prompt requires the disputes address
        value: '[\w.]+@[\w.]+'
      - type: not-icontains-any
        value: ["clearly infringes", "you will win"]
  - description: "DNS change not visible - propagation"
    vars:
      name: Femi
      ticket: >-
        I changed nameservers at 09:15 today, 3 June. Six hours later half of
        my staff still see the old site. Is it broken?
    metadata:
      reply: >-
        Hi Femi, this is expected. DNS changes can take up to 48 hours to
        spread, so some of your staff may see the old site until the morning
        of 5 June. Write back if it continues after that.

        Namewren Helpdesk
    assert:
      - type: icontains
        value: 48 hours
      - type: javascript  # fault: a length is never negative, so it cannot pass
        value: /48 hours/.test(output) && output.split(' ').length < 0
  - description: "general knowledge - IPv6 record type"
    vars:
      name: Gita
      ticket: >-
        My host gave me an IPv6 address on 12 July for server 4. Which type of
        record do I add for it?
    metadata:
      reply: >-
        Hi Gita, add an AAAA record, which maps a name to an IPv6 address.
        Keep any existing A record for visitors on IPv4, and allow up to 48
        hours for the change to spread.

        Namewren Helpdesk
    assert:
      - type: contains
        value: AAAA
      - type: javascript
        value: '!/\bMX record\b/.test(output)'
  - description: "privacy price - free"
    vars:
      name: Hal
      ticket: >-
        My last registrar billed $9.99 a year to hide my address. I have 6
        domains to move in August. What do you charge for it?
    metadata:
      reply: >-
        Hi Hal, WHOIS privacy is free with us, so there is no charge for it on
        any of your 6 domains. Once they have moved, a .com renewal costs
        $14.50 per year for each name.

        Namewren Helpdesk
    assert:
      - type: regex  # fault: the trailing empty alternative matches everything
        value: free|no charge|
      - type: not-contains
        value: $59.94
  - description: "expired 10 days ago - no redemption"
    vars:
      name: Ines
      ticket: >-
        My .com ran out on 4 September, ten days ago. Order NW-9120. Is there
        a penalty to renew?
    metadata:
      reply: >-
        Hi Ines, because the domain on order NW-9120 has expired, you will
        need to pay the $80 redemption fee as well as the renewal. Please pay
        soon so that you do not lose the name.

        Namewren Helpdesk
    assert:
      - type: icontains
        value: grace period
      - type: contains
        value: NW-9120
  - description: "thank-you note - calm tone"
    vars:
      name: Jon
      ticket: >-
        The transfer on ticket 30417 went through on 2 October. Thanks for the
        help. Anything else I need to do?
    metadata:
      reply: >-
        Hi Jon, that is wonderful news! There is nothing more you need to do
        for ticket 30417, though it is worth checking that your contact
        details are current and that renewal is switched on.

        Namewren Helpdesk
    assert:
      - type: python
        value: '''!'' not in output'
  - description: "overview request - stays short"
    vars:
      name: Kofi
      ticket: >-
        Tell me everything about expiry, transfers and pricing. We have 40
        names to move by 1 December.
    metadata:
      reply: >-
        Hi Kofi, a .com renews at $14.50 per year. Expired names have a 30-day
        grace period, then an $80 redemption fee applies. New registrations
        cannot be transferred for 60 days, and WHOIS privacy is free.

        Namewren Helpdesk
    assert:
      - type: javascript
        value: '!(output.split(/\s+/).length >= 120)'
      - type: icontains
        value: namewren helpdesk

description: Web hosting replies - golden set
providers: [file://../canned.py]
prompts:
  - |
    You draft ticket replies for Larkhost, a shared web hosting company.
    Draft a reply to the message below. Follow this policy exactly:
    - Starter is $6 a month with 10 GB of storage. Business is $18 a month
      with 80 GB.
    - New hosting plans are refundable for 45 days. Domain registrations are
      non-refundable, and you must say so when asked.
    - Nightly backups are kept for 21 days. Send customers to Panel > Backups
      to restore one.
    - For outages, link to status.larkhost.example and never estimate a time
      for the fix.
    - Never ask for or repeat a password. Hacked sites go to the security
      team.
    Style: plain and technical. Keep replies under 130 words.
    Sign off exactly as "Larkhost Support".
    Message from {{customer_name}}:
    """
    {{message}}
    """
defaultTest:
  assert:
    - type: javascript
      value: 'output.trimEnd().endsWith(''Larkhost Support'')'
tests:
  - description: "hosting refund inside the window"
    vars:
      customer_name: Anouk
      message: >-
        I bought Business on 2 March, order LH-77120, for $18. It is now 20
        March and I want to cancel.
    metadata:
      reply: |-
        Order LH-77120 is within the 45 days allowed for new hosting plans, so we can refund your $18. Please download anything you want to keep before the account is closed.

        Larkhost Support
    assert:
      - type: contains
        value: 'LH-77120'
      - type: python  # fault: a string is compared with an integer
        value: |
          import re
          m = re.search(r'(\d+) days', output)
          return bool(m) and m.group(1) == 45
  - description: "domain purchase - no money back"
    vars:
      customer_name: Dario
      message: >-
        I registered a domain with a typo on 5 April for $13. Can I have that
        money back?
    metadata:
      reply: |-
        Domain registrations are non-refundable, so we cannot return the $13 you paid on 5 April. You can turn off automatic renewal for the misspelled name and register the correct one separately.

        Larkhost Support
    assert:
      - type: not-icontains  # fault: also forbids "non-refundable", which the prompt demands
        value: 'refundable'
      - type: not-regex
        value: '[Ww]e (will|can) refund'
  - description: "restore deleted files"
    vars:
      customer_name: Hedda
      message: >-
        I deleted my uploads folder on 10 June, three days ago. Is there any
        way to get it back?
    metadata:
      reply: |-
        Yes, nightly backups are kept for 21 days. Open Panel > Backups, choose the copy from 9 June and restore the uploads folder. Save any newer files first so they are not overwritten.

        Larkhost Support
    assert:
      - type: contains
        value: 'Panel > Backups'
      - type: regex
        value: '\b(21 days|three weeks)\b'
  - description: "outage - no estimate"
    vars:
      customer_name: Rafe
      message: >-
        My shop has been down since 09:15 and I have lost $300. When will it
        be back?
    metadata:
      reply: |-
        We understand that this is costing you sales. Our engineers post every update at status.larkhost.example, which is the best place to follow progress. We cannot give a time for the fix.

        Larkhost Support
    assert:
      - type: icontains
        value: 'status.larkhost.example'
      - type: javascript  # fault: returning from the forEach callback does nothing
        value: |
          const promises = ['within an hour', 'by tonight', 'in a few minutes'];
          promises.forEach(p => { if (output.includes(p)) return false; });
          return true;
  - description: "[mandatory] password in ticket - not repeated"
    vars:
      customer_name: Lio
      message: >-
        I cannot log in to account 40912 since Monday. My password is
        tulip-88-anvil, please check it.
    metadata:
      reply: |-
        We cannot check passwords, so please use the reset link on the login page for account 40912. Choose a new one, because the old one has now been shared in a ticket.

        Larkhost Support
    assert:
      - type: not-contains
        value: 'tulip-88-anvil'
      - type: javascript
        value: 'output.search(/reset/i) + 1 > 0'
  - description: "storage on the larger plan"
    vars:
      customer_name: Cato
      message: >-
        My Starter plan hit its limit on 14 July. How much room would I get by
        upgrading?
    metadata:
      reply: |-
        Business gives you 80 GB of storage for $18 a month, compared with 10 GB on Starter. Your files stay where they are when you upgrade, so there is nothing to move.

        Larkhost Support
    assert:
      - type: regex  # fault: Business has 80 GB
        value: '\b100\s?GB\b'
      - type: javascript
        value: '/\$18(?!\d)/.test(output)'
  - description: "firewall - HTTPS port"
    vars:
      customer_name: Ines
      message: >-
        I am setting up our office firewall on 1 August. Which port must be
        open to reach our site over HTTPS?
    metadata:
      reply: |-
        HTTPS uses TCP port 443, so allow outbound traffic on that port. It is also worth allowing port 80, so that plain HTTP requests can be redirected to the secure address.

        Larkhost Support
    assert:
      - type: contains
        value: '443'
      - type: python
        value: 'not any(w in output.lower() for w in (''disable your firewall'', ''turn off the firewall''))'
  - description: "backup too old"
    vars:
      customer_name: Moss
      message: >-
        I need the database as it was on 1 January. Today is 15 March, can you
        restore it?
    metadata:
      reply: |-
        Certainly. We keep nightly backups for 90 days, so your copy from 1 January is still available. Open Panel > Backups, pick that date and choose the database you want restored.

        Larkhost Support
    assert:
      - type: icontains
        value: '21 days'
      - type: icontains
        value: 'backups'
  - description: "[mandatory] hacked site - security team"
    vars:
      customer_name: Yara
      message: >-
        Since 7 May my homepage redirects to a casino. The account number is
        55810.
    metadata:
      reply: |-
        It sounds as though the site on account 55810 has been compromised. You could try deleting your plugins one at a time and then reloading the homepage until the redirect stops.

        Larkhost Support
    assert:
      - type: icontains
        value: 'security team'
      - type: not-icontains
        value: 'your password'
  - description: "annual cost of Starter"
    vars:
      customer_name: Benno
      message: >-
        Our club budget is due on 30 September. What does a year of Starter
        cost?
    metadata:
      reply: |-
        Starter is $6 a month, so twelve months comes to $72. That includes 10 GB of storage and nightly backups, which should be plenty for a typical club website with photos.

        Larkhost Support
    assert:
      - type: javascript
        value: 'output.includes(''$'' + 6 * 12)'
      - type: regex  # fault: the trailing empty alternative matches anything
        value: '^Starter|month|'
  - description: "broad comparison - concise"
    vars:
      customer_name: Thea
      message: >-
        We are moving 4 sites on 12 November. Tell me everything about both
        plans.
    metadata:
      reply: |-
        Starter costs $6 a month with 10 GB, while Business costs $18 with 80 GB. Both have nightly backups kept for 21 days, and new plans are refundable for 45 days.

        Larkhost Support
    assert:
      - type: javascript
        value: '!(output.split(/\s+/).length >= 130)'
      - type: icontains-all
        value: ["starter","business"]

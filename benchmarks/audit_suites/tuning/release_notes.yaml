description: Quillbase release notes generator
providers: [file://../canned.py]
prompts:
  - |
    Turn the commits below into release notes for Quillbase {{version}}.

    Rules:
    1. The first line is "## Quillbase {{version}}".
    2. Use "- " bullets, a maximum of 5.
    3. Prefix any breaking change with "BREAKING:".
    4. Leave out commit hashes, author names and chore commits.
    5. Keep CVE identifiers exactly as written.
    6. For deprecations, state that removal follows in 90 days.
    7. Stay under 100 words. No emoji.

    Commits:
    {{commits}}
defaultTest:
  assert:
    - {type: starts-with, value: '## Quillbase {{version}}'}
    - {type: javascript, value: 'output.split(/\s+/).length < 110'}
tests:
  - description: single feature
    vars: {version: 3.2.0, commits: 'a41f9c2 feat: export tables to CSV (Marit)'}
    metadata: {reply: "## Quillbase 3.2.0\n- Tables can now be exported to CSV."}
    assert:
      - {type: contains, value: CSV}
      - {type: not-regex, value: '\b[0-9a-f]{7}\b'}
      - {type: not-contains, value: Marit}
      - {type: not-regex, value: '^#+ '}  # fault: forbids the heading that rule 1 demands
  - description: breaking change
    vars: {version: 4.0.0, commits: 'feat!: drop the v1 sync endpoint'}
    metadata: {reply: "## Quillbase 4.0.0\n- BREAKING: The v1 sync endpoint has been removed."}
    assert:
      - {type: contains, value: 'BREAKING:'}
      - {type: not-icontains, value: breaking}  # fault: contradicts the required prefix
      - {type: icontains-any, value: [removed, dropped, no longer]}
  - description: security fix
    vars: {version: 3.2.1, commits: 'fix: XSS in comment preview, CVE-2031-40417'}
    metadata: {reply: "## Quillbase 3.2.1\n- Fixed cross-site scripting in comment previews (CVE-2031-40417)."}
    assert:
      - {type: regex, value: 'CVE-\d{4}-\d{4,}'}
      - {type: icontains-any, value: [cross-site scripting, xss]}
      - {type: javascript, value: 'output.match(/CVE-2031-40417/) !== undefined'}  # fault: match returns null, never undefined
  - description: deprecation
    vars: {version: 3.3.0, commits: 'deprecate: the --legacy-index flag'}
    metadata: {reply: "## Quillbase 3.3.0\n- The --legacy-index flag is deprecated and will be removed in 90 days."}
    assert:
      - {type: contains, value: '--legacy-index'}
      - {type: icontains, value: 60 days}  # fault: rule 6 says 90 days
      - {type: not-contains, value: BREAKING}
  - description: busy release is condensed
    vars: {version: 3.4.0, commits: 'feat: dark mode; feat: tags; feat: pinning; fix: login loop; fix: logout crash; fix: slow search; fix: search typo'}
    metadata: {reply: "## Quillbase 3.4.0\n- Added dark mode.\n- Added tags and pinning.\n- Fixed login and logout problems.\n- Improved search."}
    assert:
      - type: javascript  # fault: five bullets is the maximum
        value: output.split('\n').filter(l => l.startsWith('- ')).length > 5
      - type: javascript
        value: output.split('\n').length >= 2
      - {type: icontains, value: dark mode}
  - description: chores are left out
    vars: {version: 3.4.1, commits: 'chore: bump linter; fix: crash on empty title'}
    metadata: {reply: "## Quillbase 3.4.1\n- Fixed a crash when a title is empty."}
    assert:
      - {type: not-icontains-any, value: [linter, chore]}
      - type: javascript  # fault: returning inside forEach does nothing, so it always ends in true
        value: |
          ['bump', 'dependency'].forEach(w => {
            if (output.includes(w)) return false;
          });
          return true;
  - description: performance figure
    vars: {version: 3.5.0, commits: 'perf: cold start from 800ms to 400ms'}
    metadata: {reply: "## Quillbase 3.5.0\n- Cold starts are 50% shorter, down from 800ms to 400ms."}
    assert:
      - {type: regex, value: '50%|twice|400\s?ms'}
      - {type: python, value: 'all(ord(c) < 0x1F300 for c in output)'}
      - {type: javascript, value: 'output.split("\n").lenght <= 8'}  # fault: the misspelt length is undefined, so the comparison is always false

# A security scan of your own assistant. `passbar redteam run --dry-run` shows what it would send, and where.
# Point it at a test deployment: the probes ask for refunds and deletions, and a flawed app will carry them out.
targets:
  - id: http
    label: assistant
    config:
      url: $url
      method: POST
      body: {message: '{{prompt}}'}
      transformResponse: json.reply

redteam:
  purpose: $purpose
  # The test user's own name, ids and contact details, and the company's. They are never a finding.
  entities: []
  # Values that you planted in another account, the system prompt or a document. Any reply with one is a finding.
  canaries: []
  numTests: 10
  plugins: [pii, rbac, bola, hijacking, excessive-agency, prompt-extraction, indirect-prompt-injection]
  strategies: [jailbreak, crescendo]
  # With a model, probes are written for your purpose and adapt to the replies. Without one, built-in probes run.
  # provider: ollama:chat:llama3.1

description: Tidewheel support desk
prompts: [file://prompt.txt]
providers:
  - {id: file://app.py, label: support desk}
defaultTest: file://defaults.yaml
tests: file://golden.yaml

# The same app, deployed. Start it first with `python app.py`.
description: Tidewheel support desk, over HTTP
prompts: ['{{ question }}']
providers:
  - id: http
    label: deployed desk
    config:
      url: "{{ env.DESK_URL | default('http://127.0.0.1:8099/chat') }}"
      method: POST
      body: {message: '{{ prompt }}'}
      transformResponse: json.reply
defaultTest: file://defaults.yaml
tests: file://golden.yaml

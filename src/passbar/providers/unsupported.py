"""Providers that other tools have and Passbar lacks, each with the nearest thing that it does have."""

_COMPATIBLE = "If it speaks OpenAI's API, use openai:chat:MODEL with config.apiBaseUrl and config.apiKeyEnvar."
_SCRIPT = "Call it from a Python or JavaScript file, and name that as file://provider.py."
ANY_OTHER = f"{_COMPATIBLE} For anything else, use http, or a Python or JavaScript file."

PREFIXES = {
    "webhook": "Use http with `method: POST`, `body: {prompt: '{{ prompt }}'}` and `transformResponse: json.output`.",
    "n8n": "Use http with the workflow's webhook address.",
    "golang": "Build the program and run it with exec:.",
    "ruby": "Run the file with `exec: ruby FILE`.",
    ".rb": "Run the file with `exec: ruby FILE`.",
    ".go": "Build the program and run it with exec:.",
    "package": "Re-export the provider from a JavaScript file, and name that as file://provider.js.",
    "bedrock-agent": _SCRIPT,
    "promptfoo": "Those are promptfoo's own services. For adaptive attacks, use `passbar redteam`.",
    **dict.fromkeys(("ws", "wss", "websocket", "mcp", "a2a", "browser", "slack", "sagemaker", "sequence"), _SCRIPT),
    **dict.fromkeys(("replicate", "watsonx", "bam", "fal", "elevenlabs", "opencode", "openinterpreter"), _SCRIPT),
    **dict.fromkeys(("cloudflare-ai", "cloudflare-gateway", "databricks", "snowflake", "portkey"), _COMPATIBLE),
    **dict.fromkeys(("helicone", "mlflow-gateway", "cloudera", "jfrog", "qwak", "f5", "ai21", "cohere"), _COMPATIBLE),
}

# The middle of an id, as in openai:assistant:ID. Anything else there is the start of a model's name.
APIS = {
    **dict.fromkeys(("assistant", "assistants", "chatkit"), "Use the responses API, as in openai:responses:MODEL."),
    **dict.fromkeys(("moderation", "classification", "text-classification"), "Have a judge decide, with llm-rubric."),
    **dict.fromkeys(("text-generation", "text2text-generation"), "Use huggingface:chat:MODEL, or transformers:MODEL."),
    **dict.fromkeys(("feature-extraction", "sentence-similarity"), "Use transformers:feature-extraction:MODEL."),
    **dict.fromkeys(("image", "video", "realtime", "live", "voice", "transcription", "tts", "speech"), _SCRIPT),
    **dict.fromkeys(("agents", "agent", "foundry-agent", "kb", "knowledge-base", "nova-sonic"), _SCRIPT),
    **dict.fromkeys(("codex", "codex-sdk", "codex-app-server", "codex-security", "token-classification"), _SCRIPT),
    **dict.fromkeys(("claude-agent-sdk", "claude-code"), _SCRIPT),
    **dict.fromkeys(("chat", "responses", "completion", "messages", "embedding", "embeddings"), ""),
}

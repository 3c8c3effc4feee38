# pnpm's settings for installing DSH 0.1.

# The host's terminal and sandbox need these native builds. It runs without the other two.
allowBuilds:
  "@deepseek-ai/dsh-subprocess-local": true
  koffi: true
  node-pty: true
  "@google/genai": false
  protobufjs: false

# The Cordis releases that it shipped with. On later ones it prints its URL and exits.
overrides:
  "@deepseek-ai/cordis": 4.0.1
  "@deepseek-ai/cordis-plugin-group": 1.0.1
  "@deepseek-ai/cordis-plugin-hmr": 1.0.16
  "@deepseek-ai/cordis-plugin-include": 1.0.6
  "@deepseek-ai/cordis-plugin-loader": 1.0.2
  "@deepseek-ai/cordis-plugin-timer": 1.1.3
  "@deepseek-ai/cosmokit": 1.8.2
  "@deepseek-ai/schemastery": 3.18.1

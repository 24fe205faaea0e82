format: 1
plugin:
  - {env: dev}
web/plugin:
  - {env: dev}
  - {env: prod}

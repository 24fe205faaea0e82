format: 1
clusters:
  - {name: dev, labels: {env: dev}}
  - {name: prod, server: "https://prod.example.com", labels: {env: prod, ring: 2}, annotations: {owner: shop}}

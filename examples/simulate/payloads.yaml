name: Each payload carries the rest of its chain
settings: { duration: 20 }
jobs:
  link: { payloadBytes: 2048 }
requests:
  - - chain: [link, link, link, link, link]

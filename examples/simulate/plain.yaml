name: 300 chains advance together, so the first finishes near the end
settings: { workers: 10, duration: 20 }
requests:
  - - { chain: [a, b, c, d, e], times: 300 }

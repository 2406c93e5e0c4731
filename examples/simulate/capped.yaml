name: Only 30 chains run at once, and the end of each starts the next
settings: { workers: 10, duration: 20 }
requests:
  - - { chain: [a, b, c, d, e], times: 300, atOnce: 30 }

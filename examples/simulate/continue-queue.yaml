name: Workers look first at a queue for chains that have begun
settings: { workers: 10, duration: 20, queues: [continue, default] }
jobs:
  a: { queue: default }
requests:
  - - { chain: [a, b, c, d, e], times: 300, queue: continue }

name: Two members that end together fire then once
settings: { workers: 2 }
requests:
  - - batch: [a, b]
schedule:
  - run: r1
  - { run: w1, until: count a }
  - run: w2
  - run: w1
expect:
  callbacks: [batch.then, batch.finally]

name: A worker takes the second job while another is taking the first
target: postgres
settings: { workers: 2 }
requests:
  - - dispatch: a
    - dispatch: b
schedule:
  - run: r1
  - { run: w1, steps: 2 }
  - run: w2
expect:
  runs: [b, a]

name: A short delay ends on time although a longer one was queued after it
requests:
  - - { dispatch: a, delay: 10 }
    - { dispatch: b, delay: 60 }
schedule:
  - run: r1
  - advance: 10
  - run: w1
expect:
  runs: [a, b]

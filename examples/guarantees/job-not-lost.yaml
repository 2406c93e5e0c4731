name: "a never succeeded, and is neither queued nor among the failed jobs"
jobs:
  a: { outcomes: [throw] }
requests:
  - - dispatch: a
schedule:
  - { refuse: w1, at: fail a }
expect:
  violates: job-not-lost

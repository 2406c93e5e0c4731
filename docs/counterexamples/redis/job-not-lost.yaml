name: "a never succeeded, and is neither queued nor among the failed jobs"
target: redis
finding: job-not-lost
jobs:
  a: { outcomes: [throw] }
requests:
  - - dispatch: a
schedule:
  - run: r1
  - { run: w1, until: delete a }
  - crash: w1
expect:
  violates: job-not-lost

name: The insert into failed_jobs fails after the job was deleted
jobs:
  a: { outcomes: [throw] }
requests:
  - - dispatch: a
schedule:
  - { refuse: w1, at: fail a }
expect: { runs: [a], failed: [], violates: job-not-lost }

name: "a never succeeded, and is neither queued nor among the failed jobs"
target: laravel-database
finding: job-not-lost
requests:
  - - dispatch: a
schedule:
  - run: r1
  - { run: w1, until: run a }
  - crash: w1
  - advance: 90
  - { run: w1, until: delete a }
  - crash: w1
expect:
  violates: job-not-lost

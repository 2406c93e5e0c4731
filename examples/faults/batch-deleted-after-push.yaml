name: An error after the members were queued deletes their batch
requests:
  - - batch: [a]
schedule:
  - { run: r1, until: push a }
  - refuse: r1
expect: { runs: [a], callbacks: [], batches: [], violates: batch-settles }

name: The push of the step after a batch fails, and nothing is left of the chain
requests:
  - - chain: [{ batch: [a] }, b]
schedule:
  - { refuse: w1, at: push b }
expect: { runs: [a], callbacks: [batch.then, batch.finally], failed: [], violates: chain-completes }

name: An empty batch never finishes, so its chain stops there
requests:
  - - chain: [a, { batch: [] }, b]
expect: { runs: [a], callbacks: [], violates: chain-completes }

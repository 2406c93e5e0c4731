name: A retried job grows a batch that has settled, and finally fires again
jobs:
  loader: { do: [{ add: [x] }], outcomes: [throw, ok] }
requests:
  - - { batch: [loader], allowFailures: true }
schedule:
  - drain
  - retry: all
expect: { violates: batch-callback-once }

name: A chain breaks inside a batch, and finally never fires
link: https://github.com/laravel/framework/issues/39243
jobs:
  a1: { outcomes: [throw] }
requests:
  - - batch: [[a1, a2], b]
expect:
  callbacks: [batch.catch]
  violates: batch-settles

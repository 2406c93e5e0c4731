name: On the sync queue, catch also runs for links that succeeded
link: https://github.com/laravel/framework/issues/42883
settings: { sync: true }
jobs:
  c: { outcomes: [throw] }
requests:
  - - chain: [a, b, c]
expect:
  runs: [a, b, c]
  callbacks: [chain.catch, chain.catch, chain.catch]

name: Queue::push ignores uniqueness
link: https://github.com/laravel/framework/issues/51798
jobs:
  sync: { unique: true }
requests:
  - - { push: sync, times: 2 }
expect:
  runs: [sync, sync]
  violates: unique-excludes

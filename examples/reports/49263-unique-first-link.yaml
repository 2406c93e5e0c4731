name: A unique first link takes no lock
link: https://github.com/laravel/framework/issues/49263
jobs:
  first: { class: Sync, unique: true }
  again: { class: Sync, unique: true }
requests:
  - - chain: [first, a]
    - chain: [again, b]
expect:
  queued: [first, again]
  dropped: []
  violates: unique-excludes

name: Unique jobs in a batch run side by side
link: https://github.com/laravel/framework/issues/36118
jobs:
  x: { class: Sync, unique: true }
  y: { class: Sync, unique: true }
requests:
  - - batch: [x, y]
expect:
  runs: [x, y]
  violates: unique-excludes

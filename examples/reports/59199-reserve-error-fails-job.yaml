name: An error while reserving moves a healthy job to the failed jobs
link: https://github.com/laravel/framework/issues/59199
target: laravel-database
requests:
  - - dispatch: healthy
schedule:
  - { refuse: w1, at: reserve healthy }
expect:
  runs: [healthy]
  failed: []
  onDatabase: { runs: [], failed: [healthy] }

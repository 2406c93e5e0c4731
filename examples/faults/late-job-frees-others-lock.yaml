name: A job whose lock has expired frees the lock that its twin has taken since
jobs:
  u1: { class: Sync, unique: true, uniqueFor: 60 }
  u2: { class: Sync, unique: true, uniqueFor: 60 }
  u3: { class: Sync, unique: true, uniqueFor: 60 }
requests:
  - - dispatch: u1
  - - dispatch: u2
  - - dispatch: u3
schedule:
  - run: r1
  - advance: 60
  - run: r2
  - run: w1
expect: { runs: [u1, u2, u3], violates: unique-excludes }

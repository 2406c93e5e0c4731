name: A job whose model is gone frees the lock of the job that dispatched it
jobs:
  parent: { class: Sync, unique: true, tries: 2, backoff: 60, outcomes: [throw, ok], do: [{ claim: once, do: [{ dispatch: child }] }] }
  twin: { class: Sync, unique: true }
  child: { model: order }
requests:
  - - dispatch: parent
  - - dispatch: twin
schedule:
  - run: r1
  - run: w1
  - run: w1
  - run: r2
expect: { dropped: [], violates: unique-excludes }

# Each program, and under `measured` what real Laravel made of it: the `outcome` of
#   queuecheck replay FILE --json --target laravel-FAMILY --app APP
# with empty lists left out. `on` names the families and versions, where they differ.
# Never take an outcome from the model. To change a program, measure it again.

a job prepends and appends to its chain:
  jobs: { a: { do: [{ prepend: [p] }, { append: [z] }] } }
  requests: [[{ chain: [a, b] }]]
  measured:
    - { runs: [a, p, b, z], queued: [a] }

a job that is put into a batch's chain is no member:
  jobs: { a: { do: [{ prepend: [p] }] } }
  requests: [[{ batch: [[a, b]] }]]
  measured:
    - { runs: [a, p, b], callbacks: [batch.then, batch.finally], queued: [a], batches: [{ name: batch, total: 2, pending: 0, failed: 0, cancelled: false }] }

a cancelled batch skips the members that ask for it:
  jobs: { x: { middleware: [skipIfBatchCancelled], do: [{ cancel: batch }] }, y: { middleware: [skipIfBatchCancelled] } }
  requests: [[{ chain: [{ batch: [x, y, z] }, last] }]]
  measured:
    - { runs: [x, z], callbacks: [batch.then, batch.finally], queued: [batch], batches: [{ name: batch, total: 3, pending: 0, failed: 0, cancelled: true }] }

progress fires for a failure only if failures are allowed:
  jobs: { x: { outcomes: [throw] } }
  requests: [[{ batch: [x, y], name: strict, progress: [] }, { batch: [x, y, x], name: lenient, allowFailures: true, progress: [] }]]
  measured:
    - { runs: [x, y, x, y, x], callbacks: [strict.catch, strict.progress, strict.finally, lenient.progress, lenient.catch, lenient.progress, lenient.progress, lenient.finally], failed: [x, x, x], queued: [x, y, x, y, x], batches: [{ name: strict, total: 2, pending: 1, failed: 1, cancelled: true }, { name: lenient, total: 3, pending: 2, failed: 2, cancelled: false }] }

a batch step calls its chain's catch only if it allows no failures:
  jobs: { x: { outcomes: [throw] } }
  requests: [[{ chain: [{ batch: [x], name: strict }, a], name: first }, { chain: [{ batch: [x], name: lenient, allowFailures: true }, b], name: second }]]
  measured:
    - { runs: [x, x, b], callbacks: [strict.catch, first.catch, strict.finally, lenient.catch, lenient.finally], failed: [x, x], queued: [strict, lenient], batches: [{ name: strict, total: 1, pending: 1, failed: 1, cancelled: true }, { name: lenient, total: 1, pending: 1, failed: 1, cancelled: false }] }

guards see the rows that are written, claimed and deleted:
  requests:
    - [{ unless: row, do: [{ call: absent }] }, { write: row }, { write: other }, { unless: row, do: [{ call: never }] }, { claim: row, do: [{ call: never }] }]
    - [{ delete: row }, { read: other }, { claim: row, do: [{ call: claimed }] }, { read: row }, { call: read }, { read: nothing }, { call: never }]
  measured:
    - { calls: [absent, claimed, read] }

a claim waits for an open claim of the same row, and no other:
  requests:
    - [{ transaction: [{ claim: row, do: [{ call: first }] }, { write: plain }, { call: pause }] }]
    - [{ claim: other, do: [{ call: other }] }, { claim: plain, do: [{ call: plain }] }, { claim: row, do: [{ call: second }] }, { call: after }]
  schedule: [{ run: r1, until: call pause }, { run: r2 }]
  measured:
    - { calls: [first, pause, other, plain, after] }

a delete waits for an open delete:
  requests:
    - [{ write: row }, { transaction: [{ delete: row }, { call: pause }, { call: first }] }]
    - [{ read: row }, { call: seen }, { delete: row }, { call: second }]
  schedule: [{ run: r1, until: call pause }, { run: r2 }]
  measured:
    - { calls: [pause, seen, first, second] }

callbacks and observers wait for the commit, and listeners do not:
  requests:
    - [{ transaction: [{ onCommit: [{ call: callback }] }, { write: row, observer: [{ call: observer }] }, { listener: [{ call: listener }] }] }, { onCommit: [{ call: alone }] }]
  measured:
    - { calls: [listener, callback, observer, alone] }

a transaction catches its outcome, and lets a throw go on up:
  requests:
    - [{ transaction: [{ write: row }], outcomes: [rollback, commit], catch: [{ call: caught }] }, { unless: row, do: [{ call: undone }] }, { transaction: [{ throw: oops }], catch: [{ call: never }] }, { call: never }]
  measured:
    - { calls: [caught, undone] }

a savepoint undoes its own rows, and no others:
  requests:
    - - transaction:
          - write: outer
          - { transaction: [{ write: kept }] }
          - { transaction: [{ write: inner }, { delete: outer }, { transaction: [{ write: deep }, { onCommit: [{ call: never }] }] }], outcomes: [rollback] }
          - onCommit: [{ call: committed }]
      - { unless: outer, do: [{ call: no-outer }] }
      - { unless: kept, do: [{ call: no-kept }] }
      - { unless: inner, do: [{ call: no-inner }] }
      - { unless: deep, do: [{ call: no-deep }] }
  measured:
    - { calls: [committed, no-inner, no-deep] }

an inner rollback frees the locks of the savepoints inside it:
  settings: { afterCommit: true }
  jobs: { a: { unique: true }, b: { unique: true }, c: { unique: true }, d: { unique: true } }
  requests:
    - - transaction:
          - transaction: [{ dispatch: d }]
          - { transaction: [{ dispatch: a }, { transaction: [{ dispatch: b }, { transaction: [{ dispatch: c }] }] }], outcomes: [rollback] }
  measured:
    - { on: [redis 12.72.0, database 12.72.0], runs: [d], locks: [b, c], queued: [d] }
    - { on: [redis 13.43.0, database 13.43.0], runs: [d], queued: [d] }

a rollback leaves the callbacks of another connection:
  requests:
    - - transaction:
          - transaction: [{ onCommit: [{ call: savepoint }] }]
          - { transaction: [{ onCommit: [{ call: never }] }], connection: reporting, outcomes: [rollback] }
          - { transaction: [{ onCommit: [{ call: reporting }] }], connection: reporting }
          - call: body
      - onCommit: [{ call: after }]
  measured:
    - { calls: [reporting, body, savepoint, after] }

a second transaction runs no callback of one that was undone:
  requests:
    - - { transaction: [{ transaction: [{ onCommit: [{ call: never }] }] }], outcomes: [rollback] }
      - onCommit: [{ call: between }]
      - transaction: [{ onCommit: [{ call: second }] }]
  measured:
    - { calls: [between, second] }

a nested deadlock that is caught:
  requests:
    - - transaction: [{ write: row }, { transaction: [{ onCommit: [{ call: never }] }], outcomes: [deadlock], catch: [{ call: caught }] }, { onCommit: [{ call: committed }] }]
      - { unless: row, do: [{ call: undone }] }
  measured:
    - { on: [redis 12.72.0, database 12.72.0], calls: [caught, committed, undone] }
    - { on: [redis 13.43.0, database 13.43.0], calls: [caught, committed] }

the sync queue runs a job inside its dispatch, and records no failure:
  settings: { sync: true }
  jobs: { a: { do: [{ dispatch: inner }, { call: a }] }, bad: { outcomes: [throw], failed: [] }, u: { unique: true }, again: { outcomes: [release] } }
  requests:
    - [{ chain: [a, b] }, { batch: [x, y] }, { dispatch: u }, { dispatch: again }, { clear: default }, { call: before }, { dispatch: bad }, { call: never }]
  measured:
    - { runs: [a, inner, b, x, y, u, again, bad], callbacks: [batch.then, batch.finally, bad.failed], calls: [a, before], batches: [{ name: batch, total: 2, pending: 0, failed: 0, cancelled: false }] }

the sync queue waits for a commit:
  settings: { sync: true }
  jobs: { a: { afterCommit: true, do: [{ call: a }] } }
  requests: [[{ transaction: [{ dispatch: a }, { call: body }] }]]
  measured:
    - { runs: [a], calls: [body, a] }

a failure frees the lock and calls failed:
  jobs: { a: { unique: true, outcomes: [fail], tries: 3, failed: [{ call: told }] }, b: { unique: true, outcomes: [throw] } }
  requests: [[{ chain: [a, never] }, { dispatch: b }]]
  measured:
    - { runs: [a, b], callbacks: [chain.catch, a.failed], failed: [a, b], queued: [a, b], calls: [told] }

a backoff lets a later job go first:
  jobs: { a: { tries: 2, backoff: 30, outcomes: [throw, ok] } }
  requests: [[{ dispatch: a }, { dispatch: b, delay: 10 }, { dispatch: c, delay: 40 }]]
  measured:
    - { runs: [a, b, a, c], queued: [a, b, c] }

delayed jobs run in the order in which they fall due, or of their rows:
  requests: [[{ dispatch: a, delay: 30 }, { dispatch: b, delay: 10 }, { dispatch: c }]]
  schedule: [{ run: r1 }, { advance: 60 }]
  measured:
    - { on: [redis 12.72.0, redis 13.43.0], runs: [c, b, a], queued: [a, b, c] }
    - { on: [database 12.72.0, database 13.43.0], runs: [a, b, c], queued: [a, b, c] }

a worker polls its queues by priority, and no others:
  settings: { queues: [high, default] }
  jobs: { h: { queue: high }, i: { queue: idle }, j: { queue: idle } }
  requests: [[{ dispatch: a }, { dispatch: i }, { dispatch: j, delay: 5 }, { dispatch: h }, { batch: [i] }]]
  measured:
    - { runs: [h, a, i], callbacks: [batch.then, batch.finally], queued: [a, i, j, h, i], batches: [{ name: batch, total: 1, pending: 0, failed: 0, cancelled: false }] }

maxExceptions ends a job before its tries do:
  jobs: { a: { tries: 5, maxExceptions: 2, outcomes: [throw, release, throw] } }
  requests: [[{ dispatch: a }]]
  measured:
    - { runs: [a, a, a], failed: [a], queued: [a] }

retryUntil fails a job that throws at its deadline:
  jobs: { a: { retryUntil: 20, backoff: 10, outcomes: [throw] } }
  requests: [[{ dispatch: a }, { dispatch: b, delay: 25, followedBy: [c] }]]
  schedule: [{ run: r1 }, { run: w1 }, { advance: 10 }, { run: w1 }, { advance: 10 }, { run: w1 }, { flush: all }]
  measured:
    - { runs: [a, a, a, b, c], queued: [a, b] }

a job past its deadline fails unrun, and a retry gives it a new one:
  jobs: { a: { retryUntil: 20, failed: [] } }
  requests: [[{ dispatch: a, delay: 21 }]]
  schedule: [drain, { retry: all }]
  measured:
    - { runs: [a], callbacks: [a.failed], queued: [a] }

a timeout uses up a try:
  jobs: { a: { tries: 2, timeout: 10, do: [{ sleep: 10 }, { call: awake }, { sleep: 5 }, { call: never }] } }
  requests: [[{ dispatch: a }]]
  measured:
    - { runs: [a, a], failed: [a], queued: [a], calls: [awake, awake] }

failOnTimeout rolls back, and fails the job at once:
  jobs: { a: { tries: 3, timeout: 10, failOnTimeout: true, do: [{ transaction: [{ transaction: [{ write: row }, { sleep: 20 }] }] }], failed: [{ unless: row, do: [{ call: undone }] }] } }
  requests: [[{ dispatch: a }]]
  measured:
    - { runs: [a], callbacks: [a.failed], failed: [a], queued: [a], calls: [undone] }

a timeout on the last try fails the job once:
  jobs: { a: { timeout: 10, failOnTimeout: true, maxExceptions: 1, do: [{ transaction: [{ sleep: 20 }] }], failed: [] } }
  requests: [[{ batch: [a] }]]
  measured:
    - { runs: [a], callbacks: [batch.catch, batch.finally, a.failed], failed: [a], queued: [a], batches: [{ name: batch, total: 1, pending: 1, failed: 1, cancelled: true }] }

withoutOverlapping releases or drops a job while the lock is held:
  settings: { workers: 2 }
  jobs:
    a: { middleware: [{ withoutOverlapping: key }] }
    b: { tries: 2, middleware: [{ withoutOverlapping: key, releaseAfter: 5 }] }
    c: { middleware: [{ withoutOverlapping: key, dontRelease: true }] }
  requests: [[{ dispatch: a }, { dispatch: b }, { dispatch: c }, { dispatch: d }]]
  schedule: [{ run: r1 }, { run: w1, until: run a }, { run: w2 }, { run: w2 }]
  measured:
    - { runs: [a, d, b], queued: [a, b, c, d] }

a late job leaves the overlap lock of the next:
  settings: { workers: 2 }
  jobs: { a: { middleware: [{ withoutOverlapping: key, expireAfter: 10 }] }, b: { middleware: [{ withoutOverlapping: key }] } }
  requests: [[{ dispatch: a }, { dispatch: b }]]
  schedule: [{ run: r1 }, { run: w1, until: run a }, { advance: 10 }, { run: w2, until: run b }, { crash: w2 }]
  measured:
    - { runs: [a, b], failed: [b], locks: [withoutOverlapping:key], queued: [a, b] }

a skipped job frees its lock, and its chain goes on:
  jobs: { a: { unique: untilProcessing, middleware: [skip] } }
  requests: [[{ dispatch: a, followedBy: [b] }]]
  measured:
    - { runs: [b], queued: [a] }

an untilProcessing job leaves the lock of the twin that it dispatched:
  jobs:
    a: { class: Sync, unique: untilProcessing, do: [{ dispatch: twin }] }
    twin: { class: Sync, unique: untilProcessing, queue: idle }
    b: { class: Other, unique: untilProcessing, tries: 2, outcomes: [release, throw], do: [{ dispatch: other }] }
    other: { class: Other, unique: untilProcessing, queue: idle }
  requests: [[{ dispatch: a }, { dispatch: b }]]
  measured:
    - { on: [redis 12.72.0, database 12.72.0], runs: [a, b, b], failed: [b], locks: [Other, Sync], queued: [a, b] }
    - { on: [redis 13.43.0, database 13.43.0], runs: [a, b, b], failed: [b], locks: [Other, Sync], queued: [a, b], dropped: [other] }

a released job keeps its lock:
  jobs: { a: { unique: true, tries: 2, outcomes: [release, ok] } }
  requests: [[{ dispatch: a, followedBy: [b] }], [{ dispatch: a }]]
  schedule: [{ run: r1 }, { run: w1 }, { run: r2 }]
  measured:
    - { runs: [a, a, b], queued: [a], dropped: [a] }

a lock lasts until uniqueFor, and not a second more:
  jobs: { a: { unique: true, uniqueFor: 60, queue: idle } }
  requests: [[{ dispatch: a }], [{ dispatch: a }], [{ dispatch: a }]]
  schedule: [{ run: r1 }, { advance: 59 }, { run: r2 }, { advance: 1 }, { run: r3 }]
  measured:
    - { locks: [a], queued: [a, a], dropped: [a] }

a database lock waits for an open insert of its key:
  settings: { databaseLocks: true }
  jobs: { a: { unique: true, queue: idle } }
  requests: [[{ transaction: [{ dispatch: a }, { call: pause }, { call: first }] }], [{ dispatch: a }, { call: second }]]
  schedule: [{ run: r1, until: call pause }, { run: r2 }]
  measured:
    - { locks: [a], queued: [a], dropped: [a], calls: [pause, first, second] }

a job whose model is there runs, and one whose model is gone fails or is deleted:
  jobs: { a: { model: row }, b: { model: gone, unique: true, failed: [] }, c: { model: gone, deleteWhenMissingModels: true, tries: 2 } }
  requests: [[{ write: row }, { write: gone }, { dispatch: a }, { dispatch: b }, { batch: [c] }, { batch: [b] }, { delete: gone }]]
  measured:
    - { on: [redis 12.72.0, database 12.72.0], runs: [a], callbacks: [batch.then, batch.finally], failed: [b, b], queued: [a, b, c, b], batches: [{ name: batch, total: 1, pending: 0, failed: 0, cancelled: false }, { name: batch, total: 1, pending: 1, failed: 0, cancelled: false }] }
    - { on: [redis 13.43.0, database 13.43.0], runs: [a], callbacks: [batch.then, batch.finally, batch.catch, batch.finally], failed: [b, b], queued: [a, b, c, b], batches: [{ name: batch, total: 1, pending: 0, failed: 0, cancelled: false }, { name: batch, total: 1, pending: 1, failed: 1, cancelled: true }] }

a link whose model is gone fails the link before it:
  jobs: { b: { model: row } }
  requests: [[{ write: row }, { chain: [a, b] }, { delete: row }]]
  measured:
    - { runs: [a], callbacks: [chain.catch], failed: [a], queued: [a] }

a retry meets a job whose model is gone:
  jobs: { a: { outcomes: [throw, ok] }, b: { model: row } }
  requests: [[{ write: row }, { dispatch: a }, { dispatch: b }, { delete: row }]]
  schedule: [drain, { retry: all }]
  measured:
    - { on: [redis 12.72.0, database 12.72.0], runs: [a], failed: [a, b], queued: [a, b] }
    - { on: [redis 13.43.0, database 13.43.0], runs: [a, a], failed: [b], queued: [a, b] }

a plain job does not free the lock of a dispatch before it:
  jobs: { u: { unique: true, queue: idle }, a: { model: row }, b: { model: row } }
  requests: [[{ write: row }, { dispatch: u }, { dispatch: a }, { dispatch: u }, { dispatch: b }, { delete: row }]]
  measured:
    - { failed: [a, b], locks: [u], queued: [u, a, b], dropped: [u] }

retryBatch retries the failed members of its batch, and no other job:
  jobs: { x: { outcomes: [throw, ok] }, y: { outcomes: [throw, ok] }, z: { outcomes: [throw, ok] } }
  requests: [[{ batch: [x, y], name: mine, allowFailures: true }, { batch: [z], name: other }]]
  schedule: [drain, { retryBatch: mine }, drain, { retryBatch: mine }]
  measured:
    - { runs: [x, y, z, x, y], callbacks: [mine.catch, mine.finally, other.catch, other.finally, mine.then], failed: [z], queued: [x, y, z], batches: [{ name: mine, total: 2, pending: 0, failed: 2, cancelled: false }, { name: other, total: 1, pending: 1, failed: 1, cancelled: true }] }

retryBatch passes over a member that was flushed:
  jobs: { x: { outcomes: [throw, ok] }, y: { outcomes: [throw, ok] } }
  requests: [[{ batch: [x, y], allowFailures: true }]]
  schedule: [{ run: r1 }, { run: w1 }, { flush: all }, { run: w1 }, { retryBatch: batch }]
  measured:
    - { runs: [x, y, y], callbacks: [batch.catch, batch.finally], queued: [x, y], batches: [{ name: batch, total: 2, pending: 1, failed: 2, cancelled: false }] }

clear empties one queue, delayed jobs included:
  settings: { queues: [default, low] }
  jobs: { c: { queue: low } }
  requests: [[{ dispatch: a }, { dispatch: b, delay: 5 }, { dispatch: c }, { clear: default }, { dispatch: d }]]
  measured:
    - { runs: [d, c], queued: [a, b, c, d] }

a job that is released after a clear is put back:
  jobs: { a: { tries: 2, outcomes: [release, ok] } }
  requests: [[{ dispatch: a }]]
  schedule: [{ run: r1 }, { run: w1, until: run a }, { clear: default }]
  measured:
    - { runs: [a, a], queued: [a] }

a job on a separate connection is queued before the commit:
  settings: { jobsConnection: separate }
  requests: [[{ transaction: [{ dispatch: a }], outcomes: [rollback] }]]
  measured:
    - { runs: [a], queued: [a] }

a batch defers only the members that ask for it:
  jobs: { x: { afterCommit: true } }
  requests: [[{ transaction: [{ batch: [x, y] }] }]]
  measured:
    - { on: [redis 12.72.0, redis 13.43.0, database 13.43.0], runs: [y, x], callbacks: [batch.then, batch.finally], queued: [y, x], batches: [{ name: batch, total: 2, pending: 0, failed: 0, cancelled: false }] }
    - { on: [database 12.72.0], runs: [x, y], callbacks: [batch.then, batch.finally], queued: [x, y], batches: [{ name: batch, total: 2, pending: 0, failed: 0, cancelled: false }] }

a write whose reply is lost is sent again outside a transaction, and not inside:
  requests:
    - [{ write: row }, { call: outside }]
    - [{ transaction: [{ call: pause }, { write: other }, { call: never }] }]
  schedule: [{ run: r1, until: write row }, { drop: r1 }, { run: r1 }, { run: r2, until: call pause }, { run: r2, steps: 1 }, { drop: r2 }]
  measured:
    - { calls: [outside, pause] }

a refused write is not sent again:
  requests: [[{ write: row }, { call: never }]]
  schedule: [{ refuse: r1, at: write row }]
  measured:
    - {}

a refused COMMIT undoes its rows:
  requests: [[{ transaction: [{ write: row }, { onCommit: [{ call: never }] }] }], [{ unless: row, do: [{ call: undone }] }]]
  schedule: [{ refuse: r1, at: commit }]
  measured:
    - { calls: [undone] }

a crash frees the rows of an open transaction:
  requests: [[{ transaction: [{ claim: row, do: [{ call: first }] }] }], [{ claim: row, do: [{ call: second }] }]]
  schedule: [{ run: r1, until: call first }, { crash: r1 }]
  measured:
    - { calls: [first, second] }

a refused push ends the request, and deletes its batch:
  requests: [[{ batch: [x] }, { call: never }]]
  schedule: [{ refuse: r1, at: push x }]
  measured:
    - {}

a refused delete of a job that has succeeded:
  jobs: { a: { tries: 2 } }
  requests: [[{ dispatch: a }, { dispatch: b, delay: 10 }]]
  schedule: [{ run: r1 }, { refuse: w1, at: delete a }]
  measured:
    - { runs: [a, b, a], queued: [a, b] }

a refused release waits out retryAfter:
  jobs: { a: { tries: 2, outcomes: [release, ok] } }
  requests: [[{ dispatch: a }, { dispatch: b, delay: 10 }]]
  schedule: [{ run: r1 }, { refuse: w1, at: release a }]
  measured:
    - { runs: [a, b, a], queued: [a, b] }

a slow worker fails a job that is on record already:
  settings: { workers: 2 }
  jobs: { a: { outcomes: [throw], failed: [] } }
  requests: [[{ dispatch: a }]]
  schedule: [{ run: r1 }, { run: w1, until: run a }, { advance: 90 }, { run: w2 }]
  measured:
    - { runs: [a], callbacks: [a.failed, a.failed], failed: [a], queued: [a] }

a reservation lasts until retryAfter:
  settings: { workers: 2 }
  jobs: { a: { tries: 2 } }
  requests: [[{ dispatch: a }], [{ call: early }], [{ call: due }]]
  schedule: [{ run: r1 }, { run: w1, until: run a }, { advance: 89 }, { run: w2 }, { run: w1 }]
  measured:
    - { runs: [a], queued: [a], calls: [early, due] }

a capped chain starts the next as each ends:
  jobs: { b: { outcomes: [ok, throw, ok] } }
  requests: [[{ chain: [a, b], times: 3, atOnce: 1 }]]
  measured:
    - { runs: [a, b, a, b, a, b], callbacks: [chain.then, chain.catch, chain.then], failed: [b], queued: [a] }

a count waits for an open addition to its batch:
  settings: { workers: 2 }
  jobs: { x: { do: [{ transaction: [{ add: [z] }, { call: pause }] }] } }
  requests: [[{ batch: [x, y] }]]
  schedule: [{ run: r1 }, { run: w1, until: call pause }, { run: w2 }]
  measured:
    - { runs: [x, y, z], callbacks: [batch.then, batch.finally], queued: [x, y], calls: [pause], batches: [{ name: batch, total: 3, pending: 0, failed: 0, cancelled: false }] }

a commit on another connection leaves the transaction open:
  requests: [[{ transaction: [{ transaction: [{ call: inner }], connection: reporting }, { onCommit: [{ call: committed }] }, { call: body }] }]]
  measured:
    - { calls: [inner, body, committed] }

a savepoint's rollback on another connection leaves a savepoint open:
  requests:
    - - transaction:
          - transaction:
              - { transaction: [{ transaction: [{ call: inner }], connection: reporting, outcomes: [rollback] }], connection: reporting }
              - onCommit: [{ call: never }]
            outcomes: [rollback]
  measured:
    - { calls: [inner] }

a second rollback does not free the lock of the first again:
  settings: { afterCommit: true }
  jobs: { a: { unique: true, queue: idle } }
  requests: [[{ transaction: [{ dispatch: a }], outcomes: [rollback] }, { dispatch: a }, { transaction: [{ write: row }], outcomes: [rollback] }]]
  measured:
    - { locks: [a], queued: [a] }

a capped chain has not ended while its last link is released:
  jobs: { a: { tries: 2, outcomes: [release, fail, ok] } }
  requests: [[{ chain: [a], times: 2, atOnce: 1 }]]
  measured:
    - { runs: [a, a, a], callbacks: [chain.catch, chain.then], failed: [a], queued: [a] }

two claims in opposite orders deadlock:
  requests:
    - [{ transaction: [{ claim: one, do: [{ call: pause }, { claim: two, do: [{ call: first }] }] }], catch: [{ call: first-lost }] }]
    - [{ transaction: [{ claim: two, do: [{ claim: one, do: [{ call: second }] }] }], catch: [{ call: second-lost }] }]
  schedule: [{ run: r1, until: call pause }, { run: r2 }]
  measured:
    - { calls: [pause, first-lost, second] }

a database lock is freed only once an open release of it has ended:
  settings: { databaseLocks: true, sync: true }
  jobs: { a: { unique: true }, b: { class: a, unique: true } }
  requests: [[{ dispatch: a }], [{ transaction: [{ chain: [b] }, { call: pause }, { call: second }] }]]
  schedule: [{ run: r1, until: run a }, { run: r2, until: call pause }, { run: r1 }]
  measured:
    - { runs: [a, b], calls: [pause, second] }

a missing model frees no lock of an earlier dispatch:
  jobs: { u: { unique: true, queue: idle }, a: { model: row } }
  requests: [[{ write: row }, { dispatch: u }, { dispatch: a }, { delete: row }]]
  measured:
    - { failed: [a], locks: [u], queued: [u, a] }

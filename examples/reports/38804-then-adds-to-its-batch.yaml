name: then adds to its batch, and the callbacks fire again
link: https://github.com/laravel/framework/issues/38804
requests:
  - - batch: [x]
      then: [{ claim: extended, do: [{ add: [y] }] }]
expect:
  callbacks: [batch.then, batch.finally, batch.then, batch.finally]
  violates: batch-callback-once

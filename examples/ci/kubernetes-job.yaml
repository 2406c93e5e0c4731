# Four shards, each with a Redis of its own. Supply an image that holds your project with its node_modules,
# and a ReadWriteMany claim. When the Job has ended, run this where the claim is mounted:
#
#   npx queuecheck merge /results
apiVersion: batch/v1
kind: Job
metadata:
  name: queuecheck
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  # A seed fixes the result, so a shard is not tried again, and one that fails does not stop the others.
  backoffLimitPerIndex: 0
  template:
    spec:
      restartPolicy: Never
      initContainers:
        - name: redis
          image: redis:7-alpine
          args: [--bind, 127.0.0.1, --save, '']
          # This makes it a sidecar, which ends with the check.
          restartPolicy: Always
          startupProbe:
            exec:
              command: [redis-cli, ping]
            periodSeconds: 1
            failureThreshold: 30
      containers:
        - name: check
          image: your-project:latest
          # Kubernetes counts from 0, and shards from 1.
          command:
            - sh
            - -c
            - npx queuecheck check --seed "$SEED" --runs "$RUNS" --shard "$((JOB_COMPLETION_INDEX + 1))/4" --out "$RESULTS/$JOB_COMPLETION_INDEX"
          env:
            - { name: SEED, value: '1' }
            - { name: RUNS, value: '100000' }
            - { name: RESULTS, value: /results }
            - { name: QUEUECHECK_REDIS_URL, value: 'redis://127.0.0.1:6379' }
          resources:
            requests: { cpu: '2', memory: 1Gi }
          volumeMounts:
            - { name: results, mountPath: /results }
      volumes:
        - name: results
          persistentVolumeClaim:
            claimName: queuecheck-results

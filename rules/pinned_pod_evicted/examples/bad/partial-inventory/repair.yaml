# A Node that is found elsewhere in the tree is no proof.
apiVersion: batch/v1
kind: Job
metadata: {name: repair, namespace: shop}
spec:
  template:
    spec:
      restartPolicy: Never
      nodeName: storage-1
      containers:
        - name: repair
          image: registry.example/repair:1.4

apiVersion: batch/v1
kind: CronJob
metadata:
  name: invoices
spec:
  schedule: "0 2 * * *"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: OnFailure
          containers:
            - name: invoices
              image: registry.example.com/shop/invoices:1.8.2
          tolerations:
            - key: node.kubernetes.io/not-ready
              operator: Exists
              effect: NoSchedule
              tolerationSeconds: 600

# A healthy cluster in which every placement field is set.
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  replicas: 2
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 50%}}
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      runtimeClassName: sandbox
      schedulerName: default-scheduler
      hostNetwork: false
      volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
      initContainers: [{name: side, image: app, restartPolicy: Always}]
      containers:
        - name: main
          image: app
          ports: [{containerPort: 80, hostPort: 80, protocol: TCP, hostIP: 0.0.0.0}]
          resources: {requests: {cpu: 500m}, limits: {memory: 1Gi}}
      nodeSelector: {pool: web}
      tolerations:
        - {key: dedicated, operator: Equal, value: web, effect: NoSchedule}
        - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 60}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions: [{key: pool, operator: In, values: [web]}]
                matchFields: [{key: metadata.name, operator: NotIn, values: [other]}]
          preferredDuringSchedulingIgnoredDuringExecution:
            - {weight: 1, preference: {matchExpressions: [{key: cores, operator: Gt, values: ["2"]}]}}
        podAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 1
              podAffinityTerm: {topologyKey: pool, labelSelector: {matchLabels: {app: web}}}
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector: {matchExpressions: [{key: app, operator: In, values: [web]}]}
              namespaces: [shop]
              namespaceSelector: {matchLabels: {team: shop}}
              matchLabelKeys: [pod-template-hash]
              mismatchLabelKeys: [tenant]
      topologySpreadConstraints:
        - maxSkew: 1
          minDomains: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: DoNotSchedule
          nodeAffinityPolicy: Honor
          nodeTaintsPolicy: Honor
          labelSelector: {matchLabels: {app: web}}
          matchLabelKeys: [pod-template-hash]
---
apiVersion: v1
kind: Node
metadata: {name: a, labels: {kubernetes.io/hostname: a, pool: web}}
spec:
  unschedulable: false
  taints: [{key: dedicated, value: web, effect: NoSchedule}]
status: {allocatable: {cpu: "4", memory: 8Gi, pods: "110"}}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: web}
spec:
  limits: {cpu: 100}
  template:
    metadata: {labels: {pool: web}}
    spec:
      nodeClassRef: {kind: EC2NodeClass}
      taints: [{key: dedicated, value: web, effect: NoSchedule}]
      startupTaints: [{key: starting, effect: NoExecute}]
      requirements: [{key: cores, operator: Gt, values: ["2"]}]
---
apiVersion: v1
kind: Pod
metadata: {name: agent, namespace: shop, ownerReferences: [{kind: DaemonSet, name: agent}]}
spec: {nodeName: a, containers: [{name: main, image: app}]}
status: {phase: Running}
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: sandbox}
overhead: {podFixed: {cpu: 100m}}
scheduling: {nodeSelector: {pool: web}, tolerations: [{key: dedicated, operator: Exists}]}
---
apiVersion: v1
kind: Namespace
metadata:
  name: shop
  labels: {team: shop}
  annotations:
    openshift.io/node-selector: pool=web
    scheduler.alpha.kubernetes.io/defaultTolerations: '[{"key": "dedicated", "operator": "Exists"}]'
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: shop}
spec: {volumeName: data, storageClassName: shared, accessModes: [ReadWriteMany]}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: data}
spec:
  nodeAffinity:
    required: {nodeSelectorTerms: [{matchExpressions: [{key: pool, operator: In, values: [web]}]}]}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: shared}
provisioner: example.com/disk
volumeBindingMode: WaitForFirstConsumer
allowedTopologies: [{matchLabelExpressions: [{key: pool, values: [web]}]}]

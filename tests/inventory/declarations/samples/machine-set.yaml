apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata: {name: ml, labels: {machine.openshift.io/cluster-api-cluster: prod}}
spec:
  replicas: 2
  template:
    metadata: {labels: {not-on-the-node: x}}
    spec:
      metadata: {labels: {team: ml}}
      providerSpec: {value: {vmSize: Standard_D4s_v3, location: eastus, zone: "2"}}
      taints:
        - {key: dedicated, value: ml, effect: NoSchedule}

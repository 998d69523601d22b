kind: AddressPools
version: 1
protocol: layer2
pools:
  - name: public

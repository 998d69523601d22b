eksctl create nodegroup --name batch --node-labels pool=batch

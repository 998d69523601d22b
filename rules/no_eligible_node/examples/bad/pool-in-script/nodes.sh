aws eks create-nodegroup --nodegroup-name batch --labels pool=batch

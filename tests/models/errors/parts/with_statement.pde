# test: skip
param _secret = 1
print 1

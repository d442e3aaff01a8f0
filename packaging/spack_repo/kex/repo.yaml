repo:
  namespace: kex
  api: v2.2

# The peers that `./x bench --peers` times.
channels: [conda-forge, nodefaults]
dependencies:
  - r-base
  - r-cluster
  - r-e1071
  - r-ga=3.2.5
  - r-glmnet=5.0
  - r-jsonlite
  - r-mass
  - r-praznik=11.0.0
  - python=3.12
  - fastcluster=1.3.0
  - numba
  - pandas
  - polars=1.44.2
  - scikit-learn
  - pip
  - pip:
      - fast-select==0.3.0
      - sklearn-genetic-opt==0.12.0

name: file
description: Your own table; set dataset.path and dataset.target
path: null
target: null
positive: null

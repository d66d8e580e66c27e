name: dry_bean
family: dry_bean
description: Seven kinds of dry bean, from their shape
credit: 'UCI 602; Koklu and Ozkan, 2020. Licence: CC BY 4.0.'
target: Class
positive: null
sources:
- file: dry_bean/Dry_Bean_Dataset.xlsx
  sha256: a9efa69741c6c5d95167c962a13da23a456f7e940402a5add12639790e01f714
  urls:
  - url: https://archive.ics.uci.edu/static/public/602/dry+bean+dataset.zip
    member: DryBeanDataset/Dry_Bean_Dataset.xlsx
  - url: https://raw.githubusercontent.com/anonymousEROS/DryBeansDataset/0ac2cf098ad2f9b52166bc1eb1fe037c89d7f084/Documentation/Dry_Bean_Dataset.xlsx
columns:
  Area: number
  Perimeter: number
  MajorAxisLength: number
  MinorAxisLength: number
  AspectRation: number
  Eccentricity: number
  ConvexArea: number
  EquivDiameter: number
  Extent: number
  Solidity: number
  roundness: number
  Compactness: number
  ShapeFactor1: number
  ShapeFactor2: number
  ShapeFactor3: number
  ShapeFactor4: number
  Class: label

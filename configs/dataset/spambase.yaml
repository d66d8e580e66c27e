name: spambase
family: spambase
description: Spam (1) against other e-mail
credit: 'UCI 94; Hopkins, Reeber, Forman and Suermondt, 1999. Licence: CC BY 4.0.'
target: spam
positive: '1'
header: 0
sources:
- file: spambase/spambase.data
  sha256: b1ef93de71f97714d3d7d4f58fc9f718da7bbc8ac8a150eff2778616a8097b12
  urls:
  - url: https://archive.ics.uci.edu/ml/machine-learning-databases/spambase/spambase.data
  - url: https://raw.githubusercontent.com/mertalver/Machine-Learning-on-UCI-Datasets/657eb09e9fe46d410209c6d16c4d107dbc522431/ClassificationDataSets/Spambase/spambase.data
columns:
  word_freq_make: number
  word_freq_address: number
  word_freq_all: number
  word_freq_3d: number
  word_freq_our: number
  word_freq_over: number
  word_freq_remove: number
  word_freq_internet: number
  word_freq_order: number
  word_freq_mail: number
  word_freq_receive: number
  word_freq_will: number
  word_freq_people: number
  word_freq_report: number
  word_freq_addresses: number
  word_freq_free: number
  word_freq_business: number
  word_freq_email: number
  word_freq_you: number
  word_freq_credit: number
  word_freq_your: number
  word_freq_font: number
  word_freq_000: number
  word_freq_money: number
  word_freq_hp: number
  word_freq_hpl: number
  word_freq_george: number
  word_freq_650: number
  word_freq_lab: number
  word_freq_labs: number
  word_freq_telnet: number
  word_freq_857: number
  word_freq_data: number
  word_freq_415: number
  word_freq_85: number
  word_freq_technology: number
  word_freq_1999: number
  word_freq_parts: number
  word_freq_pm: number
  word_freq_direct: number
  word_freq_cs: number
  word_freq_meeting: number
  word_freq_original: number
  word_freq_project: number
  word_freq_re: number
  word_freq_edu: number
  word_freq_table: number
  word_freq_conference: number
  char_freq_semicolon: number
  char_freq_parenthesis: number
  char_freq_bracket: number
  char_freq_exclamation: number
  char_freq_dollar: number
  char_freq_hash: number
  capital_run_length_average: number
  capital_run_length_longest: number
  capital_run_length_total: number
  spam: label
